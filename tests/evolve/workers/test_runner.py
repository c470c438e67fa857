"""Games that fail, and workers that die."""

import re

import pytest

from tests.support.runs import PATIENCE, everything_but_times, start, survivors, wait_until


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
