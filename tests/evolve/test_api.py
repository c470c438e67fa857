"""The trainer, called from Python."""

from pathlib import Path

import psutil
import pytest

import evolve as trainer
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
    with pytest.raises(trainer.InputError, match="top level"):
        trainer.train({"game": lambda setup: Darts(setup)})
    with pytest.raises(trainer.RunError, match="fell off the wall"):
        trainer.train(job, tmp_path / "failed", overrides={"options.trouble": "raise"}, jobs=1, quiet=True)
