"""The tables of the evaluation. Each weight is a value for the side to move."""

import numpy as np
from numpy.typing import NDArray

from engine.genes import Layout, Table
from engine.othello.evaluation.patterns import PATTERNS, Pattern

VALUE_SCALE = 1024  # Learning takes tanh(evaluation / VALUE_SCALE) as the expected result.
MAX_WEIGHT = 4096
MAX_COUNT = 23  # Greater counts of moves or squares are taken as this.
MAX_QUADRANT_MOVES = 3

# The phase for each number of empty squares. Odd and even numbers differ, since parity decides who moves last.
PHASE_OF = 2 * np.digitize(np.arange(65), [16, 31]) + np.arange(65) % 2
PHASES = int(PHASE_OF.max()) + 1


def _table(name: str, shape: tuple[int, ...], meaning: str, symmetry: NDArray[np.int32] | None = None) -> Table:
    return Table(name, shape, -MAX_WEIGHT, MAX_WEIGHT, kind="integer", meaning=meaning, step=32, symmetry=symmetry)


def _pattern_table(pattern: Pattern) -> Table:
    labels = pattern.configurations * np.arange(PHASES, dtype=np.int32)[:, np.newaxis] + pattern.symmetry_labels()
    return _table(pattern.gene, labels.shape, f"By phase and configuration: {pattern.meaning}", labels)


def _count_table(name: str, counted: str) -> Table:
    return _table(name, (65, 2, MAX_COUNT + 1), f"By empty squares, side and count: {counted}")


OTHELLO_GENES = (
    *map(_pattern_table, PATTERNS),
    _count_table("mobility", "legal moves"),
    _count_table("safe_mobility", "legal moves that don't touch an empty corner"),
    _count_table("potential_mobility", "empty squares beside the other side's discs"),
    _table(
        "quadrant",
        (PHASES, 17, 2 * (MAX_QUADRANT_MOVES + 1), 2 * (MAX_QUADRANT_MOVES + 1)),
        "By phase, a quadrant's empty squares, and each side's access to it",
    ),
)
LAYOUT = Layout.of(OTHELLO_GENES)
