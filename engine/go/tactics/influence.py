"""Influence maps, by diffusion: values spread from some points through the open ones, and stop at stones."""

from ctypes import Structure

from engine.go.rules.board import EDGE, FIRST_POINT, STRIDE, Board, PointNumbers, sides_holding
from engine.kernels.jit import kernel, struct

FULL = 1024  # A field's value at a source.
FAR = 5  # Distances stop here.


@struct
class Diffusion(Structure):
    """Where a map spreads from, and what it spreads through."""

    is_open: PointNumbers  # 1 or 0.
    walls: PointNumbers  # A point's sides that are off the board.
    source: PointNumbers  # Set before each `spread`.
    between: PointNumbers


@kernel
def around(field: PointNumbers, point: int) -> int:
    return field[point - STRIDE] + field[point - 1] + field[point + 1] + field[point + STRIDE]


@kernel
def most_around(field: PointNumbers, point: int) -> int:
    return max(max(field[point - STRIDE], field[point - 1]), max(field[point + 1], field[point + STRIDE]))


@kernel
def find_walls(diffusion: Diffusion, board: Board) -> None:
    for point in range(FIRST_POINT, board.end):
        diffusion.walls[point] = sides_holding(board, point, EDGE)


@kernel
def spread(field: PointNumbers, diffusion: Diffusion, end: int, double_steps: int) -> None:
    """Set `field` to the source that a random walk from each point collects before a stone stops it."""
    for point in range(FIRST_POINT, end):
        field[point] = diffusion.source[point]
    for _ in range(double_steps):
        _spread_once(diffusion.between, field, diffusion, end)
        _spread_once(field, diffusion.between, diffusion, end)


@kernel
def _spread_once(after: PointNumbers, before: PointNumbers, diffusion: Diffusion, end: int) -> None:
    for point in range(FIRST_POINT, end):
        total = around(before, point) + diffusion.walls[point] * before[point]  # A walk bounces off the edge.
        # The mask changes nothing, but lets the compiler work on sixteen points at once.
        after[point] = diffusion.source[point] + diffusion.is_open[point] * ((total & 0xFFFF) >> 2)


@kernel
def measure_nearness(nearness: PointNumbers, diffusion: Diffusion, end: int) -> None:
    """Set `nearness` to FAR less the steps through open points to a source, and at least 0."""
    for point in range(FIRST_POINT, end):
        nearness[point] = FAR if diffusion.source[point] else 0
    for _ in range((FAR - 1) // 2):
        _approach_once(diffusion.between, nearness, diffusion, end)
        _approach_once(nearness, diffusion.between, diffusion, end)


@kernel
def _approach_once(after: PointNumbers, before: PointNumbers, diffusion: Diffusion, end: int) -> None:
    for point in range(FIRST_POINT, end):
        best = most_around(before, point)
        after[point] = max(before[point], best - 1 if diffusion.is_open[point] else 0)
