"""What the critic's looks share: the cells that each lists, and the maps that one leaves for the next.

A side's hold on a point is its chance of owning it in the end, from 0 to SURE.
"""

from ctypes import Structure, c_uint16
from typing import Annotated

from engine.go.rules.board import (
    BLACK,
    EDGE,
    EMPTY,
    FIRST_POINT,
    NOWHERE,
    POINTS,
    SIDES,
    STRIDE,
    WHITE,
    Board,
    PointNumbers,
    first_step,
    sides_of,
)
from engine.go.tactics.influence import around
from engine.kernels.bits import without_first
from engine.kernels.jit import kernel, struct

SURE = 255
OWN, ENEMY = 1, 2  # A stone, as the side to move sees it.
POINT_CELLS, CHAIN_CELLS = 5, 4


@struct
class Look(Structure):
    """The cells that a look adds to the odds of each point, and to those of each stone of a chain."""

    points: Annotated[list[list[int]], c_uint16 * POINTS * POINT_CELLS]
    chains: Annotated[list[list[int]], c_uint16 * POINTS * CHAIN_CELLS]


@struct
class Outlook(Structure):
    """One side's maps. Its hold and its room are 0 off the board."""

    stone: int  # OWN or ENEMY.
    hold: PointNumbers
    chain_hold: PointNumbers  # The mean over each of its chains, and 0 for the other side's.
    allows_eye: PointNumbers  # 1 where the corners of a point would not make an eye false.
    room: PointNumbers  # The most room for eyes that it can reach from a point.


@struct
class Scene(Structure):
    """A position, as the side to move sees it."""

    phase: int
    stone: PointNumbers  # EMPTY, OWN or ENEMY.
    on_board: PointNumbers  # 1 or 0.
    line: PointNumbers  # From 0 on the edge, up to LINES - 1.
    chain_count: int
    chains: PointNumbers
    contact_count: int
    contacts: Annotated[list[int], c_uint16 * (4 * POINTS)]  # Pairs of enemy chains that touch, some more than once.
    first_liberty: PointNumbers  # Of each chain, as a place in `liberties`. Each list ends at place 0.
    liberties: Annotated[list[int], c_uint16 * (4 * POINTS)]
    next_liberty: Annotated[list[int], c_uint16 * (4 * POINTS)]
    own: Outlook
    enemy: Outlook
    walls: PointNumbers  # The mover's hold on the chains that a random walk from a point meets.
    area: PointNumbers  # Its mean hold within about three points.
    region: PointNumbers  # The same, within about six.
    # Working space
    edges: PointNumbers
    least: PointNumbers
    passable: PointNumbers
    eyes: PointNumbers
    between: PointNumbers


@kernel
def set_scene(scene: Scene, board: Board) -> None:
    scene.own.stone, scene.enemy.stone = OWN, ENEMY
    swap = (BLACK ^ WHITE) * (board.to_move == WHITE)
    for point in range(FIRST_POINT, board.end):
        stone = board.stone[point]
        scene.on_board[point] = stone != EDGE
        scene.stone[point] = stone ^ swap if (stone != EMPTY) & (stone != EDGE) else EMPTY
    for point in range(FIRST_POINT, board.end):
        scene.edges[point] = len(SIDES) - around(scene.on_board, point)
    chains, contacts = 0, 0
    for point in range(FIRST_POINT, board.end):
        chain, stone = board.chain[point], scene.stone[point]
        scene.chains[chains] = point
        chains += chain == point
        for step in (1, STRIDE):
            scene.contacts[2 * contacts], scene.contacts[2 * contacts + 1] = chain, board.chain[point + step]
            contacts += stone + scene.stone[point + step] == OWN + ENEMY
    scene.chain_count, scene.contact_count = chains, contacts
    _list_liberties(scene, board)


@kernel
def _list_liberties(scene: Scene, board: Board) -> None:
    """The analysis keeps only a few of a chain's liberties, and which ones depends on the order of the moves."""
    for number in range(scene.chain_count):
        scene.first_liberty[scene.chains[number]] = 0
    place, scene.liberties[0] = 1, NOWHERE
    for slot in range(board.empty_count):
        point = board.empties[slot]
        stones = sides_of(board, point, BLACK) | sides_of(board, point, WHITE)
        while stones:
            chain, stones = board.chain[point + first_step(stones)], without_first(stones)
            if scene.liberties[scene.first_liberty[chain]] != point:
                scene.liberties[place], scene.next_liberty[place] = point, scene.first_liberty[chain]
                scene.first_liberty[chain], place = place, place + 1


@kernel
def find_least_beside(scene: Scene, ranks: PointNumbers) -> None:
    """Set `least` for each chain to the lowest rank of an enemy chain that touches it, or to 65,535."""
    for number in range(scene.chain_count):
        scene.least[scene.chains[number]] = 0xFFFF
    for number in range(scene.contact_count):
        one, other = scene.contacts[2 * number], scene.contacts[2 * number + 1]
        scene.least[one], scene.least[other] = min(scene.least[one], ranks[other]), min(scene.least[other], ranks[one])


@kernel
def size_class(stones: int) -> int:
    return (stones > 1) + (stones > 2) + (stones > 4) + (stones > 7) + (stones > 12)
