import gc
import io
import os
import shutil
import sys

import pytest

from engine import cli
from evolve.cli import main
from evolve.games.loading import forget_games
from tests.support.programs import SUPPORT, program
from tests.support.workers import quick_pool


def pytest_collection_finish():
    """The garbage collector need never look through the imported libraries again."""
    gc.freeze()


def pytest_runtest_logfinish():
    """Nor through what earlier tests left, such as Numba's compiled code."""
    forget_games()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def shared_compiling(tmp_path_factory):
    if "PYTEST_XDIST_WORKER" in os.environ:
        from tests.support.compiling import compile_in_turn  # Numba is slow to import.

        compile_in_turn(tmp_path_factory.getbasetemp().parent)


@pytest.fixture
def build_cache(tmp_path_factory, monkeypatch):
    """Keep a test's builds apart from the user's, and return their folder."""
    monkeypatch.setenv("YENILMEZ_BUILD_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
    return folder / "yenilmez/builds"


@pytest.fixture(scope="session")
def gnugo():
    return program("gnugo", "gnugo")


@pytest.fixture
def quick_runs(monkeypatch, request):
    """Play in this process unless two or more jobs are asked for, and draw no plot. Markers turn either off."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # No test can cut the power.
    if not request.node.get_closest_marker("real_worker"):
        monkeypatch.setattr("evolve.workers.pools.ProcessPool", quick_pool)
        monkeypatch.setattr("evolve.workers.pools.cpu_count", lambda: 1)
    if not request.node.get_closest_marker("plots"):
        monkeypatch.setattr("evolve.run.trainer.Trainer._plot", lambda trainer: None)


@pytest.fixture
def evolve(capsys, tmp_path, monkeypatch, quick_runs):
    """Run the command in this process, from an empty folder, check its status, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        forget_games()  # As a new process would.
        capsys.readouterr()
        returned = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return run


@pytest.fixture
def engine(monkeypatch, capsys):
    """Run the command in this process on some input, check its status, and return what it printed."""

    def run(stdin, *arguments, status=0):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        capsys.readouterr()
        returned = cli.main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return run


@pytest.fixture
def toy_job(tmp_path):
    """Write a small job on the toy game, with any further lines, and return its path."""

    def write(*lines, name="toy.yaml"):
        shutil.copy(SUPPORT / "toy_game.py", tmp_path)
        given = {line.partition(":")[0] for line in lines}
        usual = ["generations: 12", "optimizer: {population: 16}", "yardsticks: {every: 4, pairs: 10}"]
        kept = [line for line in usual if line.partition(":")[0] not in given]
        (tmp_path / name).write_text("\n".join(["game: toy_game.py:Darts", *kept, *lines, ""]), encoding="utf-8")
        return tmp_path / name

    return write
