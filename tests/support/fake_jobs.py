"""The fixture `job`, for the tests of games that external programs play."""

import json
import shutil
import sys
import time
from types import SimpleNamespace

import pytest

from tests.support.programs import SUPPORT, library
from tests.support.runs import running_in, wait_until

SMALL = {
    "generations": 2,
    "optimizer": {"population": 4},
    "yardsticks": {"pairs": 1},
    "playoff": {"pairs": 1, "verdict_pairs": 1},
}

GAMES = {
    "script": ({"game_seconds": 600}, {"größe": {"low": 0, "high": 10, "default": 1}}),
    "uci": (
        {"depth": 1, "opening_moves": 0, "move_seconds": 600},
        {"Skill Level": {"low": 0, "high": 20}, "Bold": {"kind": "flag", "default": True}},
    ),
    "gtp": (
        {"move_seconds": 600, "startup": ["set_power {power}"]},
        {"power": {"low": 0, "high": 9, "kind": "integer"}},
    ),
}


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Write a job on a fake engine, in a folder of its own.

    The time limits are long. An engine that hangs moves this process's clock past them, so that nobody waits.
    """
    folder = tmp_path / "my jobs"
    folder.mkdir()
    shutil.copy(SUPPORT / "fake_engine.py", folder)
    (folder / "clock").touch()
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + (folder / "clock").stat().st_size)
    for module in ("engine.external.pipes", "evolve.external.script"):
        monkeypatch.setattr(f"{module}.time", clock)

    def write(game, *trouble, options=None, **keys):
        if game == "uci":
            library("chess", "chess")
        command = [sys.executable, "-S", "fake_engine.py", game, *trouble]
        chosen = {"game": game, "options": {"command": command, **GAMES[game][0], **(options or {})}}
        (folder / "job.yaml").write_text(json.dumps(chosen | {"genes": GAMES[game][1]} | SMALL | keys, indent=1))
        return folder / "job.yaml"

    yield write
    wait_until(lambda: not running_in(folder))
