"""Kept games of one version of Go's play never mix with another's, so play may change only with the version."""

import os
import subprocess
import sys
from pathlib import Path

from engine.go.game import GoGame
from engine.go.genes.static import PATTERN_END
from tests.support.go_signatures import critic_signature, search_signature, static_signature

CHECKED = """
import pytest
from engine.go.rules.board import empty_board
from engine.go.rules.moves import is_legal
from engine.kernels.jit import compiled
from tests.support.go_signatures import critic_signature, search_signature, static_signature

with pytest.raises(IndexError):
    compiled(is_legal)(empty_board(9), -1)
print(static_signature(), search_signature(), critic_signature())
"""


def test_play_changes_only_with_the_game_version():
    """If this fails, raise GoGame.version, retrain the shipped weights and measure them again."""
    assert (GoGame.version, PATTERN_END, static_signature(), search_signature()) == (4, 1305, 209182907, 3679205989)
    assert critic_signature() == 640014153


def test_play_stays_in_bounds_and_is_the_same_on_a_generic_cpu():
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic", "NUMBA_OPT": "0"}
    run = subprocess.run(
        [sys.executable, "-c", CHECKED], cwd=Path(__file__).parents[3], env=checked, capture_output=True
    )
    assert run.stdout.decode() == f"{static_signature()} {search_signature()} {critic_signature()}\n", (
        run.stderr.decode()
    )
