import shutil

from evolve.store.folder import locked
from tests.support.runs import champion, everything_but_times, start


def test_a_run_folder_repeats_its_run_without_the_original_inputs(evolve, toy_job, tmp_path):
    evolve("run", toy_job(), "--jobs", 1, "--out", "old")
    job = toy_job("start: old", "tournament: {opponents: [old/first-best.json, zero]}", "yardsticks: {players: [old]}")
    evolve("run", job, "--jobs", 1, "--out", "first")
    shutil.rmtree(tmp_path / "old")
    evolve("run", "first/job.yaml", "--jobs", 1, "--out", "again")
    assert everything_but_times(tmp_path / "first") == everything_but_times(tmp_path / "again")
    assert champion(tmp_path / "again")["provenance"]["start"]["config"] == "toy"


def test_an_existing_run_is_never_overwritten(evolve, toy_job, tmp_path):
    job = toy_job("generations: 1")
    evolve("run", job, "--jobs", 1)
    before = {path: path.read_bytes() for path in (tmp_path / "runs/toy").rglob("*.*")}
    assert "evolve resume" in evolve("run", job, "--out", "runs/toy", status=2).err
    assert "not an empty folder" in evolve("run", job, "--out", ".", status=2).err
    assert "not an empty folder" in evolve("run", job, "--out", job, status=2).err
    assert "runs/toy-2" in evolve("run", job, "--jobs", 1).out
    assert before == {path: path.read_bytes() for path in (tmp_path / "runs/toy").rglob("*.*")}


def test_two_processes_cannot_write_one_folder(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 1"), "--out", "run", "--jobs", 1)
    with locked(tmp_path / "run"):
        second = start("resume", "run", "--set", "generations=2")
        assert "in use by another process" in second.communicate()[1]
    assert second.returncode == 2


def test_a_folder_with_the_users_own_job_is_no_run(evolve, toy_job, tmp_path):
    text = toy_job(name="job.yaml").read_text()
    assert "not a run folder" in evolve("resume", ".", "--set", "generations=2", status=2).err
    assert "not an empty folder" in evolve("run", "job.yaml", "--out", ".", status=2).err
    assert (tmp_path / "job.yaml").read_text() == text
