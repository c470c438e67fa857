"""Counting the liberties of a chain that has few, with hardly a branch, as playouts need it."""

from ctypes import Structure, c_int16, c_int64
from typing import Annotated

from engine.go.rules.board import EMPTY, POINTS, SIDES, Board, pseudo_liberties, sides_holding
from engine.kernels.jit import kernel, struct

PLENTY = 4  # A chain with so many liberties is in no fight yet.


@struct
class LibertySet(Structure):
    """A few distinct empty points."""

    count: int
    points: Annotated[list[int], c_int16 * 12]
    round: int
    counted: Annotated[list[int], c_int64 * POINTS]  # The last round that met each point.


@kernel
def begin_count(liberties: LibertySet) -> None:
    liberties.count = 0
    liberties.round += 1


@kernel
def count_sides(liberties: LibertySet, board: Board, point: int, colour: int) -> None:
    """Add the sides of a point that are empty or hold `colour`."""
    count, this_round = liberties.count, liberties.round
    for step in SIDES:
        liberties.points[count] = point + step
        is_wanted = (board.stone[point + step] == EMPTY) | (board.stone[point + step] == colour)
        count += is_wanted & (liberties.counted[point + step] != this_round)
        liberties.counted[point + step] = this_round
    liberties.count = count


@kernel
def holds(liberties: LibertySet, point: int) -> bool:
    """Is an empty point among them?"""
    return liberties.counted[point] == liberties.round


@kernel
def count_liberties(liberties: LibertySet, board: Board, chain: int, plenty: int = PLENTY) -> int:
    """The count is exact if it is less than `plenty`, which is 8 at most."""
    begin_count(liberties)
    stone = chain
    while True:
        count_sides(liberties, board, stone, EMPTY)
        stone = board.next_stone[stone]
        if (stone == chain) | (liberties.count >= plenty):
            return liberties.count


@kernel
def liberties_after(board: Board, chain: int, point: int) -> int:
    """Estimate the liberties that a stone on `point` brings to a chain: its own, and those of the chains it joins."""
    lent = 0
    for step in SIDES:
        other = board.chain[point + step]
        joins = (board.stone[point + step] == board.stone[chain]) & (other != chain)
        lent = max(lent, joins * (pseudo_liberties(board, other) - 1))
    return sides_holding(board, point, EMPTY) + lent
