"""The package as users install it."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import program

ROOT = Path(__file__).parent.parent
SHIPPED = ["engine", "evolve", "configs", "weights"]
EMPTY_BOARD = ("0" * 19 + "\n") * 19 + "0 0 1\n"
# Small enough to run uncompiled, since each new place would compile afresh.
SMALL = ["options.size=5", "generations=1", "optimizer.population=4", "tournament.rounds=1", "yardsticks.pairs=1"]
SMALL += ["playoff={finalists: 1, pairs: 1, verdict_pairs: 1}"]


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_engine_imports_neither_the_trainer_nor_its_libraries():
    imported = set()
    for source in (ROOT / "engine").rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {"engine", "llvmlite", "numba", "numpy", "sgfmill"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_works_installed_outside_the_checkout(tmp_path, source):
    project, target = tmp_path / "project", tmp_path / "installed"
    for name in SHIPPED:
        shutil.copytree(ROOT / name, project / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=project)
        (requirement,) = (project / "dist").iterdir()
    else:
        program("git", "git")
        for words in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "test"]):
            run("git", *words, cwd=project)
        requirement = f"git+{project.as_uri()}"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, requirement)
    shutil.rmtree(project)
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(target), "NUMBA_DISABLE_JIT": "1"}}
    where = run(sys.executable, "-c", "from engine.files import *; print(shipped_folder('weights'))", **outside)
    assert Path(where.strip()).is_relative_to(target)
    run(target / "bin/evolve", "run", "go9-quick", "--jobs", 1, *(f"--set={key}" for key in SMALL), **outside)
    for weights in ([], ["--weights", "runs/go9-quick"]):
        move = run(target / "bin/engine", "go", "--playouts", 2, *weights, input=EMPTY_BOARD, **outside)
        assert all(1 <= int(number) <= 19 for number in move.split())
