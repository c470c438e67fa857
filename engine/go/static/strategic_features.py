"""Features of a move's place: line and phase, shape, eyes, influence, territory and weak groups."""

from engine.go.genes.static import (
    BESIDE,
    CONNECT_GROUPS,
    CORNER,
    CUT_GROUPS,
    DISTANCE,
    EYE_MAKES,
    EYE_SPOILS,
    FILLS_TERRITORY,
    GROUND,
    INFLUENCE,
    INSIDE,
    JUMP,
    KNIGHT,
    LINE,
    LONG_JUMP,
    NEAR_WEAK,
    PATTERN,
    ROOM,
    VITAL_POINT,
)
from engine.go.rules.board import CORNERS, EMPTY, NOWHERE, RING, SIDE_BITS, SIDES, STRIDE, Board, is_enclosed
from engine.go.rules.moves import spare_corners
from engine.go.static.score import Score, add_feature
from engine.go.tactics.analysis import Analysis, Side
from engine.go.tactics.groups import CRAMPED, SAFE, SAFETY_LEVELS, UNSETTLED
from engine.go.tactics.influence import FAR, FULL
from engine.go.tactics.life import ENCLOSED
from engine.go.tactics.patterns import pattern_at
from engine.kernels.bits import popcount
from engine.kernels.jit import inlined

_OWN, _ENEMY = 0, 1


@inlined
def add_strategic_features(score: Score, analysis: Analysis, board: Board, point: int) -> None:
    add_feature(score, PATTERN + pattern_at(board, point), 1)
    _add_line(score, analysis, board, point)
    _add_influence(score, analysis, point)
    _add_ground(score, analysis, point)
    for relation in (_OWN, _ENEMY):
        side = analysis.own if relation == _OWN else analysis.enemy
        if side.nearness[point] >= FAR - 3:
            _add_jumps(score, side, point, relation)
            _add_weakness(score, analysis, side, point, relation)
        if side.nearness[point] >= FAR - 2:
            _add_groups(score, analysis, point, side.colour, relation)
            _add_eyes(score, analysis, board, point, side.colour, relation)


@inlined
def _add_line(score: Score, analysis: Analysis, board: Board, point: int) -> None:
    row, column = divmod(point, STRIDE)
    down, across = min(row, board.size + 1 - row), min(column, board.size + 1 - column)
    add_feature(score, LINE + analysis.phase * 5 + min(min(down, across), 5) - 1, 1)
    if 3 <= down <= 4 and 3 <= across <= 4 and analysis.own.nearness[point] + analysis.enemy.nearness[point] == 0:
        add_feature(score, CORNER + down + across - 6, 1)


@inlined
def _strength(influence: int) -> int:
    percent = influence * 100 // FULL
    return (percent >= 2) + (percent >= 16) + (percent >= 40) + (percent >= 75)


@inlined
def _add_influence(score: Score, analysis: Analysis, point: int) -> None:
    own, enemy = analysis.own, analysis.enemy
    add_feature(score, INFLUENCE + _strength(own.influence[point]) * 5 + _strength(enemy.influence[point]), 1)
    add_feature(score, DISTANCE + own.nearness[point] * FAR + enemy.nearness[point], 1)


@inlined
def _add_ground(score: Score, analysis: Analysis, point: int) -> None:
    first = GROUND + analysis.phase * 3
    add_feature(score, first, analysis.open_ground[point] * 4 // FULL)
    add_feature(score, first + 1 + _OWN, analysis.own.territory[point] * 4 // FULL)
    add_feature(score, first + 1 + _ENEMY, analysis.enemy.territory[point] * 4 // FULL)
    if analysis.own.life.status[point] == ENCLOSED:
        add_feature(score, FILLS_TERRITORY, 1)
    owner = analysis.groups.owner[point]
    if owner != EMPTY:
        relation = _OWN if owner == analysis.own.colour else _ENEMY
        add_feature(score, INSIDE + relation * SAFETY_LEVELS + analysis.groups.safety[point], 1)


@inlined
def _add_jumps(score: Score, side: Side, point: int, relation: int) -> None:
    add_feature(score, JUMP + relation, side.links.jumps[point])
    add_feature(score, LONG_JUMP + relation, side.links.long_jumps[point])
    add_feature(score, KNIGHT + relation, side.links.knights[point])


@inlined
def _add_weakness(score: Score, analysis: Analysis, side: Side, point: int, relation: int) -> None:
    weakness = side.weakness[point]
    add_feature(score, NEAR_WEAK + relation, weakness * 16 // FULL)
    add_feature(score, ROOM + relation, min(weakness, FULL // 4) * analysis.open_ground[point] * 16 // (FULL * FULL))


@inlined
def _add_groups(score: Score, analysis: Analysis, point: int, colour: int, relation: int) -> None:
    groups = analysis.groups
    weakest, lowest, highest = SAFE, 1 << 15, NOWHERE
    for step in RING:
        touches = (analysis.live_stones[point + step] == colour) & (groups.owner[point + step] == colour)
        weakest = min(weakest, groups.safety[point + step] if touches else SAFE)
        lowest = min(lowest, groups.group[point + step] if touches else lowest)
        highest = max(highest, groups.group[point + step] if touches else highest)
    if highest != NOWHERE:
        add_feature(score, BESIDE + relation * SAFETY_LEVELS + weakest, 1)
        if lowest != highest:
            add_feature(score, (CONNECT_GROUPS if relation == _OWN else CUT_GROUPS) + weakest, 1)


@inlined
def _add_eyes(score: Score, analysis: Analysis, board: Board, point: int, colour: int, relation: int) -> None:
    """Add the eyes of `colour` whose fate hangs on who takes `point`."""
    groups, family = analysis.groups, EYE_MAKES if relation == _OWN else EYE_SPOILS
    room_around = 0
    for step in SIDES:
        eye = point + step
        is_ours = (board.stone[eye] == EMPTY) & (groups.owner[eye] == colour)
        room_around += is_ours & (groups.room[eye] > 0)
        is_walled = popcount(board.shape[eye] & SIDE_BITS * colour) == 3  # The edge counts as a wall.
        if is_ours & is_walled and spare_corners(board, eye, colour) >= 0:
            add_feature(score, family + groups.safety[eye], 1)
    for step in CORNERS:
        eye = point + step
        if (board.stone[eye] == EMPTY) & is_enclosed(board, eye, colour) and spare_corners(board, eye, colour) == 0:
            add_feature(score, family + groups.safety[eye], 1)
    if groups.owner[point] == colour and CRAMPED <= groups.safety[point] <= UNSETTLED:
        add_feature(score, VITAL_POINT + relation, max(room_around - 1, 0))
