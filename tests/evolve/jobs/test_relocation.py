import shutil

import pytest

from evolve.jobs.job import load_job
from evolve.jobs.resolve import ResolvedJob
from evolve.store.stored_job import fill, job_in
from tests.support.runs import SMALL_PLAYOFF


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("inside", ["", "games"])
def test_a_run_finds_the_game_beside_it(evolve, toy_job, tmp_path, is_old, inside):
    def game_folder(run):
        return job_in(tmp_path / run).stages[0].spec.folder

    job = toy_job("generations: 1", SMALL_PLAYOFF)
    (tmp_path / "project" / inside).mkdir(parents=True)
    for path in (job, tmp_path / "toy_game.py"):
        shutil.move(path, tmp_path / "project" / inside)
    evolve("run", tmp_path / "project" / inside / job.name, "--out", "project/runs/one")
    if is_old:
        (tmp_path / "project/runs/one/whereabouts.json").unlink()
    shutil.copytree(tmp_path / "project", tmp_path / "copy")
    shutil.copytree(tmp_path / "project/runs/one", tmp_path / "alone")
    assert game_folder("copy/runs/one") == str(tmp_path / "copy" / inside)
    assert game_folder("alone") == game_folder("project/runs/one") == str(tmp_path / "project" / inside)
    shutil.move(tmp_path / "project", tmp_path / "moved")
    evolve("match", "moved/runs/one", "zero", "--pairs", 1)
    assert "warning" not in evolve("resume", "moved/runs/one", "--set", "generations=2").err


def test_a_run_that_never_moved_ignores_a_namesake_beside_it(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 1", SMALL_PLAYOFF), "--out", "other/runs/one")
    (tmp_path / "other/toy_game.py").touch()
    assert job_in(tmp_path / "other/runs/one").stages[0].spec.folder == str(tmp_path)


@pytest.mark.parametrize("keys", ["learning: {from: [games/]}", "stages: [{yardsticks: {players: ['gtp:./bot -q']}}]"])
def test_a_built_in_games_records_and_opponents_move_with_their_project(tmp_path, keys):
    (tmp_path / "project/games").mkdir(parents=True)
    (tmp_path / "project/bot").touch(0o755)
    (tmp_path / "project/job.yaml").write_text(f"game: othello\noptimizer: {{population: 2}}\n{keys}")
    (tmp_path / "project/run").mkdir()
    fill(tmp_path / "project/run", ResolvedJob(load_job(tmp_path / "project/job.yaml")))
    shutil.copytree(tmp_path / "project", tmp_path / "copy")
    shutil.move(tmp_path / "project", tmp_path / "moved")
    for name in ("copy", "moved"):
        assert job_in(tmp_path / name / "run").stages[0].spec.folder == str(tmp_path / name)
