"""Runs whose genes include tables."""

import json

import numpy as np
import pytest

from evolve.games.loading import forget_games
from tests.support.runs import SMALL_PLAYOFF, champion, rows

GAME = """
from engine.game import Game, Gene, Table

class Sum(Game):
    seats = 1
    genes = [Table("cells", (2, 3), -9, 9, default=1), Gene("size", 0, 9)]

    def play_one(self, players, rng):
        return [players[0]["cells"].sum() + players[0]["size"]]
"""


def test_a_table_is_one_column_and_a_run_may_gain_one_but_not_reshape_it(evolve, tmp_path):
    def resume(source, generations, status=0):
        (tmp_path / "sum.py").write_text(source)
        forget_games()
        return evolve("resume", "run", "--set", f"generations={generations}", "--same-play", status=status).err

    (tmp_path / "sum.py").write_text(GAME)
    (tmp_path / "job.yaml").write_text(f"game: sum.py:Sum\ngenerations: 2\noptimizer: twins\n{SMALL_PLAYOFF}")
    evolve("run", "job.yaml", "--out", "run", "--set", "optimizer.population=4")
    mean, last = json.loads((tmp_path / "run/latest.json").read_text())["weights"], rows(tmp_path / "run/genes.csv")[-1]
    assert list(last) == ["stage", "generation", "cells (RMS change)", "size"]
    assert float(last["cells (RMS change)"]) == pytest.approx(np.linalg.norm(np.array(mean["cells"]) - 1) / 6**0.5)
    assert "delete cells from latest.json" in resume(GAME.replace("(2, 3)", "(3, 2)"), 3, status=2)
    assert "new genes" in resume(GAME.replace('Gene("size"', 'Table("more", (2,), 0, 9, default=4), Gene("size"'), 3)
    assert champion(tmp_path / "run")["weights"]["more"] == [4, 4]
