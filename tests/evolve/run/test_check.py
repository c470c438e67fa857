"""`evolve check`, the conformance check, and the trainer called from Python."""

import random
import re
from pathlib import Path

import psutil
import pytest

import evolve as trainer
from engine.conformance import check_game
from engine.game import Game, Gene, Setup
from tests.support.runs import champion, everything_but_times
from tests.support.toy_game import TARGET, Darts

PLUG_IN = """
import random
from engine.game import Game, Gene

class Mine(Game):
    genes = [Gene("size", 0, 9, kind="integer", step={step})]

    def play_one(self, players, rng):
        print("thinking")
        return [{chance}, 0.5]
"""


@pytest.mark.parametrize(
    ("step", "chance", "finding"),
    [
        (1, "rng.random()", "no problem found"),
        (0.1, "rng.random()", "round to nothing: size (±0.1)"),
        (1, "random.random()", "play doesn't repeat"),
        (1, "players[0]['size']", "the openings all give one game"),
    ],
)
def test_check_finds_what_would_waste_a_run(evolve, tmp_path, step, chance, finding):
    (tmp_path / "mine.py").write_text(PLUG_IN.format(step=step, chance=chance))
    (tmp_path / "job.yaml").write_text("game: mine.py:Mine")
    printed = evolve("check", "job.yaml", status=0 if finding == "no problem found" else 1).out
    assert finding in printed
    assert len(printed.splitlines()) == 3
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    "lines", [[], ["seat: 2", "tournament: {opponents: [blind]}"], ["tournament: {pairing: round_robin}"]]
)
def test_check_foresees_the_games_of_a_run(evolve, toy_job, tmp_path, lines):
    job = toy_job("options: {seconds: 0.0002}", "playoff: {pairs: 5, verdict_pairs: 20}", *lines)
    games, seconds = re.search(r"about ([\d,]+) games.*about 0:00:(\d+)", evolve("check", job).out, re.S).groups()
    evolve("run", job, "--out", "run", "--jobs", 1)
    assert int(games.replace(",", "")) == pytest.approx(champion(tmp_path / "run")["provenance"]["games"], rel=0.3)
    assert int(seconds) >= 1


@pytest.mark.parametrize(
    ("members", "fault"),
    [
        ({"genes": [Gene("size", 1, 9)]}, "'size' with a bad default"),
        ({"seats": 3}, "3 seats"),
        ({"play_one": lambda game, players, rng: [1]}, "must be finite numbers in the shape"),
        ({"play_one": lambda game, players, rng: 1.0}, "a list of scores"),
        ({"play_one": lambda game, players, rng: [random.random(), 0]}, "doesn't repeat"),
        ({"fixed_players": ["blind"]}, "blind has no weights"),
        ({"play_one": Game.play_one}, "needs a play_one"),
    ],
)
def test_the_conformance_check_names_each_fault(members, fault):
    sound = {"genes": [Gene("size", 0, 9)], "play_one": lambda game, players, rng: [own["size"] for own in players]}
    assert check_game(type("Mine", (Game,), sound)(Setup())) == []
    (found,) = check_game(type("Mine", (Game,), sound | members)(Setup()))
    assert fault in found


def test_python_trains_as_the_command_does_and_leaves_no_worker(evolve, toy_job, tmp_path):
    evolve("run", toy_job(), "--out", "command", "--jobs", 1, "--set", "generations=14")
    trainer.train(Path("toy.yaml"), "python", overrides={"generations": 3}, jobs=2, quiet=True)
    assert not [child for child in psutil.Process().children() if "LokyProcess" in " ".join(child.cmdline())]
    found = trainer.resume("python", generations=14, jobs=1, quiet=True)
    assert everything_but_times(found.folder) == everything_but_times(tmp_path / "command")
    assert "Its gain over the start" in found.summary


def test_python_takes_a_mapping_and_a_class(tmp_path):
    job = {"game": Darts, "generations": 30, "optimizer": {"population": 32}}
    assert trainer.train(job, tmp_path / "run", jobs=1, quiet=True).weights == pytest.approx(TARGET, abs=0.7)
    with pytest.raises(trainer.InputError, match="Did you mean 'generations'"):
        trainer.train({"game": Darts, "generatoins": 1})
    with pytest.raises(trainer.InputError, match="top level"):
        trainer.train({"game": lambda setup: Darts(setup)})
    with pytest.raises(trainer.RunError, match="fell off the wall"):
        trainer.train(job, tmp_path / "failed", overrides={"options.trouble": "raise"}, jobs=1, quiet=True)


def test_an_edited_game_is_loaded_again_and_its_errors_name_its_own_line(tmp_path):
    job = {"game": f"{tmp_path / 'mine.py'}:Mine", "generations": 1, "optimizer": {"population": 2}}
    (tmp_path / "mine.py").write_text(PLUG_IN.format(step=1, chance="players[0]['sise']"))
    with pytest.raises(trainer.RunError, match=r"Did you mean 'size'.*mine.py, line 10"):
        trainer.train(job, tmp_path / "first", jobs=1, quiet=True)
    (tmp_path / "mine.py").write_text("import sys\nsys.exit()")
    with pytest.raises(trainer.InputError, match=r"SystemExit.*mine.py, line 2"):
        trainer.train(job, tmp_path / "second", jobs=1, quiet=True)
