"""The rules, on two bitboards: the discs of the side to move (`player`), and those of its `opponent`."""

import numpy as np

from engine.kernels.bits import bitboard, leading_zeros, popcount, shift_down, shift_up, without_first
from engine.kernels.jit import inlined, kernel

BLACK, WHITE = 1, -1
PASS = 64
MAX_MOVES = 60  # In a game, without its passes.
BLACK_START, WHITE_START = bitboard([28, 35]), bitboard([27, 36])
CORNERS = bitboard([0, 7, 56, 63])
QUADRANTS = tuple(shift_up(0x0F0F0F0F, places) for places in (0, 4, 32, 36))

_INNER_FILES = 0x7E7E7E7E7E7E7E7E  # A line that crosses the files can't pass through the a-file or the h-file.
_NOT_FILE_A, _NOT_FILE_H = ~0x0101010101010101, 0x7F7F7F7F7F7F7F7F


def _ray(square: int, down: int, across: int) -> int:
    places = [(square // 8 + down * step, square % 8 + across * step) for step in range(1, 8)]
    return bitboard(8 * row + column for row, column in places if 0 <= row < 8 and 0 <= column < 8)


_DIRECTIONS = ((0, 1), (1, -1), (1, 0), (1, 1))
_RAYS_UP = np.array([[_ray(square, down, across) for down, across in _DIRECTIONS] for square in range(64)])
_RAYS_DOWN = np.array([[_ray(square, -down, -across) for down, across in _DIRECTIONS] for square in range(64)])


@kernel
def legal_moves(player: int, opponent: int) -> int:
    inner = opponent & _INNER_FILES
    ends = _line_ends(player, inner, 1) | _line_ends(player, opponent, 8)
    ends |= _line_ends(player, inner, 7) | _line_ends(player, inner, 9)
    return ends & ~(player | opponent)


@inlined
def _line_ends(player: int, crossed: int, step: int) -> int:
    """Return the squares beyond the runs of `crossed` discs that begin beside the player's (a parallel prefix fill)."""
    up, down = crossed & shift_up(player, step), crossed & shift_down(player, step)
    up |= crossed & shift_up(up, step)
    down |= crossed & shift_down(down, step)
    pairs_up = crossed & shift_up(crossed, step)
    pairs_down = shift_down(pairs_up, step)
    for _ in range(2):
        up |= pairs_up & shift_up(up, 2 * step)
        down |= pairs_down & shift_down(down, 2 * step)
    return shift_up(up, step) | shift_down(down, step)


@kernel
def flips(player: int, opponent: int, square: int) -> int:
    """Return the discs that a move on an empty square would turn. Without any, the move is illegal."""
    flipped = 0
    for direction in range(4):
        ray = int(_RAYS_UP[square, direction])
        stops = ray & ~opponent
        nearest = stops ^ without_first(stops)
        flipped |= ray & nearest - 1 & opponent if nearest & player else 0

        ray = int(_RAYS_DOWN[square, direction])
        stops = ray & ~opponent
        nearest = stops & shift_up(1, 63 - leading_zeros(stops | 1))
        flipped |= ray & -nearest & opponent if nearest & player else 0
    return flipped


@inlined
def neighbours(discs: int) -> int:
    """Return these squares and all that touch them."""
    wide = discs | shift_up(discs & _NOT_FILE_H, 1) | shift_down(discs & _NOT_FILE_A, 1)
    return wide | shift_up(wide, 8) | shift_down(wide, 8)


@inlined
def final_lead(player: int, opponent: int) -> int:
    """Return the player's lead in a finished game. The empty squares go to the winner, as in tournaments."""
    ours, theirs = popcount(player), popcount(opponent)
    return 64 - 2 * theirs if ours > theirs else 2 * ours - 64 if ours < theirs else 0
