"""Runs that are stopped, killed and extended."""

import os
import random
import signal
import time

import pytest

from tests.support.runs import PATIENCE, champion, everything_but_times, line_count, rows, start, survivors, wait_until

STAGES = "stages: [{generations: 6}, {generations: 8, tournament: {past_champions: 2}}]"


@pytest.mark.parametrize(
    ("kind", "stop", "status"),
    [("ga", signal.SIGKILL, -9), ("twins", signal.SIGTERM, 143), ("cma", signal.SIGINT, 130)],
)
def test_a_stopped_run_resumes_to_the_unbroken_result(evolve, small_job, tmp_path, kind, stop, status):
    job = small_job(f"optimizer: {{kind: {kind}, population: 16}}", "options: {seconds: 0.001, log: true}", STAGES)
    evolve("run", job, "--out", "whole")
    games, rng = line_count(tmp_path / "games.log"), random.Random(kind)
    # The first process can't reach the lines that show the second to be under way.
    for lines, hold, arguments in [
        (3, games // 3, ["run", job, "--out", "broken"]),
        (9, games - 20, ["resume", "broken"]),
    ]:
        (tmp_path / "hold").write_text(str(games + hold))
        process = start(*arguments, "--jobs", 2, start_new_session=True)
        wait_until(lambda lines=lines: line_count(tmp_path / "broken/history.csv") >= lines)
        time.sleep(rng.uniform(0, 0.1))
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)  # A terminal signals the whole group.
        errors = process.communicate(timeout=PATIENCE)[1]
        assert process.returncode == status
        assert stop == signal.SIGKILL or ("evolve resume broken" in errors and "Traceback" not in errors)
        wait_until(lambda process=process: not survivors(process))
    (tmp_path / "hold").unlink()
    evolve("resume", "broken", "--jobs", 1)
    assert everything_but_times(tmp_path / "broken") == everything_but_times(tmp_path / "whole")


@pytest.mark.parametrize("kind", ["ga", "twins", "cma"])
@pytest.mark.parametrize(("stages", "key"), [("", "generations"), (STAGES, "stages.1.generations")])
def test_an_extended_run_equals_a_longer_one(evolve, small_job, tmp_path, kind, stages, key):
    job = small_job(f"optimizer: {{kind: {kind}, population: 16}}", stages)
    evolve("run", job, "--out", "long", "--jobs", 1, "--set", f"{key}=19")
    evolve("run", job, "--out", "short", "--jobs", 1)
    assert "already finished" in evolve("resume", "short").out
    evolve("resume", "short", "--jobs", 1, "--set", "generations=19")
    assert everything_but_times(tmp_path / "short") == everything_but_times(tmp_path / "long")
    assert "already finished" in evolve("resume", "short").out
    assert "19 generations already" in evolve("resume", "short", "--set", "generations=5", status=2).err


@pytest.mark.parametrize(("kind", "first"), [("ga", "stages: [{}]"), ("twins", "")])
def test_a_run_given_another_stage_equals_one_that_had_it(evolve, small_job, tmp_path, kind, first):
    evolve("run", small_job(), "--out", "rival", "--jobs", 1)
    defaults = [f"optimizer: {{kind: {kind}, population: 16}}", "options: {aim_at: {x: -8}}", "start: rival"]
    evolve("run", small_job(*defaults, first), "--out", "short", "--jobs", 1)
    stages = "stages: [{}, {generations: 3, yardsticks: {players: [rival/champion.json]}}]"
    assert "`seed` was" in evolve("resume", "short", "--job", small_job(*defaults, stages, "seed: 9"), status=2).err
    other_start = small_job(*defaults[:2], stages, "start: rival/first-best.json")
    assert "other weights" in evolve("resume", "short", "--job", other_start, status=2).err
    assert "already finished" in evolve("resume", "short").out
    evolve("run", small_job(*defaults, stages), "--out", "long", "--jobs", 1)
    evolve("resume", "short", "--job", "toy.yaml", "--jobs", 1)
    assert everything_but_times(tmp_path / "short") == everything_but_times(tmp_path / "long")
    assert "already finished" in evolve("resume", "short").out
    assert (
        "`the number of stages` was 2" in evolve("resume", "short", "--job", small_job(*defaults, first), status=2).err
    )


@pytest.mark.parametrize("kind", ["ga", "twins", "cma"])
def test_a_run_goes_on_when_its_game_gains_a_gene(evolve, small_job, tmp_path, kind):
    job, game = small_job(f"optimizer: {{kind: {kind}, population: 16}}"), tmp_path / "toy_game.py"
    evolve("run", job, "--out", "long", "--jobs", 1, "--set", "generations=15")
    evolve("run", job, "--out", "run", "--jobs", 1)
    game.write_text(game.read_text().replace('Gene("count"', 'Gene("spin", 0, 9, default=4), Gene("count"'))
    for generations, is_warned in ((13, True), (15, False)):
        printed = evolve("resume", "run", "--set", f"generations={generations}", *["--same-play"] * is_warned)
        assert ("new genes" in printed.err) == is_warned
    assert champion(tmp_path / "run")["weights"] == champion(tmp_path / "long")["weights"] | {"spin": 4}
    assert rows(tmp_path / "run/genes.csv") == [row | {"spin": "4"} for row in rows(tmp_path / "long/genes.csv")]


def test_a_gene_that_broke_the_game_can_be_taken_out_again(evolve, small_job, tmp_path):
    evolve("run", small_job(), "--out", "run", "--jobs", 1)
    game, before = tmp_path / "toy_game.py", rows(tmp_path / "run/genes.csv")
    sound = game.read_text()
    game.write_text(sound.replace('Gene("count"', 'Gene("spin", 0, 9), Gene("count"').replace("leads = []", "1 / 0"))
    assert "division by zero" in evolve("resume", "run", "--set", "generations=13", "--same-play", status=1).err
    game.write_text(sound)
    evolve("resume", "run", "--same-play")
    assert rows(tmp_path / "run/genes.csv")[:-1] == before


def test_a_changed_game_or_job_is_refused_with_the_way_forward(evolve, small_job, tmp_path):
    evolve("run", small_job("generations: 2"), "--out", "run", "--jobs", 1)
    assert "only `generations`" in evolve("resume", "run", "--set", "seed=3", status=2).err
    job, game = tmp_path / "run/job.yaml", tmp_path / "toy_game.py"
    job.write_text(job.read_text().replace("population: 16", "population: 18"))
    assert "`optimizer.population` was 16" in evolve("resume", "run", status=2).err
    job.write_text(job.read_text().replace("population: 18", "population: 16"))
    game.write_text(game.read_text().replace("version = 1", "version = 2"))
    refusal = evolve("resume", "run", "--set", "generations=4", status=2).err
    way_forward = refusal.partition("begin anew: evolve ")[2].split()
    assert "generations: 2" in job.read_text()
    evolve(*way_forward, "--out", "anew", "--jobs", 1)
    assert champion(tmp_path / "anew")["provenance"]["start"]["role"] == "generation 1's mean"
