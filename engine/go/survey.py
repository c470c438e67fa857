"""Everything that the static player works out about a position before it looks at any move."""

from ctypes import Structure

from engine.go.board import EMPTY, FIRST_POINT, Board, PointNumbers, opponent
from engine.go.chains import Chains, survey_chains
from engine.go.groups import UNSETTLED, Groups, find_groups
from engine.go.influence import FULL, Medium, find_walls, measure_nearness, spread
from engine.go.ladders import Ladder
from engine.go.life import SECURE, Life, survey_life
from engine.go.rules import Flood, spare_corners
from engine.kernels.jit import kernel, struct

OPENING, MIDDLE_GAME, ENDGAME = range(3)

_CONTROL = FULL // 4  # The lead in influence that makes a point part of a group.
_UNCHALLENGED = FULL // 8  # With less enemy influence than this, a controlled point is room for eyes.
_ENOUGH_ROOM = 100


@struct
class Side(Structure):
    """What is known of one colour."""

    colour: int
    life: Life
    influence: PointNumbers
    nearness: PointNumbers  # Of its nearest stone.
    territory: PointNumbers  # How much of the ground around a point it controls.
    weakness: PointNumbers  # The influence of its weak groups.


@struct
class Survey(Structure):
    """The findings, and working space for making them. One survey serves one board size."""

    phase: int
    own: Side
    enemy: Side
    open_ground: PointNumbers  # How much of the ground around a point nobody controls.
    chains: Chains
    groups: Groups
    standing: PointNumbers  # The board's stones, less the doomed ones.
    medium: Medium
    ladder: Ladder
    flood: Flood


@kernel
def survey_position(survey: Survey, board: Board) -> None:
    points = board.size * board.size
    stones = points - board.empty_count
    survey.phase = OPENING + (stones * 100 >= points * 15) + (stones * 100 >= points * 45)
    survey.own.colour, survey.enemy.colour = board.to_move, opponent(board.to_move)
    survey_chains(survey.chains, board, survey.ladder)
    _lift_doomed_stones(survey, board)
    for side in (survey.own, survey.enemy):
        survey_life(side.life, board, side.colour)
        _spread_influence(survey, side, board.end)
    for point in range(FIRST_POINT, board.end):
        survey.groups.owner[point] = survey.groups.room[point] = 0
    _claim(survey, board, survey.own, survey.enemy)
    _claim(survey, board, survey.enemy, survey.own)
    find_groups(survey.groups, board.end)
    _spread_ground(survey.open_ground, survey, EMPTY, board.end)
    for side in (survey.own, survey.enemy):
        _spread_ground(side.territory, survey, side.colour, board.end)
        _spread_weakness(survey, side, board.end)


@kernel
def estimated_lead(survey: Survey, board: Board) -> int:
    """Return the points that the side to move controls, less those that its enemy does."""
    lead = 0
    for point in range(FIRST_POINT, board.end):
        owner = survey.groups.owner[point]
        lead += (owner == survey.own.colour) - (owner == survey.enemy.colour)
    return lead


@kernel
def _lift_doomed_stones(survey: Survey, board: Board) -> None:
    find_walls(survey.medium, board)
    for point in range(FIRST_POINT, board.end):
        survey.standing[point] = EMPTY if survey.chains[board.chain[point]].doomed else board.stone[point]
        survey.medium.is_open[point] = survey.standing[point] == EMPTY


@kernel
def _spread_influence(survey: Survey, side: Side, end: int) -> None:
    colour = side.colour
    for point in range(FIRST_POINT, end):
        survey.medium.source[point] = FULL * (survey.standing[point] == colour)
    spread(side.influence, survey.medium, end, 4)
    measure_nearness(side.nearness, survey.medium, end)


@kernel
def _claim(survey: Survey, board: Board, side: Side, other: Side) -> None:
    """Enter the points that `side` controls, and the room for eyes that each gives."""
    colour, groups = side.colour, survey.groups
    for point in range(FIRST_POINT, board.end):
        secure = side.life.status[point] >= SECURE
        leads = side.influence[point] - other.influence[point] >= _CONTROL
        owned = secure | (leads & (other.life.status[point] < SECURE))
        roomy = (survey.standing[point] == EMPTY) & (other.influence[point] < _UNCHALLENGED)
        groups.owner[point] += owned * colour
        groups.room[point] += owned * (_ENOUGH_ROOM if secure else roomy)
    for slot in range(board.empty_count):
        point = board.empties[slot]
        is_false = (groups.room[point] == 1) & (spare_corners(board, point, colour) < 0)
        groups.room[point] -= is_false & (groups.owner[point] == colour)


@kernel
def _spread_ground(field: PointNumbers, survey: Survey, owner: int, end: int) -> None:
    for point in range(FIRST_POINT, end):
        survey.medium.source[point] = FULL * survey.medium.is_open[point] * (survey.groups.owner[point] == owner)
    spread(field, survey.medium, end, 3)


@kernel
def _spread_weakness(survey: Survey, side: Side, end: int) -> None:
    colour = side.colour
    for point in range(FIRST_POINT, end):
        is_weak = (survey.standing[point] == colour) & (survey.groups.safety[point] <= UNSETTLED)
        survey.medium.source[point] = FULL * is_weak
    spread(side.weakness, survey.medium, end, 2)
