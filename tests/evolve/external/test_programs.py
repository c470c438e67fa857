"""What all external games share: programs that misbehave, change or can't be started."""

import json
import sys

import pytest

from engine.external.processes import ProgramFault
from engine.game import Pairing, Player
from evolve.games.loading import forget_games
from evolve.jobs.job import load_job
from tests.support.programs import program
from tests.support.runs import everything_but_times

FAULTS = {"crash": "status 3", "hang": "timed out", "flood": "flooded", "flood-lines": "flooded|no answer like|not GTP"}
FAULTS |= {"flood-errors": "timed out", "babble": "lorem ipsum", "illegal": "illegal move|finite number"}


@pytest.mark.parametrize(
    ("game", "trouble"),
    [
        *((game, fault) for game in ("script", "uci", "gtp") for fault in FAULTS),
        ("script", "twice"),
        ("script", "late"),
    ],
)
def test_a_program_that_keeps_misbehaving_gives_an_error_and_no_result(
    evolve, job, tmp_path, monkeypatch, game, trouble
):
    monkeypatch.setattr("evolve.external.script._LONGEST_WAIT", 60)
    path = job(game, trouble, options={"game_seconds": 10**6} if trouble == "late" else None)
    error = evolve("match", "zero", "zero", "--job", path, "--out", "m", status=1).err
    assert "failed 3 times" in error
    assert any(words in error for words in FAULTS.get(trouble, "more than its answer").split("|"))
    assert "my last words" in error
    assert (tmp_path / "m/results.journal").read_text() == ""


@pytest.mark.parametrize(("game", "trouble"), [("script", "twice"), ("uci", "crash"), ("gtp", "hang")])
def test_a_program_that_misbehaves_once_is_restarted_and_the_game_played_again(evolve, job, tmp_path, game, trouble):
    path = job(game, trouble, "once")
    for name in ("troubled", "calm"):
        errors = evolve("run", path, "--out", name, "--jobs", 1).err
        assert ("a game failed and was played again" in errors) == (name == "troubled")
        assert (path.parent / "troubled").exists()
    assert everything_but_times(tmp_path / "troubled") == everything_but_times(tmp_path / "calm")


def test_a_changed_program_plays_its_games_again(evolve, job):
    path = job("script")

    def new_games():
        forget_games()
        return json.loads(evolve("match", "zero", "zero", "--job", path, "--out", "m", "--json", "--jobs", 1).out)[
            "new_games"
        ]

    evolve("run", path, "--out", "run", "--jobs", 1)
    assert (new_games(), new_games()) == (200, 0)
    with (path.parent / "fake_engine.py").open("a") as source:
        source.write("# Rebuilt.\n")
    assert new_games() == 200
    assert "a change to fake_engine.py" in evolve("resume", "run", "--set", "generations=3", status=2).err


def test_a_script_that_is_edited_during_a_run_is_not_started_again(job):
    path = job("script", options={"restart": True})
    loaded = load_job(path)
    game, games = loaded.stages[0].game, [Pairing((Player(loaded.start),) * 2, 1)]
    game.play(games)
    with (path.parent / "fake_engine.py").open("a") as source:
        source.write("# Edited.\n")
    with pytest.raises(ProgramFault, match=r"fake_engine\.py has changed"):
        game.play(games)


def test_a_program_in_a_process_group_of_its_own_is_ended_too(evolve, job):
    command = [program("timeout", "coreutils"), "600", sys.executable, "fake_engine.py", "script", "hang"]
    assert "timed out" in evolve("check", job("script", options={"command": command}), status=1).err


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("script", {"command": None}, "options.command: give the program"),
        ("script", {"command": "no-such-program --fast"}, "'no-such-program' is not found"),
        ("script", {"command": ["./fake_engine.py"]}, "chmod +x"),
        ("uci", {"depth": 0}, "depth"),
        ("uci", {"command": ["true"]}, "Give an engine that speaks UCI"),
        ("uci", {"book": "job.yaml"}, "options.book: "),
        ("uci", {"settings": {"Style": "A\u2028quit"}}, "one line"),
        ("uci", {"settings": {"Style": "C"}}, "offers no 'C'"),
        ("gtp", {"startup": ["set {powr}"]}, "{powr} is not a gene. Did you mean 'power'?"),
        ("gtp", {"startup": []}, "genes.power: never reaches the engine"),
        ("gtp", {"startup": ["nonsense {power}"]}, "refused 'nonsense 4'"),
    ],
)
def test_bad_jobs_are_refused_before_any_work(evolve, job, tmp_path, game, options, message):
    assert message in evolve("run", job(game, options=options), status=2).err
    assert not (tmp_path / "runs").exists()
