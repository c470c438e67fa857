"""Exported bots, run where Yenilmez can't be imported."""

import json
import os
import subprocess
import sys

import pytest

from engine.tictactoe.rules import all_boards, is_over
from engine.weights import read_weights, shipped_champion
from tests.support.inputs import POSITION

WITHOUT_YENILMEZ = """
import runpy, sys
sys.modules.update(dict.fromkeys(["engine", "evolve", "sgfmill", "deap", "scipy", "joblib"]))
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""
CASES = {
    "go": (POSITION, ["--explain", "--playouts", "300"]),
    "tictactoe": ("\n".join(board for board in all_boards() if not is_over(board)), []),
    "mastermind": ("", ["--all", "--json"]),
}


@pytest.mark.parametrize("game", CASES)
def test_an_exported_bot_plays_as_the_engine_does(evolve, engine, tmp_path, game):
    file = json.loads(read_weights(shipped_champion(game)).text)
    file["provenance"]["note"] = "\"\"\"'''\\\nraise SystemExit(9) # é {}"
    (tmp_path / "w.json").write_text(json.dumps(file))
    evolve("export", "w.json", "--output", "bot.py")
    (tmp_path / "w.json").unlink()
    stdin, arguments = CASES[game]
    command = [sys.executable, "-I", "-c", WITHOUT_YENILMEZ, "bot.py", *arguments]
    environment = os.environ | ({"NUMBA_OPT": "0"} if game == "go" else {})  # Its time all goes to compiling.
    run = subprocess.run(command, input=stdin, env=environment, capture_output=True, text=True)
    expected = engine(stdin, game, *arguments)
    assert (run.stderr, run.stdout) == (expected.err, expected.out)
    assert (tmp_path / "bot.py").stat().st_size <= 1_048_576
