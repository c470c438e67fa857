"""Runs that are stopped, killed, damaged and extended, and games that fail."""

import errno
import os
import random
import re
import signal
import time

import pytest

from evolve.store.folder import locked
from tests.support.runs import champion, everything_but_times, line_count, rows, start, survivors, wait_until

STAGES = "stages: [{generations: 6}, {generations: 8, tournament: {past_champions: 2}}]"
SMALL_PLAYOFF = "playoff: {pairs: 4, verdict_pairs: 10}"


@pytest.mark.parametrize(
    ("kind", "stop", "status"),
    [("ga", signal.SIGKILL, -9), ("twins", signal.SIGTERM, 143), ("cma", signal.SIGINT, 130)],
)
def test_a_stopped_run_resumes_to_the_unbroken_result(evolve, toy_job, tmp_path, kind, stop, status):
    job = toy_job(f"optimizer: {{kind: {kind}, population: 16}}", "options: {seconds: 0.003}", STAGES, SMALL_PLAYOFF)
    evolve("run", job, "--out", "whole", "--jobs", 2)
    rng = random.Random(kind)
    for lines, arguments in [(3, ["run", job, "--out", "broken"]), (9, ["resume", "broken"])]:
        process = start(*arguments, "--jobs", 2, start_new_session=True)
        wait_until(lambda lines=lines: line_count(tmp_path / "broken/history.csv") >= lines)
        time.sleep(rng.uniform(0, 0.1))
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)  # A terminal signals the whole group.
        errors = process.communicate(timeout=30)[1]
        assert process.returncode == status
        assert stop == signal.SIGKILL or ("evolve resume broken" in errors and "Traceback" not in errors)
        wait_until(lambda process=process: not survivors(process), 10)
    evolve("resume", "broken", "--jobs", 1)
    assert everything_but_times(tmp_path / "broken") == everything_but_times(tmp_path / "whole")


@pytest.mark.parametrize("kind", ["ga", "twins", "cma"])
@pytest.mark.parametrize(("stages", "key"), [("", "generations"), (STAGES, "stages.1.generations")])
def test_an_extended_run_equals_a_longer_one(evolve, toy_job, tmp_path, kind, stages, key):
    job = toy_job(f"optimizer: {{kind: {kind}, population: 16}}", stages)
    evolve("run", job, "--out", "long", "--jobs", 1, "--set", f"{key}=19")
    evolve("run", job, "--out", "short", "--jobs", 1)
    assert "already finished" in evolve("resume", "short").out
    evolve("resume", "short", "--jobs", 1, "--set", "generations=19")
    assert everything_but_times(tmp_path / "short") == everything_but_times(tmp_path / "long")
    assert "already finished" in evolve("resume", "short").out
    assert "19 generations already" in evolve("resume", "short", "--set", "generations=5", status=2).err


@pytest.mark.parametrize(("kind", "first"), [("ga", "stages: [{}]"), ("twins", "")])
def test_a_run_given_another_stage_equals_one_that_had_it(evolve, toy_job, tmp_path, kind, first):
    evolve("run", toy_job(), "--out", "rival", "--jobs", 1)
    defaults = [f"optimizer: {{kind: {kind}, population: 16}}", "options: {aim_at: {x: -8}}", "start: rival"]
    evolve("run", toy_job(*defaults, first), "--out", "short", "--jobs", 1)
    stages = "stages: [{}, {generations: 3, yardsticks: {players: [rival/champion.json]}}]"
    assert "`seed` was" in evolve("resume", "short", "--job", toy_job(*defaults, stages, "seed: 9"), status=2).err
    other_start = toy_job(*defaults[:2], stages, "start: rival/first-best.json")
    assert "other weights" in evolve("resume", "short", "--job", other_start, status=2).err
    assert "already finished" in evolve("resume", "short").out
    evolve("run", toy_job(*defaults, stages), "--out", "long", "--jobs", 1)
    evolve("resume", "short", "--job", "toy.yaml", "--jobs", 1)
    assert everything_but_times(tmp_path / "short") == everything_but_times(tmp_path / "long")
    assert "already finished" in evolve("resume", "short").out
    assert "`the number of stages` was 2" in evolve("resume", "short", "--job", toy_job(*defaults, first), status=2).err


