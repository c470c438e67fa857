"""Sharing games out, games that fail, and workers that die."""

import pickle
import re
from concurrent.futures import Future
from pathlib import Path

import pytest

from engine.game import Pairing, Player, Program
from evolve.games.loading import GameSpec
from evolve.workers.playing import Report
from evolve.workers.pools import LocalPool
from evolve.workers.runner import GameRunner
from tests.support.runs import PATIENCE, everything_but_times, start, survivors, wait_until


def test_only_a_program_that_has_proved_quick_plays_several_games_a_task():
    sizes, seconds = [], {"quick": 0.01, "slow": 30}

    class Timing(LocalPool):
        def _submit(self, task, needed):
            sizes.append(len(task.pairings))
            rows = [[[[0, 1, 0]] * 2, [0, 0], [0, 0], False, None]] * sizes[-1]
            future = Future()
            future.set_result(pickle.dumps(Report(rows, sum(seconds[p.players[0].name] for p in task.pairings))))
            return future

    def tasks_of(*names):
        sizes.clear()
        players = [Player(program=Program("bot", (name,), Path()), name=name) for name in names]
        runner.play(GameSpec.of("referee", {}, Path()), [Pairing((p, p), s) for p in players for s in range(300)])
        return sizes

    runner = GameRunner(Timing())
    assert tasks_of("quick")[:8] == [1] * 8
    assert 20 < max(sizes) <= 50
    assert set(tasks_of("quick", "slow")) == {1}


@pytest.mark.parametrize(("trouble", "jobs"), [("raise once", 1), ("die once", 2)])
def test_a_game_that_fails_once_is_played_again(evolve, small_job, tmp_path, trouble, jobs):
    job = small_job(f"options: {{trouble: {trouble}, one_in: 40}}")
    evolve("run", job, "--out", "troubled-run", "--jobs", jobs)
    assert (tmp_path / "troubled").exists()
    evolve("run", job, "--out", "calm", "--jobs", 1)
    assert everything_but_times(tmp_path / "troubled-run") == everything_but_times(tmp_path / "calm")


@pytest.mark.parametrize(
    ("trouble", "error"), [("raise", "fell off the wall at {}"), ("die", "worker died"), ("nan", "finite")]
)
def test_a_game_that_keeps_failing_stops_the_run_and_is_never_scored(evolve, small_job, tmp_path, trouble, error):
    job = small_job(f"options: {{trouble: {trouble}, one_in: 40}}")
    process = start("run", job, "--out", "run", "--jobs", 2)
    errors = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 1
    seed = re.search(r"the game with seed (\d+), between .* and .*, failed 3 times", errors)[1]
    assert error.format(seed) in errors
    assert "Traceback" not in errors
    assert (tmp_path / "run/failed-seat-1.json").exists()
    wait_until(lambda: not survivors(process))
    (tmp_path / "mended").touch()
    evolve("resume", "run", "--jobs", 1)
    evolve("run", job, "--out", "calm", "--jobs", 1)
    assert everything_but_times(tmp_path / "run") == everything_but_times(tmp_path / "calm")
