"""Fields over the board: values that spread from some points through the open ones, and stop at stones."""

from ctypes import Structure

from engine.go.board import EDGE, FIRST_POINT, STRIDE, Board, PointNumbers, sides_holding
from engine.kernels.jit import kernel, struct

FULL = 1024  # A field's value at a source.
FAR = 5  # Distances stop here.


@struct
class Medium(Structure):
    """What fields spread through."""

    is_open: PointNumbers  # 1 or 0.
    walls: PointNumbers  # A point's sides that are off the board.
    source: PointNumbers  # Set before each `spread`.
    between: PointNumbers


@kernel
def find_walls(medium: Medium, board: Board) -> None:
    for point in range(FIRST_POINT, board.end):
        medium.walls[point] = sides_holding(board, point, EDGE)


@kernel
def spread(field: PointNumbers, medium: Medium, end: int, double_steps: int) -> None:
    """Set `field` to the source that a random walk from each point collects before a stone stops it."""
    for point in range(FIRST_POINT, end):
        field[point] = medium.source[point]
    for _ in range(double_steps):
        _spread_once(medium.between, field, medium, end)
        _spread_once(field, medium.between, medium, end)


@kernel
def _spread_once(after: PointNumbers, before: PointNumbers, medium: Medium, end: int) -> None:
    for point in range(FIRST_POINT, end):
        around = before[point - STRIDE] + before[point - 1] + before[point + 1] + before[point + STRIDE]
        around += medium.walls[point] * before[point]  # A walk bounces off the edge.
        # The mask changes nothing, but lets the compiler work on sixteen points at once.
        after[point] = medium.source[point] + medium.is_open[point] * ((around & 0xFFFF) >> 2)


@kernel
def measure_nearness(nearness: PointNumbers, medium: Medium, end: int) -> None:
    """Set `nearness` to FAR less the steps through open points to a source, and at least 0."""
    for point in range(FIRST_POINT, end):
        nearness[point] = FAR if medium.source[point] else 0
    for _ in range((FAR - 1) // 2):
        _approach_once(medium.between, nearness, medium, end)
        _approach_once(nearness, medium.between, medium, end)


@kernel
def _approach_once(after: PointNumbers, before: PointNumbers, medium: Medium, end: int) -> None:
    for point in range(FIRST_POINT, end):
        best = max(max(before[point - STRIDE], before[point - 1]), max(before[point + 1], before[point + STRIDE]))
        after[point] = max(before[point], best - 1 if medium.is_open[point] else 0)
