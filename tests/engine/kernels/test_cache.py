"""The compile cache follows its sources, and old versions leave it."""

import importlib
import os
import subprocess
import sys
import time

import pytest

from engine.kernels import cache

CALLER = """
from engine.kernels.jit import compiled
from toy.callee import STEP
def step(number):
    return number + STEP
def run():
    print(compiled(step)(1), sum(compiled(step).stats.cache_hits.values()))
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Return a function that writes a package's files, imports it afresh and gives its cache folder."""
    monkeypatch.setattr(cache.numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "toy").mkdir()

    def write(step=1, bystander=""):
        for name, text in {"caller": CALLER, "callee": f"STEP = {step}", "bystander": bystander}.items():
            (tmp_path / "toy" / f"{name}.py").write_text(text)
            os.utime(tmp_path / "toy" / f"{name}.py", (0, 0))
            monkeypatch.delitem(sys.modules, f"toy.{name}", raising=False)
        importlib.invalidate_caches()
        importlib.import_module("toy.caller")
        importlib.import_module("toy.bystander")
        return cache.cache_folder.__wrapped__("toy.caller")

    yield write
    for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
        del sys.modules[name]


def test_a_changed_constant_is_compiled_again_and_an_unrelated_change_is_not(toy, tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = []
    for change in ({}, {"bystander": "x = 1"}, {"step": 2}):
        toy(**change)
        command = [sys.executable, "-B", "-c", "import toy.caller; toy.caller.run()"]
        printed.append(subprocess.run(command, env=environment, capture_output=True, text=True).stdout)
    assert printed == ["2 0\n", "2 1\n", "3 0\n"]


def test_old_versions_are_removed_unless_a_program_holds_them(toy):
    held = toy()
    base, now = held.parent, time.time()
    os.utime(held, (0, 0))
    ages = {f"toy.caller-{age:016x}": age for age in range(1, 10)}
    ages |= {f"other-{1:016x}": 1000, f"other-{2:016x}": 1e8, f"{3:016x}": 1e8, "notes": 1e8}
    for name, age in ages.items():
        (base / name).mkdir()
        os.utime(base / name, (now - age, now - age))
    newest = toy(step=2)
    recent = {f"toy.caller-{age:016x}" for age in range(1, 4)}
    assert {path.name for path in base.iterdir()} == {held.name, newest.name, f"other-{1:016x}", "notes", *recent}


def test_a_file_that_is_edited_under_a_running_program_is_not_cached(toy, tmp_path):
    assert toy()
    (tmp_path / "toy/callee.py").write_text("STEP = 2")
    assert cache.cache_folder.__wrapped__("toy.caller") is None
