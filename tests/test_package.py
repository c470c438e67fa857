"""The package as users install it."""

import ast
import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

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


def installed_files(requirement, target):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, requirement)
    files = (path for path in target.rglob("*") if path.is_file() and path.name not in ("RECORD", "direct_url.json"))
    return {path.relative_to(target): zlib.crc32(path.read_bytes()) for path in files}


def test_it_installs_alike_from_a_wheel_and_from_git_and_works_outside_the_checkout(tmp_path):
    program("git", "git")
    project, target = tmp_path / "project", tmp_path / "installed"
    for name in SHIPPED:
        shutil.copytree(ROOT / name, project / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    for words in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "test"]):
        run("git", *words, cwd=project)
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=project)
    (wheel,) = (project / "dist").iterdir()
    assert installed_files(wheel, target) == installed_files(f"git+{project.as_uri()}", tmp_path / "from git")
    shutil.rmtree(project)
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(target), "NUMBA_DISABLE_JIT": "1"}}
    outside["env"].pop("PYTHONDONTWRITEBYTECODE", None)
    where = run(sys.executable, "-c", "from engine.files import *; print(shipped_folder('weights'))", **outside)
    assert Path(where.strip()).is_relative_to(target)
    run(target / "bin/evolve", "run", "go9-quick", "--jobs", 1, *(f"--set={key}" for key in SMALL), **outside)
    for weights in ([], ["--weights", "runs/go9-quick"]):
        move = run(target / "bin/engine", "go", "--playouts", 2, *weights, input=EMPTY_BOARD, **outside)
        assert all(1 <= int(number) <= 19 for number in move.split())
