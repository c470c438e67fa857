"""Features of a move's place: line and phase, shape, eyes, influence, territory and weak groups."""

from engine.go.board import CORNERS, EDGE, EMPTY, NOWHERE, RING, SIDES, STRIDE, Board, is_enclosed, sides_holding
from engine.go.genes import (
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
from engine.go.groups import CRAMPED, SAFE, SAFETY_LEVELS, UNSETTLED
from engine.go.influence import FAR, FULL
from engine.go.life import ENCLOSED
from engine.go.patterns import pattern_at
from engine.go.rules import spare_corners
from engine.go.survey import Side, Survey
from engine.go.tally import Tally, note
from engine.kernels.jit import inlined

_OWN, _ENEMY = 0, 1


@inlined
def note_strategy(tally: Tally, survey: Survey, board: Board, point: int) -> None:
    note(tally, PATTERN + pattern_at(board, point), 1)
    _note_line(tally, survey, board, point)
    _note_influence(tally, survey, point)
    _note_ground(tally, survey, point)
    for relation in (_OWN, _ENEMY):
        side = survey.own if relation == _OWN else survey.enemy
        if side.nearness[point] >= FAR - 3:
            _note_jumps(tally, board, point, side.colour, relation)
            _note_weakness(tally, survey, side, point, relation)
        if side.nearness[point] >= FAR - 2:
            _note_groups(tally, survey, point, side.colour, relation)
            _note_eyes(tally, survey, board, point, side.colour, relation)


@inlined
def _note_line(tally: Tally, survey: Survey, board: Board, point: int) -> None:
    row, column = divmod(point, STRIDE)
    down, across = min(row, board.size + 1 - row), min(column, board.size + 1 - column)
    note(tally, LINE + survey.phase * 5 + min(min(down, across), 5) - 1, 1)
    if 3 <= down <= 4 and 3 <= across <= 4 and survey.own.nearness[point] + survey.enemy.nearness[point] == 0:
        note(tally, CORNER + down + across - 6, 1)


@inlined
def _strength(influence: int) -> int:
    percent = influence * 100 // FULL
    return (percent >= 2) + (percent >= 16) + (percent >= 40) + (percent >= 75)


@inlined
def _note_influence(tally: Tally, survey: Survey, point: int) -> None:
    own, enemy = survey.own, survey.enemy
    note(tally, INFLUENCE + _strength(own.influence[point]) * 5 + _strength(enemy.influence[point]), 1)
    note(tally, DISTANCE + own.nearness[point] * FAR + enemy.nearness[point], 1)


@inlined
def _note_ground(tally: Tally, survey: Survey, point: int) -> None:
    first = GROUND + survey.phase * 3
    note(tally, first, survey.open_ground[point] * 4 // FULL)
    note(tally, first + 1 + _OWN, survey.own.territory[point] * 4 // FULL)
    note(tally, first + 1 + _ENEMY, survey.enemy.territory[point] * 4 // FULL)
    if survey.own.life.status[point] == ENCLOSED:
        note(tally, FILLS_TERRITORY, 1)
    owner = survey.groups.owner[point]
    if owner != EMPTY:
        relation = _OWN if owner == survey.own.colour else _ENEMY
        note(tally, INSIDE + relation * SAFETY_LEVELS + survey.groups.safety[point], 1)


@inlined
def _note_jumps(tally: Tally, board: Board, point: int, colour: int, relation: int) -> None:
    """Count the stones that a jump over empty points links to `point`."""
    jumps = long_jumps = knights = 0
    for step in SIDES:
        if board.stone[point + step] != EMPTY:
            continue
        jumps += board.stone[point + 2 * step] == colour
        if board.stone[point + 2 * step] == EMPTY:
            long_jumps += board.stone[point + 3 * step] == colour
        across = STRIDE + 1 - abs(step)
        for turn in (-across, across):
            knights += (board.stone[point + step + turn] == EMPTY) & (board.stone[point + 2 * step + turn] == colour)
    note(tally, JUMP + relation, jumps)
    note(tally, LONG_JUMP + relation, long_jumps)
    note(tally, KNIGHT + relation, knights)


@inlined
def _note_weakness(tally: Tally, survey: Survey, side: Side, point: int, relation: int) -> None:
    weakness = side.weakness[point]
    note(tally, NEAR_WEAK + relation, weakness * 16 // FULL)
    note(tally, ROOM + relation, min(weakness, FULL // 4) * survey.open_ground[point] * 16 // (FULL * FULL))


@inlined
def _note_groups(tally: Tally, survey: Survey, point: int, colour: int, relation: int) -> None:
    groups = survey.groups
    weakest, lowest, highest = SAFE, 1 << 15, NOWHERE
    for step in RING:
        touches = (survey.standing[point + step] == colour) & (groups.owner[point + step] == colour)
        weakest = min(weakest, groups.safety[point + step] if touches else SAFE)
        lowest = min(lowest, groups.group[point + step] if touches else lowest)
        highest = max(highest, groups.group[point + step] if touches else highest)
    if highest != NOWHERE:
        note(tally, BESIDE + relation * SAFETY_LEVELS + weakest, 1)
        if lowest != highest:
            note(tally, (CONNECT_GROUPS if relation == _OWN else CUT_GROUPS) + weakest, 1)


@inlined
def _note_eyes(tally: Tally, survey: Survey, board: Board, point: int, colour: int, relation: int) -> None:
    """Note the eyes of `colour` whose fate hangs on who takes `point`."""
    groups, family = survey.groups, EYE_MAKES if relation == _OWN else EYE_SPOILS
    room_around = 0
    for step in SIDES:
        eye = point + step
        if (board.stone[eye] == EMPTY) & (groups.owner[eye] == colour):
            room_around += groups.room[eye] > 0
            walled = sides_holding(board, eye, colour) + sides_holding(board, eye, EDGE) == 3
            if walled and spare_corners(board, eye, colour) >= 0:
                note(tally, family + groups.safety[eye], 1)
    for step in CORNERS:
        eye = point + step
        if (board.stone[eye] == EMPTY) & is_enclosed(board, eye, colour) and spare_corners(board, eye, colour) == 0:
            note(tally, family + groups.safety[eye], 1)
    if groups.owner[point] == colour and CRAMPED <= groups.safety[point] <= UNSETTLED:
        note(tally, VITAL_POINT + relation, max(room_around - 1, 0))
