"""A budget of time, by a clock that only the toy game moves."""

import json
import time

import pytest

from tests.support.runs import champion, everything_but_times


class Clock:
    now, alarm, slow_after = 1000.0, float("inf"), float("inf")

    def sleep(self, seconds):
        self.now += seconds * (2 if self.now > self.slow_after else 1)
        if self.now > self.alarm:
            self.alarm = float("inf")
            raise KeyboardInterrupt

    def time_of(self, action, *arguments):
        began = self.now
        action(*arguments)
        return self.now - began


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(time, "sleep", clock.sleep)
    for name in ("monotonic", "perf_counter"):
        monkeypatch.setattr(time, name, lambda: clock.now)
    return clock


@pytest.fixture
def timed_job(toy_job):
    return lambda *lines, seconds=0.05: toy_job("generations:", f"options: {{seconds: {seconds}}}", *lines)


@pytest.mark.parametrize(
    ("seconds", "lines"),
    [
        (0.04, ["budget: {time: 1m}", "yardsticks: {pairs: 50}"]),
        (0.6, ["budget: {time: 60s}"]),
        (0.05, ["budget: {time: 1m}", "seat: 2", "tournament: {opponents: [blind]}"]),
        (0.05, ["budget: {time: 1m}", "stages: [{}, {options: {seconds: 0.1}}]"]),
        (0.05, ["stages: [{budget: {time: 20s}}, {budget: {time: 40s}}]"]),
    ],
)
def test_a_minute_is_kept_and_the_stored_job_repeats_the_run(evolve, timed_job, clock, tmp_path, seconds, lines):
    assert 56 < clock.time_of(evolve, "run", timed_job(*lines, seconds=seconds), "--out", "run") < 63
    clock.slow_after = 0  # As on a slower machine.
    evolve("run", "run/job.yaml", "--out", "again")
    assert everything_but_times(tmp_path / "run") == everything_but_times(tmp_path / "again")


@pytest.mark.parametrize("after", [20, 40, 50])
def test_a_machine_that_slows_down_keeps_the_time(evolve, timed_job, clock, after):
    clock.slow_after = clock.now + after
    assert 56 < clock.time_of(evolve, "run", timed_job("budget: {time: 1m}")) < 64


def test_too_little_time_for_a_generation_is_refused(evolve, timed_job, clock, tmp_path):
    job = timed_job("budget: {time: 1m}", seconds=4)
    for command in ("run", "check"):
        assert "line 6: budget.time: too small for one generation" in evolve(command, job, "--jobs", 1, status=2).err
    assert not (tmp_path / "runs").exists()


def test_time_while_stopped_is_free_and_a_new_total_extends_the_run(evolve, timed_job, clock, tmp_path):
    def generations():
        return champion(tmp_path / "run")["provenance"]["stages"][0]["generations"]

    clock.alarm = clock.now + 30
    evolve("run", timed_job("budget: {time: 1m}"), "--out", "run", status=130)
    status = json.loads(evolve("status", "run", "--json").out)
    assert (status["state"], status["seconds_left"]) == ("stopped", pytest.approx(30, abs=2))
    clock.now += 3600
    assert 27 < clock.time_of(evolve, "resume", "run") < 36
    first = generations()
    assert "already finished" in evolve("resume", "run").out
    assert 56 < clock.time_of(evolve, "resume", "run", "--set", "budget.time=2m") < 64
    assert generations() > 1.5 * first


def test_stages_can_be_added_to_a_timed_run(evolve, timed_job, clock, tmp_path):
    evolve("run", timed_job("stages: [{budget: {time: 20s}}]"), "--out", "run")
    first = champion(tmp_path / "run")
    longer = timed_job("stages: [{budget: {time: 20s}}, {budget: {time: 30s}}]")
    assert 27 < clock.time_of(evolve, "resume", "run", "--job", longer) < 33
    assert champion(tmp_path / "run")["provenance"]["stages"][0] == first["provenance"]["stages"][0]


@pytest.mark.parametrize(("compiling", "is_late"), [(45, False), (70, True)])
def test_compiling_counts_and_a_run_that_it_makes_late_says_so(evolve, timed_job, clock, tmp_path, compiling, is_late):
    job = timed_job("budget: {time: 1m}")
    with (tmp_path / "toy_game.py").open("a") as game:
        game.write(f"\ntime.sleep({compiling})\n")
    began = clock.now
    assert ("late." in evolve("run", job).err) == is_late
    assert 56 < clock.now - began < (80 if is_late else 63)


def test_quick_games_that_are_slow_to_send_are_not_refused(evolve, timed_job, clock, tmp_path):
    job = timed_job("budget: {time: 1m}", "tournament: {rounds: 40}", seconds=0.02)
    with (tmp_path / "toy_game.py").open("a") as game:
        game.write("\nplay = Darts.play\nDarts.play = lambda *batch: time.sleep(0.6) or play(*batch)\n")
    assert 54 < clock.time_of(evolve, "run", job) < 66
