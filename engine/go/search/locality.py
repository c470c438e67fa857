"""Who leads around each point at a playout's end. Unlike the whole result, that owes little to luck elsewhere."""

from ctypes import Structure, c_int16
from typing import Annotated

from engine.go.rules.board import EDGE, FIRST_POINT, POINTS, STRIDE, Board, PointBytes
from engine.kernels.jit import kernel, struct

WHOLE = 1024  # The lead where Black owns all the ground near by.

Leads = Annotated[list[int], c_int16 * POINTS]


@struct
class Locality(Structure):
    leads: Leads  # Black's.
    between: Leads


@kernel
def find_local_leads(locality: Locality, owner: PointBytes, board: Board) -> None:
    """Average the owners over about three points each way."""
    for point in range(FIRST_POINT, board.end):
        locality.leads[point] = owner[point] * WHOLE
    for _ in range(3):
        _blur(locality.between, locality.leads, board)
        _blur(locality.leads, locality.between, board)


@kernel
def _blur(after: Leads, before: Leads, board: Board) -> None:
    for point in range(FIRST_POINT, board.end):
        ring = _row_of_three(before, point - STRIDE) + _row_of_three(before, point + STRIDE)
        ring += before[point - 1] + before[point + 1]
        after[point] = (ring >> 3) * (board.stone[point] != EDGE)


@kernel
def _row_of_three(leads: Leads, middle: int) -> int:
    return leads[middle - 1] + leads[middle] + leads[middle + 1]
