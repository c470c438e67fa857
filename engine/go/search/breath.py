"""Counting the liberties of a chain that has few, with hardly a branch, as playouts need it."""

from ctypes import Structure, c_int16, c_int64
from typing import Annotated

from engine.go.board import EMPTY, POINTS, SIDES, Board, liberty_contacts, sides_holding
from engine.kernels.jit import kernel, struct

PLENTY = 4  # Liberties. Such a chain is in no fight yet.


@struct
class Breath(Structure):
    """A few distinct empty points."""

    count: int
    points: Annotated[list[int], c_int16 * 12]
    round: int
    counted: Annotated[list[int], c_int64 * POINTS]  # The last round that met each point.


@kernel
def begin_count(breath: Breath) -> None:
    breath.count = 0
    breath.round += 1


@kernel
def count_sides(breath: Breath, board: Board, point: int) -> None:
    """Add the empty sides of a point."""
    count, this_round = breath.count, breath.round
    for step in SIDES:
        breath.points[count] = point + step
        count += (board.stone[point + step] == EMPTY) & (breath.counted[point + step] != this_round)
        breath.counted[point + step] = this_round
    breath.count = count


@kernel
def count_liberties(breath: Breath, board: Board, chain: int) -> int:
    """The count is exact if it is less than PLENTY."""
    begin_count(breath)
    stone = chain
    while True:
        count_sides(breath, board, stone)
        stone = board.next_stone[stone]
        if (stone == chain) | (breath.count >= PLENTY):
            return breath.count


@kernel
def liberties_after(board: Board, chain: int, point: int) -> int:
    """Estimate the liberties that a stone on `point` brings to a chain: its own, and those of the chains it joins."""
    lent = 0
    for step in SIDES:
        other = board.chain[point + step]
        joins = (board.stone[point + step] == board.stone[chain]) & (other != chain)
        lent = max(lent, joins * (liberty_contacts(board, other) - 1))
    return sides_holding(board, point, EMPTY) + lent
