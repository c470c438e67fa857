"""Everything that the static player works out about a position before it looks at any move."""

from ctypes import Structure

from engine.go.rules.board import EMPTY, FIRST_POINT, Board, PointNumbers, opponent
from engine.go.rules.moves import Flood, spare_corners
from engine.go.tactics.chains import Chains, analyse_chains
from engine.go.tactics.groups import UNSETTLED, Groups, find_groups
from engine.go.tactics.influence import FULL, Diffusion, find_walls, measure_nearness, spread
from engine.go.tactics.ladders import Ladder
from engine.go.tactics.life import SECURE, Life, analyse_life
from engine.go.tactics.links import Links, count_links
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
    links: Links
    influence: PointNumbers
    nearness: PointNumbers  # Of its nearest stone.
    territory: PointNumbers  # How much of the ground around a point it controls.
    weakness: PointNumbers  # The influence of its weak groups.


@struct
class Analysis(Structure):
    """The results, and working space for finding them. One analysis serves one board size."""

    phase: int
    own: Side
    enemy: Side
    open_ground: PointNumbers  # How much of the ground around a point nobody controls.
    chains: Chains
    groups: Groups
    live_stones: PointNumbers  # The board's stones, less the doomed ones.
    diffusion: Diffusion
    ladder: Ladder
    flood: Flood


@kernel
def analyse_stones(analysis: Analysis, board: Board) -> None:
    """Find the chains' liberties and ladders, and each side's life and influence. The critic needs no more."""
    points = board.size * board.size
    stones = points - board.empty_count
    analysis.phase = OPENING + (stones * 100 >= points * 15) + (stones * 100 >= points * 45)
    analysis.own.colour, analysis.enemy.colour = board.to_move, opponent(board.to_move)
    analyse_chains(analysis.chains, board, analysis.ladder)
    _lift_doomed_stones(analysis, board)
    for side in (analysis.own, analysis.enemy):
        analyse_life(side.life, board, side.colour)
        _spread_influence(analysis, side, board.end)


@kernel
def analyse_position(analysis: Analysis, board: Board) -> None:
    analyse_stones(analysis, board)
    for point in range(FIRST_POINT, board.end):
        analysis.groups.owner[point] = analysis.groups.room[point] = 0
    _mark_control(analysis, board, analysis.own, analysis.enemy)
    _mark_control(analysis, board, analysis.enemy, analysis.own)
    find_groups(analysis.groups, board.end)
    _spread_ground(analysis.open_ground, analysis, EMPTY, board.end)
    for side in (analysis.own, analysis.enemy):
        count_links(side.links, board, side.colour)
        _spread_ground(side.territory, analysis, side.colour, board.end)
        _spread_weakness(analysis, side, board.end)


@kernel
def estimated_lead(analysis: Analysis, board: Board) -> int:
    """Return the points that the side to move controls, less those that its enemy does."""
    lead = 0
    for point in range(FIRST_POINT, board.end):
        owner = analysis.groups.owner[point]
        lead += (owner == analysis.own.colour) - (owner == analysis.enemy.colour)
    return lead


@kernel
def _lift_doomed_stones(analysis: Analysis, board: Board) -> None:
    find_walls(analysis.diffusion, board)
    for point in range(FIRST_POINT, board.end):
        analysis.live_stones[point] = EMPTY if analysis.chains[board.chain[point]].doomed else board.stone[point]
        analysis.diffusion.is_open[point] = analysis.live_stones[point] == EMPTY


@kernel
def _spread_influence(analysis: Analysis, side: Side, end: int) -> None:
    colour = side.colour
    for point in range(FIRST_POINT, end):
        analysis.diffusion.source[point] = FULL * (analysis.live_stones[point] == colour)
    spread(side.influence, analysis.diffusion, end, 4)
    measure_nearness(side.nearness, analysis.diffusion, end)


@kernel
def _mark_control(analysis: Analysis, board: Board, side: Side, other: Side) -> None:
    """Enter the points that `side` controls, and the room for eyes that each gives."""
    colour, groups = side.colour, analysis.groups
    for point in range(FIRST_POINT, board.end):
        secure = side.life.status[point] >= SECURE
        leads = side.influence[point] - other.influence[point] >= _CONTROL
        owned = secure | (leads & (other.life.status[point] < SECURE))
        roomy = (analysis.live_stones[point] == EMPTY) & (other.influence[point] < _UNCHALLENGED)
        groups.owner[point] += owned * colour
        groups.room[point] += owned * (_ENOUGH_ROOM if secure else roomy)
    for slot in range(board.empty_count):
        point = board.empties[slot]
        is_false = (groups.room[point] == 1) & (spare_corners(board, point, colour) < 0)
        groups.room[point] -= is_false & (groups.owner[point] == colour)


@kernel
def _spread_ground(field: PointNumbers, analysis: Analysis, owner: int, end: int) -> None:
    for point in range(FIRST_POINT, end):
        analysis.diffusion.source[point] = (
            FULL * analysis.diffusion.is_open[point] * (analysis.groups.owner[point] == owner)
        )
    spread(field, analysis.diffusion, end, 3)


@kernel
def _spread_weakness(analysis: Analysis, side: Side, end: int) -> None:
    colour = side.colour
    for point in range(FIRST_POINT, end):
        is_weak = (analysis.live_stones[point] == colour) & (analysis.groups.safety[point] <= UNSETTLED)
        analysis.diffusion.source[point] = FULL * is_weak
    spread(side.weakness, analysis.diffusion, end, 2)
