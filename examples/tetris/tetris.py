"""Tetris on the 10x10 board, as a puzzle of one seat that Numba compiles. A game's score is the lines that it clears.

The player sees one piece at a time, and drops it where the weighted sum of the Dellacherie-Thiery features is highest.
A column is a number, with a bit for each row from the floor up.
"""

from collections.abc import Sequence
from random import Random

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.game import Game, Gene, Player

WIDTH, HEIGHT = 10, 10
FULL = (1 << HEIGHT) - 1
FEATURES = {
    "landing_height": "the height of the piece's middle",
    "eroded_cells": "the lines cleared, times the piece's cells in them",
    "row_transitions": "changes between full and empty along the rows",
    "column_transitions": "changes between full and empty up the columns",
    "holes": "empty cells with a full one above them",
    "wells": "empty cells between two full ones, each times its depth",
    "hole_depth": "full cells with a hole below them",
    "rows_with_holes": "rows that have a hole",
    "diversity": "different steps of up to two cells between neighbouring columns",
}
PIECES = ("XXXX", "XX/XX", "XXX/.X.", "XXX/X..", "XXX/..X", "XX./.XX", ".XX/XX.")

Numbers = NDArray[np.int64]


def _shapes() -> Numbers:
    """Return the four columns of each turn of each piece. Spare columns and turns are 0."""
    shapes = np.zeros((len(PIECES), 4, 4), np.int64)
    for piece, picture in enumerate(PIECES):
        cells = np.array([[cell == "X" for cell in row] for row in picture.split("/")])
        grids = (np.rot90(cells, turn) for turn in range(4))
        for turn, columns in enumerate(sorted({tuple(2 ** np.arange(len(grid)) @ grid) for grid in grids})):
            shapes[piece, turn, : len(columns)] = columns
    return shapes


SHAPES = _shapes()
COUNT = np.array([column.bit_count() for column in range(2 << HEIGHT)])
TOP = np.array([column.bit_length() for column in range(2 << HEIGHT)])


@njit
def drop(board: Numbers, shape: Numbers, left: int, width: int, after: Numbers) -> tuple[int, float, int]:
    """Write the board `after` a drop. Return the lines (-1 if it overflows), landing height and eroded cells."""
    floor, height = 0, 0
    for x in range(width):
        floor = max(floor, TOP[board[left + x]] - TOP[shape[x] & -shape[x]] + 1)
        height = max(height, TOP[shape[x]])
    if floor + height > HEIGHT:
        return -1, 0.0, 0
    for x in range(WIDTH):
        after[x] = board[x]
    for x in range(width):
        after[left + x] |= shape[x] << floor
    full, eroded = FULL, 0
    for x in range(WIDTH):
        full &= after[x]
    lines = COUNT[full]
    for x in range(width):
        eroded += lines * COUNT[shape[x] << floor & full]
    while full:
        below = (1 << TOP[full] - 1) - 1
        for x in range(WIDTH):
            after[x] = after[x] & below | after[x] >> 1 & ~below
        full &= below
    return lines, floor + (height - 1) / 2, eroded


@njit
def board_features(board: Numbers) -> tuple[int, int, int, int, int, int, int]:
    """Return the last seven features. The walls and the floor count as full."""
    across, upward, holes, wells, depth, holed_rows, steps = COUNT[board[WIDTH - 1] ^ FULL], 0, 0, 0, 0, 0, 0
    for x in range(WIDTH):
        column, left, right = board[x], board[x - 1] if x else FULL, board[x + 1] if x < WIDTH - 1 else FULL
        gaps, well = ~column & (1 << TOP[column]) - 1, ~column & left & right
        across += COUNT[column ^ left]
        upward += COUNT[column ^ (column << 1 | 1)]
        holes += COUNT[gaps]
        depth += COUNT[column & -(gaps & -gaps)]
        holed_rows |= gaps
        while well:
            wells += COUNT[well]
            well = well >> 1 & ~column
        step = TOP[column] - TOP[left]
        if x and abs(step) <= 2:
            steps |= 1 << step + 2
    return across, upward, holes, wells, depth, COUNT[holed_rows], COUNT[steps]


@njit
def play_game(weights: NDArray[np.float64], seed: int) -> tuple[int, int]:
    """Return the lines cleared and the pieces placed. A drop that would overflow the board is never chosen."""
    board, after, best = np.zeros(WIDTH, np.int64), np.zeros(WIDTH, np.int64), np.zeros(WIDTH, np.int64)
    cleared, placed = 0, 0
    np.random.seed(seed)
    while True:
        best_value, best_lines = -np.inf, -1
        for shape in SHAPES[np.random.randint(len(PIECES))]:
            width = int(shape[0] > 0) + int(shape[1] > 0) + int(shape[2] > 0) + int(shape[3] > 0)
            for left in range(WIDTH - width + 1 if width else 0):
                lines, landing, eroded = drop(board, shape, left, width, after)
                if lines < 0:
                    continue
                value = weights[0] * landing + weights[1] * eroded
                for number, feature in enumerate(board_features(after), 2):
                    value += weights[number] * feature
                if value > best_value:
                    best_value, best_lines = value, lines
                    best, after = after, best
        if best_lines < 0:
            return cleared, placed
        board, best, cleared, placed = best, board, cleared + best_lines, placed + 1


class Tetris(Game):
    seats = 1
    genes = tuple(Gene(name, -10, 10, meaning=meaning) for name, meaning in FEATURES.items())

    def play_one(self, players: Sequence[Player], rng: Random) -> list[float]:
        return [play_game(np.array([players[0][name] for name in FEATURES], np.float64), rng.getrandbits(32))[0]]
