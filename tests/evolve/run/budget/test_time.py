"""A budget of time, by a clock that only the toy game moves."""

import json
import re
import sys
import time

import pytest

from engine.game import Results
from evolve.source.builds import Builds
from tests.support.programs import SUPPORT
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


def expected_seconds(printed):
    hours, minutes, seconds = map(int, re.search(r"about (\d+):(\d+):(\d+)", printed.out).groups())
    return 3600 * hours + 60 * minutes + seconds


def test_slow_yardsticks_take_little_of_the_time(evolve, timed_job, clock, tmp_path):
    job = timed_job("budget: {time: 20m}", "optimizer:", "yardsticks:", seconds=0.25)
    with (tmp_path / "toy_game.py").open("a") as game:
        game.write("\nmiss = Darts.miss\nDarts.miss = lambda *its: time.sleep(4 * bool(its[1].fixed)) or miss(*its)\n")
    assert clock.time_of(evolve, "run", job, "--out", "run") == pytest.approx(1200, rel=0.03)
    assert champion(tmp_path / "run")["provenance"]["training_games"] * 0.25 > 0.8 * 1200


TEACHING = """
import time
quick = Nim.transcribe
Nim.play = lambda game, pairings: time.sleep(0.01 * len(pairings)) or replace(quick(game, pairings), transcripts=())
Nim.transcribe = lambda game, pairings: time.sleep(len(pairings)) or quick(game, pairings)
"""


def test_games_that_teach_are_timed_as_they_will_be_played(evolve, clock, tmp_path):
    (tmp_path / "nim.py").write_text((SUPPORT / "learning_game.py").read_text() + TEACHING)
    (tmp_path / "job.yaml").write_text("game: nim.py:Nim\nlearning: self_play\nbudget: {time: 1m}")
    for command in ("run", "check"):
        assert "too small" in evolve(command, "job.yaml", "--set=tournament.rounds=16", "--jobs", 1, status=2).err
    assert 54 < clock.time_of(evolve, "run", "job.yaml") < 63


SCORER = "import sys\nw = [3, 4]\nfor line in sys.stdin:\n    print('{\"scores\": [%d]}' % sum(w), flush=True)\n"


@pytest.fixture
def builds(monkeypatch, clock, tmp_path, build_cache):
    """Write a source job whose builds take two seconds and whose games a quarter, and list the builds."""
    (tmp_path / "scorer.py").write_text(SCORER)
    options = {"command": [sys.executable, "scorer.py"], "seats": 1}
    job = {
        "game": "script",
        "options": options,
        "source": {"files": "scorer.py"},
        "genes": {"w": {"low": 0, "high": 999}},
    }
    (tmp_path / "job.yaml").write_text(json.dumps(job))
    monkeypatch.setattr(Builds, "prove", lambda *_: None)  # The games below never run the program.
    made, build = [], Builds._build
    monkeypatch.setattr(Builds, "_build", lambda *its: made.append(clock.sleep(2)) or build(*its))

    def play(game, pairings):
        clock.sleep(0.25 * len(pairings))
        for weights in {id(players[0]): players[0].weights for players, _ in pairings}.values():
            game.builds.of(weights)
        return Results.from_scores([[players[0]["w"].sum() + seed % 7] for players, seed in pairings])

    monkeypatch.setattr("evolve.external.script.ScriptGame.play", play)
    return made


def test_builds_take_under_a_tenth_of_the_time(evolve, builds, clock, tmp_path):
    seconds = clock.time_of(evolve, "run", "job.yaml", "--set=budget.time=20m", "--out", "run")
    assert 1140 < seconds <= 1200
    assert 2 * len(builds) < 0.1 * seconds
    assert champion(tmp_path / "run")["provenance"]["stages"][0]["generations"] >= 8


@pytest.mark.parametrize("rounds", [1, 100])
def test_check_counts_builds_and_games_apart(evolve, builds, clock, rounds):
    sizes = ["generations=2", "optimizer.population=8", f"tournament.rounds={rounds}", "yardsticks.pairs=1"]
    job = ["job.yaml", "--jobs=1", "--set=playoff={pairs: 2, verdict_pairs: 2}", *(f"--set={key}" for key in sizes)]
    assert 0.7 < expected_seconds(evolve("check", *job)) / clock.time_of(evolve, "run", *job) < 1.5
