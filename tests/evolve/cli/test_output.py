"""What a user's game may do to the command's output and exit status."""

import json
import os
import signal
import subprocess
import sys

import pytest

from engine.errors import suggest
from evolve.cli import main
from evolve.cli.signals import Stopped, stopping_on_signals
from tests.support.runs import EVOLVE, PATIENCE, SMALL_PLAYOFF, start, wait_until


def add_to_the_game(tmp_path, source):
    with (tmp_path / "toy_game.py").open("a") as game:
        game.write(source)


@pytest.mark.parametrize("method", ["figures", "probe", "files"])
def test_a_game_that_exits_is_a_failure(evolve, toy_job, tmp_path, method):
    job = toy_job("generations: 1", SMALL_PLAYOFF)
    add_to_the_game(tmp_path, f"\nDarts.{method} = lambda *arguments: sys.exit()\n")
    assert "toy_game.py, line" in evolve("run", job, status=1).err


def test_what_a_game_prints_goes_to_standard_error(toy_job, tmp_path, capfd, quick_runs):
    job = toy_job()
    add_to_the_game(tmp_path, "\nprint('loading')\nos.system('echo building')\n")
    assert main(["match", "zero", "blind", "--job", str(job), "--pairs", "1", "--json"]) == 0
    printed = capfd.readouterr()
    assert json.loads(printed.out)["pairs"] == 1
    assert "loading\nbuilding\n" in printed.err


def test_an_output_never_replaces_a_runs_own_file(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 1", SMALL_PLAYOFF), "--out", "run")
    for command, name in [("report", "checkpoint.npz"), ("report", "job.yaml"), ("export", "../run/latest.json")]:
        before = (tmp_path / "run" / name).read_bytes()
        assert "the run's own files" in evolve(command, "run", "--output", f"run/{name}", status=2).err
        assert (tmp_path / "run" / name).read_bytes() == before
    assert "would replace that file" in evolve("report", "run", "--output", "toy_game.py", status=2).err
    evolve("export", "run", "--output", "run/mine.json")


@pytest.mark.parametrize("name", ["engine", "evolve"])
def test_a_game_that_imports_its_own_engine_py_is_told_of_the_clash(evolve, toy_job, tmp_path, name):
    job = toy_job()
    (tmp_path / f"{name}.py").write_text("Board = 1")
    add_to_the_game(tmp_path, f"\nfrom {name} import Board\n")
    assert f"Rename yours, as in my_{name}.py" in evolve("run", job, status=2).err


def test_an_engine_py_that_hides_ours_is_named(tmp_path):
    (tmp_path / "engine.py").write_text("raise SystemExit('it ran')")
    done = subprocess.run([*EVOLVE, "--help"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert "engine.py hides Yenilmez's own" in done.stderr


def test_signals_are_handled_before_anything_slow_is_imported():
    script = "import sys, evolve.cli; print(sorted({'numpy', 'typer'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_stop_that_a_library_turns_into_another_error_is_still_a_stop():
    def importing():
        try:
            os.kill(os.getpid(), 2)
        except Stopped:
            raise ImportError from None

    with pytest.raises(Stopped), stopping_on_signals():
        importing()


def test_no_suggestion_is_far_fetched():
    assert suggest("time", ["optimizer", "seed"]) == "Use one of: optimizer, seed."
    assert "Did you mean" not in suggest("champion", ["champion"])


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        ("Darts.probe = lambda *given: 1 / 0", 1, "the game failed: ZeroDivisionError: division by zero ("),
        ("Darts.figures = lambda *given: {'wins': 1}", 1, "Return a list of Figure(name, value, unit)"),
        ("Dart = Darts\ndel Darts", 2, "it has no Darts. Did you mean 'Dart'?"),
        ("del Darts.play\nDarts.play_one = lambda *given: [float('nan'), 0]", 1, "returned the scores [nan, 0]"),
        ("del Darts.play\nDarts.play_one = lambda *given: [1]", 1, "returned 1 score for 2 seats"),
        ("Darts.files = lambda game: [__file__]", 0, ""),
    ],
)
def test_a_fault_in_a_plug_in_is_named(evolve, toy_job, tmp_path, source, status, words):
    job = toy_job("generations: 1", SMALL_PLAYOFF)
    add_to_the_game(tmp_path, f"\n{source}\n")
    assert words in evolve("run", job, status=status).err


def test_defaults_that_no_job_could_give_stay_the_plug_ins_own(evolve, toy_job, tmp_path):
    job = toy_job("generations: 1", SMALL_PLAYOFF)
    source = """
import numpy as np
class Darts(Game):
    genes, options = Darts.genes, {"count": np.int64(3), "limit": float("inf"), "pick": max}
    def play_one(self, players, rng):
        return [self.options["pick"](player["x"], self.options["count"]) for player in players]
"""
    add_to_the_game(tmp_path, source)
    evolve("run", job, "--out", "run")
    evolve("resume", "run", "--set", "generations=2")


def test_a_game_without_a_shipped_champion_says_so(evolve, toy_job):
    assert "has no shipped champion" in evolve("match", "zero", "champion", "--job", toy_job(), status=2).err


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_cma_that_has_converged_gives_no_raw_warning(evolve, toy_job):
    frozen = "genes: {x: {low: 4, high: 5}, y: {frozen: true}, count: {frozen: true}, dart: {frozen: true}}"
    few = ("optimizer: {kind: cma, population: 4}", "yardsticks: {every: 1000, pairs: 1}", "tournament: {rounds: 1}")
    evolve("run", toy_job("generations: 200", frozen, *few, SMALL_PLAYOFF))


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_while_the_workers_start_shows_no_traceback(toy_job, tmp_path, monkeypatch, jobs):
    waiting = (
        "import sys, time\nif 'import serve' in str(sys.orig_argv):\n    open('starting', 'w')\n    time.sleep(600)"
    )
    (tmp_path / "sitecustomize.py").write_text(waiting)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
    process = start("run", toy_job(), "--jobs", jobs, cwd=tmp_path, process_group=0)
    wait_until((tmp_path / "starting").exists)
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=PATIENCE)[1]
    assert (process.returncode, "Traceback" in errors, "Stopped." in errors) == (130, False, True)