@pytest.mark.parametrize("kind", ["ga", "twins", "cma"])
def test_a_run_goes_on_when_its_game_gains_a_gene(evolve, toy_job, tmp_path, kind):
    job, game = toy_job(f"optimizer: {{kind: {kind}, population: 16}}"), tmp_path / "toy_game.py"
    evolve("run", job, "--out", "long", "--jobs", 1, "--set", "generations=15")
    evolve("run", job, "--out", "run", "--jobs", 1)
    game.write_text(game.read_text().replace('Gene("count"', 'Gene("spin", 0, 9, default=4), Gene("count"'))
    for generations, is_warned in ((13, True), (15, False)):
        resumed = start("resume", "run", "--jobs", 1, "--set", f"generations={generations}")
        assert ("new genes" in resumed.communicate()[1]) == is_warned
        assert resumed.returncode == 0
    assert champion(tmp_path / "run")["weights"] == champion(tmp_path / "long")["weights"] | {"spin": 4}
    assert rows(tmp_path / "run/genes.csv") == [row | {"spin": "4"} for row in rows(tmp_path / "long/genes.csv")]


def test_a_gene_that_broke_the_game_can_be_taken_out_again(evolve, toy_job, tmp_path):
    evolve("run", toy_job(), "--out", "run", "--jobs", 1)
    game, before = tmp_path / "toy_game.py", rows(tmp_path / "run/genes.csv")
    sound = game.read_text()
    game.write_text(sound.replace('Gene("count"', 'Gene("spin", 0, 9), Gene("count"').replace("leads = []", "1 / 0"))
    broken = start("resume", "run", "--jobs", 1, "--set", "generations=13")
    assert "division by zero" in broken.communicate()[1]
    game.write_text(sound)
    evolve("resume", "run", "--jobs", 1)
    assert rows(tmp_path / "run/genes.csv")[:-1] == before


def test_a_full_disk_at_any_write_loses_nothing(evolve, toy_job, tmp_path, monkeypatch):
    job = toy_job("stages: [{generations: 2}, {generations: 2}]", SMALL_PLAYOFF)
    writes_left = [1000]

    def fsync(descriptor):
        writes_left[0] -= 1
        if writes_left[0] < 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    evolve("run", job, "--out", "whole", "--jobs", 1)
    for allowed in range(1000 - writes_left[0]):
        folder, writes_left[0] = tmp_path / str(allowed), allowed
        assert "No space left" in evolve("run", job, "--out", folder, "--jobs", 1, status=1).err
        for name in {"history.csv", "genes.csv", "games.journal"} & {path.name for path in folder.iterdir()}:
            with (folder / name).open("a") as torn:
                torn.write("1,")
        writes_left[0] = 1000
        evolve(*(["resume", folder] if allowed else ["run", job, "--out", folder]), "--jobs", 1)
        assert everything_but_times(folder) == everything_but_times(tmp_path / "whole")


def test_a_long_generation_keeps_its_finished_games(evolve, toy_job, tmp_path):
    job = toy_job("options: {seconds: 0.02, log: true}", "generations: 1", "tournament: {rounds: 12}", SMALL_PLAYOFF)
    process = start("run", job, "--out", "run", "--jobs", 2)
    wait_until(lambda: line_count(tmp_path / "games.log") >= 170)
    process.kill()
    process.communicate()
    before = line_count(tmp_path / "games.log")
    evolve("resume", "run", "--jobs", 2)
    assert line_count(tmp_path / "games.log") - before < champion(tmp_path / "run")["provenance"]["games"] - 80


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: b"", lambda data: data.replace(b"Darts", b"Dirts", 1)]
)
def test_a_damaged_checkpoint_falls_back_to_the_one_before(evolve, toy_job, tmp_path, damage):
    evolve("run", toy_job(), "--out", "run", "--jobs", 1)
    expected, checkpoint = everything_but_times(tmp_path / "run"), tmp_path / "run/checkpoint.npz"
    checkpoint.write_bytes(damage(checkpoint.read_bytes()))
    assert "warning: run/checkpoint.npz is damaged" in evolve("resume", "run", "--jobs", 1).err
    assert everything_but_times(tmp_path / "run") == expected
    for path in (tmp_path / "run").glob("*.npz"):
        path.write_bytes(b"junk")
    assert "no sound checkpoint" in evolve("resume", "run", status=2).err


