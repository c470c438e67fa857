"""Unconditional life, by Benson's algorithm: what one colour keeps even if it passes for ever.

A colour's regions are the connected areas that its stones leave. A region is vital to a chain if each
of its empty points is a liberty of that chain. Chains with two vital regions among them are alive.
"""

from ctypes import Structure, c_int16
from typing import Annotated

from engine.go.rules.board import (
    EDGE,
    EMPTY,
    FIRST_POINT,
    POINTS,
    SIDE_BITS,
    SIDES,
    STRIDE,
    Board,
    PointBytes,
    PointNumbers,
    matching,
    opponent,
)
from engine.kernels.jit import kernel, struct

# What a point is to the colour.
OPEN = 0
ENCLOSED = 1  # In a region without enemy stones, of half the board at most. A larger one is nobody's territory yet.
SECURE = 2  # An alive stone, or in a vital region of one, with nothing there left to capture.
SECURE_WITH_PRISONERS = 3  # In such a region, where dead enemy stones still stand.

_SEEN, _RULED_OUT = 1, 2


@struct
class Region(Structure):
    start: int  # Its points are `Life.points[start:stop]`.
    stop: int
    has_enemies: bool
    vital_count: int
    vital_to: Annotated[list[int], c_int16 * 4]


@struct
class Life(Structure):
    status: PointBytes
    seen: PointBytes
    spare: PointBytes
    vital_regions: PointNumbers  # For each chain.
    points: PointNumbers
    region_count: int
    regions: Annotated[list[Region], Region * (POINTS // 2)]


@kernel
def analyse_life(life: Life, board: Board, colour: int) -> None:
    """Set the status of every point."""
    _find_vital_regions(life, board, colour)
    while _drop_unsound_regions(life, board, colour):
        pass
    if life.region_count == 0:
        return
    for number in range(life.region_count):
        region = life.regions[number]
        _mark(life, region, SECURE_WITH_PRISONERS if region.has_enemies else SECURE)
    for point in range(FIRST_POINT, board.end):
        if life.vital_regions[board.chain[point]] >= 2:
            life.status[point] = SECURE


@kernel
def _find_vital_regions(life: Life, board: Board, colour: int) -> None:
    for point in range(board.end + FIRST_POINT):
        life.status[point] = OPEN
        life.vital_regions[point] = 0
        life.seen[point] = _SEEN * ((board.stone[point] == colour) | (board.stone[point] == EDGE))
    _rule_out_open_ground(life, board, colour)
    life.region_count = used = 0
    for point in range(FIRST_POINT, board.end):
        if life.seen[point] | board.stone[point]:
            continue
        region = life.regions[life.region_count]
        region.start = used
        if not _flood_region(life, region, board, point):
            continue
        used = region.stop
        if not region.has_enemies and 2 * (region.stop - region.start) <= board.size * board.size:
            _mark(life, region, ENCLOSED)
        _find_vital_chains(life, region, board, colour)
        for place in range(region.vital_count):
            life.vital_regions[region.vital_to[place]] += 1
        life.region_count += region.vital_count > 0


@kernel
def _rule_out_open_ground(life: Life, board: Board, colour: int) -> None:
    """Rule out most of the board at little cost, so that the flood fills have less to do.

    An empty point beside an enemy stone, and beside none of ours, makes its region neither enclosed nor vital.
    """
    seen, end = life.seen, board.end
    for point in range(FIRST_POINT, end):
        shape = board.shape[point]
        beside_theirs = matching(shape, opponent(colour)) & SIDE_BITS != 0
        beside_ours = matching(shape, colour) & SIDE_BITS != 0
        seen[point] |= _RULED_OUT * ((board.stone[point] == EMPTY) & beside_theirs & (not beside_ours))
    for _ in range(4):
        _spread_ruled_out(life.spare, seen, end)
        _spread_ruled_out(seen, life.spare, end)


@kernel
def _spread_ruled_out(after: PointBytes, before: PointBytes, end: int) -> None:
    for point in range(FIRST_POINT, end):
        around = before[point - STRIDE] | before[point - 1] | before[point + 1] | before[point + STRIDE]
        after[point] = before[point] if before[point] else around & _RULED_OUT


@kernel
def _flood_region(life: Life, region: Region, board: Board, start: int) -> bool:
    """Collect a region's points. Return False if it runs into ground that is ruled out."""
    life.points[region.start], life.seen[start] = start, _SEEN
    done, stop, stones, met = region.start, region.start + 1, EMPTY, 0
    while done < stop:
        point = life.points[done]
        stones |= board.stone[point]
        for step in SIDES:
            seen = life.seen[point + step]
            life.points[stop], life.seen[point + step] = point + step, seen | _SEEN
            stop += seen == 0
            met |= seen
        done += 1
    region.stop, region.has_enemies = stop, stones != EMPTY
    return not met & _RULED_OUT


@kernel
def _find_vital_chains(life: Life, region: Region, board: Board, colour: int) -> None:
    """Only the chains beside the region's first point, an empty one, can be beside all its empty points."""
    region.vital_count = 0
    for step in SIDES:
        stone = life.points[region.start] + step
        if board.stone[stone] == colour and _is_newly_vital(life, region, board, board.chain[stone]):
            region.vital_to[region.vital_count] = board.chain[stone]
            region.vital_count += 1


@kernel
def _is_newly_vital(life: Life, region: Region, board: Board, chain: int) -> bool:
    for place in range(region.vital_count):
        if region.vital_to[place] == chain:
            return False
    for place in range(region.start + 1, region.stop):
        point, touches = life.points[place], False
        for step in SIDES:
            touches |= board.chain[point + step] == chain
        if board.stone[point] == EMPTY and not touches:
            return False
    return True


@kernel
def _drop_unsound_regions(life: Life, board: Board, colour: int) -> bool:
    """Forget each region beside a chain that lacks two vital regions. Return whether there was one."""
    before = life.region_count
    for number in range(before - 1, -1, -1):
        region = life.regions[number]
        if _touches_mortal_chain(life, region, board, colour):
            for place in range(region.vital_count):
                life.vital_regions[region.vital_to[place]] -= 1
            life.region_count -= 1
            life.regions[number] = life.regions[life.region_count]
    return life.region_count < before


@kernel
def _touches_mortal_chain(life: Life, region: Region, board: Board, colour: int) -> bool:
    for place in range(region.start, region.stop):
        for step in SIDES:
            stone = life.points[place] + step
            if (board.stone[stone] == colour) & (life.vital_regions[board.chain[stone]] < 2):
                return True
    return False


@kernel
def _mark(life: Life, region: Region, status: int) -> None:
    for place in range(region.start, region.stop):
        life.status[life.points[place]] = status
