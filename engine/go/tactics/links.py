"""The jumps over empty points that link each point to a colour's stones, counted for the whole board at once."""

from ctypes import Structure, c_int8
from typing import Annotated

from engine.go.rules.board import EMPTY, FIRST_POINT, POINTS, SIDES, STRIDE, Board, PointBytes
from engine.kernels.jit import kernel, struct

_MARGIN = 2 * STRIDE  # The longest jump from the first line goes this far past the edge.


@struct
class Links(Structure):
    jumps: PointBytes
    long_jumps: PointBytes
    knights: PointBytes
    stones: Annotated[list[int], c_int8 * (POINTS + 2 * _MARGIN)]  # Working space.


@kernel
def count_links(links: Links, board: Board, colour: int) -> None:
    wanted = colour & 3  # The mask lets the compiler compare bytes.
    for point in range(POINTS):
        links.stones[_MARGIN + point] = board.stone[point]
    for point in range(FIRST_POINT, board.end):
        stones, spot = links.stones, _MARGIN + point
        jumps = long_jumps = knights = 0
        for step in SIDES:
            is_open, across = stones[spot + step] == EMPTY, STRIDE + 1 - abs(step)
            jumps += is_open & (stones[spot + 2 * step] == wanted)
            long_jumps += is_open & (stones[spot + 2 * step] == EMPTY) & (stones[spot + 3 * step] == wanted)
            for turn in (-across, across):
                knights += is_open & (stones[spot + step + turn] == EMPTY) & (stones[spot + 2 * step + turn] == wanted)
        links.jumps[point], links.long_jumps[point], links.knights[point] = jumps, long_jumps, knights