def test_two_processes_cannot_write_one_folder(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 1"), "--out", "run", "--jobs", 1)
    with locked(tmp_path / "run"):
        second = start("resume", "run", "--set", "generations=2")
        assert "in use by another process" in second.communicate()[1]
    assert second.returncode == 2


def test_a_changed_game_or_job_is_refused_with_the_way_forward(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 2"), "--out", "run", "--jobs", 1)
    assert "only `generations`" in evolve("resume", "run", "--set", "seed=3", status=2).err
    job, game = tmp_path / "run/job.yaml", tmp_path / "toy_game.py"
    job.write_text(job.read_text().replace("population: 16", "population: 18"))
    assert "`optimizer.population` was 16" in evolve("resume", "run", status=2).err
    job.write_text(job.read_text().replace("population: 18", "population: 16"))
    game.write_text(game.read_text().replace("version = 1", "version = 2"))
    refused = start("resume", "run", "--set", "generations=4")
    way_forward = refused.communicate()[1].partition("begin anew: evolve ")[2].split()
    assert refused.returncode == 2
    assert "generations: 2" in job.read_text()
    evolve(*way_forward, "--out", "anew", "--jobs", 1)
    assert champion(tmp_path / "anew")["provenance"]["start"]["role"] == "generation 1's mean"


@pytest.mark.parametrize(("trouble", "jobs"), [("raise once", 1), ("die once", 2)])
def test_a_game_that_fails_once_is_played_again(evolve, toy_job, tmp_path, trouble, jobs):
    job = toy_job(f"options: {{trouble: {trouble}, one_in: 40}}")
    evolve("run", job, "--out", "troubled-run", "--jobs", jobs)
    assert (tmp_path / "troubled").exists()
    evolve("run", job, "--out", "calm", "--jobs", 1)
    assert everything_but_times(tmp_path / "troubled-run") == everything_but_times(tmp_path / "calm")


@pytest.mark.parametrize(
    ("trouble", "error"), [("raise", "fell off the wall at {}"), ("die", "worker died"), ("nan", "finite")]
)
def test_a_game_that_keeps_failing_stops_the_run_and_is_never_scored(evolve, toy_job, tmp_path, trouble, error):
    job = toy_job(f"options: {{trouble: {trouble}, one_in: 40}}")
    process = start("run", job, "--out", "run", "--jobs", 2)
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    seed = re.search(r"the game with seed (\d+), between .* and .*, failed 3 times", errors)[1]
    assert error.format(seed) in errors
    assert "Traceback" not in errors
    assert (tmp_path / "run/failed-seat-1.json").exists()
    wait_until(lambda: not survivors(process), 10)
    (tmp_path / "mended").touch()
    evolve("resume", "run", "--jobs", 1)
    evolve("run", job, "--out", "calm", "--jobs", 1)
    assert everything_but_times(tmp_path / "run") == everything_but_times(tmp_path / "calm")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("killed", [True, False])
def test_no_process_outlives_the_run(evolve, toy_job, tmp_path, jobs, killed):
    job = toy_job("options: {trouble: spawn once}", f"generations: {10**6 if killed else 2}")
    process = start("run", job, "--out", "run", "--jobs", jobs)
    if killed:
        wait_until(lambda: line_count(tmp_path / "run/history.csv") > 2)
        assert any("time.sleep" in " ".join(command) for command in survivors(process))
        process.kill()
    process.communicate(timeout=30)
    wait_until(lambda: not survivors(process), 10)


def test_a_folder_with_the_users_own_job_is_no_run(evolve, toy_job, tmp_path):
    text = toy_job(name="job.yaml").read_text()
    assert "not a run folder" in evolve("resume", ".", "--set", "generations=2", status=2).err
    assert "not an empty folder" in evolve("run", "job.yaml", "--out", ".", status=2).err
    assert (tmp_path / "job.yaml").read_text() == text


def test_zeros_that_a_power_cut_left_in_a_table_are_dropped(evolve, toy_job, tmp_path):
    job = toy_job("name: '1,5'", "generations: 3")
    evolve("run", job, "--out", "long", "--jobs", 1)
    evolve("run", job, "--out", "cut", "--jobs", 1, "--set", "generations=2")
    with (tmp_path / "cut/genes.csv").open("ab") as table:
        table.write(b"0,2," + bytes(50))
    assert "warning" not in evolve("resume", "cut", "--set", "generations=3", "--jobs", 1).err
    assert everything_but_times(tmp_path / "cut") == everything_but_times(tmp_path / "long")
    (tmp_path / "cut/history.csv").unlink()
    assert "lost its earlier rows" in evolve("resume", "cut", "--set", "generations=4", "--jobs", 1).err
