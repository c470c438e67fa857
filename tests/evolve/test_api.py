"""The trainer, called from Python."""

import threading
from pathlib import Path

import psutil
import pytest

import evolve as trainer
from engine.game import Game, Gene
from evolve.games.passed import passed_game, passing
from tests.support.runs import everything_but_times
from tests.support.toy_game import TARGET, Darts


def test_python_trains_as_the_command_does_and_leaves_no_worker(evolve, toy_job, tmp_path):
    evolve("run", toy_job(), "--out", "command", "--jobs", 1, "--set", "generations=14")
    trainer.train(Path("toy.yaml"), "python", overrides={"generations": 3}, jobs=2, quiet=True)
    assert not [child for child in psutil.Process().children() if "LokyProcess" in " ".join(child.cmdline())]
    found = trainer.resume("python", generations=14, jobs=1, quiet=True)
    assert everything_but_times(found.folder) == everything_but_times(tmp_path / "command")
    assert "Its gain over the start" in found.summary


def test_python_takes_a_mapping_and_a_class(tmp_path, quick_runs):
    job = {"game": Darts, "generations": 30, "optimizer": {"population": 32}}
    assert trainer.train(job, tmp_path / "run", jobs=1, quiet=True).weights == pytest.approx(TARGET, abs=0.7)
    with pytest.raises(trainer.InputError, match="Did you mean 'generations'"):
        trainer.train({"game": Darts, "generatoins": 1})
    with pytest.raises(trainer.InputError, match=r"^options: a job can't hold .*nan"):
        trainer.train({"game": Darts, "options": {"seconds": float("nan")}})
    with pytest.raises(trainer.RunError, match="fell off the wall"):
        trainer.train(job, tmp_path / "failed", overrides={"options.trouble": "raise"}, jobs=1, quiet=True)


def local_game(target):
    class Nearest(Game):
        genes = (Gene("x", 0, 10),)

        def play_one(self, players, rng):
            return [rng.random() - abs(player["x"] - target) for player in players]

    return Nearest


def test_a_class_from_inside_a_function_trains_and_resumes_when_it_is_passed_again(tmp_path, quick_runs, capsys):
    job = {"game": local_game(7), "generations": 6, "optimizer": {"population": 8}, "playoff": {"verdict_pairs": 9}}
    whole = trainer.train(job, tmp_path / "whole", quiet=True)
    part = trainer.train(job | {"generations": 3}, tmp_path / "part", quiet=True)
    assert "game=Nearest, generations=6)" in part.summary
    with pytest.raises(trainer.InputError, match=r"Pass it again, as in evolve.resume\(DIR, game=Nearest\)"):
        trainer.resume(part.folder, generations=6)
    with pytest.raises(trainer.InputError, match="not on Darts"):
        trainer.resume(part.folder, generations=6, game=Darts)
    resumed = trainer.resume(part.folder, generations=6, game=local_game(7))
    assert everything_but_times(resumed.folder) == everything_but_times(whole.folder)
    assert [row["generation"] for row in resumed.history] == list(range(6))
    assert "warning" not in capsys.readouterr().err
    with pytest.raises(trainer.InputError, match="can't be mixed"):
        trainer.resume(part.folder, generations=7, game=local_game(2))
    assert len(trainer.resume(part.folder, generations=7, game=local_game(2), same_play=True).history) == 7


def test_a_passed_game_differs_in_a_flag_too():
    def digest(secret):
        with passing(local_game(secret)) as name:
            return passed_game(name).digest

    assert len({digest(True), digest(False), digest(None), digest(True)}) == 3


def test_a_game_that_cannot_be_sent_to_a_worker_says_why():
    with pytest.raises(trainer.InputError, match=r"^Nearest uses something that can't be sent.*lock"):
        trainer.train({"game": local_game(threading.Lock())})


def test_a_script_that_trains_its_own_game_without_a_guard_is_told_so(evolve, toy_job, tmp_path):
    job = toy_job()
    with (tmp_path / "toy_game.py").open("a") as script:
        script.write("import evolve\nevolve.train('toy.yaml')\n")
    assert 'Put that under `if __name__ == "__main__":`' in evolve("run", job, status=2).err
    assert not (tmp_path / "runs").exists()
