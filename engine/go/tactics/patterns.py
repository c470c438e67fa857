"""The 3x3 patterns, made canonical: turning or mirroring a pattern gives the same gene.

A name draws the rows around the move, `+`: X is the mover's stone, O the enemy's, `-` is empty and
`#` is off the board. So a hane that bends round an enemy stone is `XO-/-+-/---`, in some orientation.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from engine.go.rules.board import BLACK, CORNER_BITS, EDGE, EMPTY, SIDE_BITS, WHITE, Board
from engine.kernels.jit import kernel

_SYMBOLS = "-XO#"


def _orientations() -> list[NDArray[np.int64]]:
    """Return the eight ways to turn or mirror a ring, each as an order of its places."""
    grid = np.array([[0, 1, 2], [3, -1, 4], [5, 6, 7]])
    return [np.delete(np.rot90(face, turns).ravel(), 4) for face in (grid, grid.T) for turns in range(4)]


def _classify() -> tuple[list[str], NDArray[np.int16]]:
    """Return the patterns' names, and for every shape with Black to move the number of its pattern."""
    anything = (EMPTY, BLACK, WHITE)
    off_board: tuple[set[int], ...] = (set(), {5, 6, 7}, {0, 3, 5, 6, 7})  # Middle, side and corner.
    rings = np.array(
        [
            ring
            for edge in off_board
            for ring in itertools.product(*((EDGE,) if place in edge else anything for place in range(8)))
        ]
    )
    shapes = np.stack([rings[:, order] @ 4 ** np.arange(8) for order in _orientations()])
    canonical, numbers = np.unique(shapes.min(axis=0), return_inverse=True)
    table = np.zeros(4**8, dtype=np.int16)
    table[shapes] = numbers
    return [_draw(shape) for shape in canonical.tolist()], table


def _draw(shape: int) -> str:
    return "{}{}{}/{}+{}/{}{}{}".format(*(_SYMBOLS[shape >> 2 * place & 3] for place in range(8)))


PATTERN_NAMES, _PATTERN_OF_SHAPE = _classify()


@kernel
def pattern_at(board: Board, point: int) -> int:
    """Return the number of the pattern around an empty point, as the side to move sees it."""
    shape = board.shape[point]
    if board.to_move == WHITE:
        stones = (shape ^ shape >> 1) & (SIDE_BITS | CORNER_BITS)
        shape ^= stones * (BLACK ^ WHITE)
    return int(_PATTERN_OF_SHAPE[shape])
