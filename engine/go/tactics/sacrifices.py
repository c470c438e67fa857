"""Which self-ataris can kill a group (nakade), and which only lose stones or a seki."""

from engine.go.rules.board import (
    EMPTY,
    SIDES,
    Board,
    are_adjacent,
    first_step,
    opponent,
    sides_holding,
    sides_of,
    touches_earlier,
)
from engine.go.rules.moves import LARGEST_NAKADE, is_eye, is_one_eye_shape
from engine.kernels.bits import without_first
from engine.kernels.jit import kernel

# What a self-atari gives up: 0 to 2 stand for one to three stones, and these for more, or for what can kill nothing.
# The SACRIFICE genes are in this order.
NAKADE_SHAPE, FUTILE = 3, 4

LARGEST_THROW_IN = 2  # Stones.


@kernel
def sacrifice_class(board: Board, point: int) -> int:
    """Classify a self-atari by the chain that it forms, without reading ahead.

    It is futile if the chain is no one-eye shape, is in a seki with one eye each, or is more than a throw-in and lies
    against an outer wall.
    """
    if not sides_of(board, point, board.to_move):
        return 0
    size = 1
    for side in range(4):
        size += _joined_size(board, point, side)
    if size > LARGEST_NAKADE:
        return FUTILE
    joints = busiest = sides_holding(board, point, board.to_move)
    for side in range(4):
        stone = point + SIDES[side]
        for _ in range(_joined_size(board, point, side)):
            if _is_beside_own_eye(board, stone) and _touches_enemy_with_eye(board, point):
                return FUTILE  # A seki with one eye each.
            if size > LARGEST_THROW_IN and _touches_outer_wall(board, stone, point):
                return FUTILE
            neighbours = sides_holding(board, stone, board.to_move) + are_adjacent(stone, point)
            joints, busiest = joints + neighbours, max(busiest, neighbours)
            stone = board.next_stone[stone]
    if size <= 3:
        return size - 1
    return NAKADE_SHAPE if is_one_eye_shape(size, joints, busiest) else FUTILE


@kernel
def _joined_size(board: Board, point: int, side: int) -> int:
    """Count the stones that a move at `point` joins on this side, and on no earlier one."""
    stone = point + SIDES[side]
    if board.stone[stone] != board.to_move or touches_earlier(board, point, side):
        return 0
    return board.chain_size[board.chain[stone]]


@kernel
def _touches_outer_wall(board: Board, stone: int, point: int) -> bool:
    """Is an enemy chain with an eye beside `stone`, but not beside `point`? A capture would link up with it.

    A chain without an eye may be just another part of the victim, joined to the rest at a false eye.
    """
    for step in SIDES:
        is_enemy = board.stone[stone + step] == opponent(board.to_move)
        if is_enemy and not is_beside(board, point, board.chain[stone + step]) and _has_eye(board, stone + step):
            return True
    return False


@kernel
def is_beside(board: Board, point: int, chain: int) -> bool:
    found = False
    for step in SIDES:
        found |= board.chain[point + step] == chain
    return found


@kernel
def _touches_enemy_with_eye(board: Board, point: int) -> bool:
    found = False
    for step in SIDES:
        found = found or (board.stone[point + step] == opponent(board.to_move) and _has_eye(board, point + step))
    return found


@kernel
def _has_eye(board: Board, stone: int) -> bool:
    """Does the chain of `stone` have an eye of one point?"""
    for _ in range(board.chain_size[board.chain[stone]]):
        if _is_beside_own_eye(board, stone):
            return True
        stone = board.next_stone[stone]
    return False


@kernel
def _is_beside_own_eye(board: Board, stone: int) -> bool:
    liberties = sides_of(board, stone, EMPTY)
    while liberties and not is_eye(board, stone + first_step(liberties), board.stone[stone]):
        liberties = without_first(liberties)
    return liberties != 0
