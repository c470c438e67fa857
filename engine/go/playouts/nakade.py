"""Nakade: killing a group from inside its one big eye, by a sacrifice and then a stone on the vital point."""

from engine.go.genes.fights import LATE_SACRIFICES
from engine.go.genes.playouts import NAKADE
from engine.go.playouts.candidates import LocalReplies, add_reply
from engine.go.playouts.eye_spaces import (
    DECISIVE,
    find_eye_space,
    has_no_other_eye,
    is_walled_in,
    vital_point,
    vitality,
)
from engine.go.playouts.liberty_set import count_liberties
from engine.go.playouts.odds import EVEN_ODDS, Policy
from engine.go.rules.board import (
    EMPTY,
    PASS,
    SIDES,
    Board,
    first_step,
    is_enclosed,
    joins_into_atari,
    leaves_in_atari,
    opponent,
    sides_holding,
    sides_of,
    touches_atari,
)
from engine.go.rules.moves import LARGEST_NAKADE, is_eye, is_legal, is_one_eye_shape
from engine.go.tactics.sacrifices import FUTILE, LARGEST_THROW_IN, is_beside, sacrifice_class
from engine.kernels.jit import kernel

_MOST_INTRUDERS = LARGEST_NAKADE - 2  # In a space that still has a choice of points.


@kernel
def may_be_in_an_eye(board: Board, point: int) -> bool:
    return is_walled_in(board, point, opponent(board.to_move)) & (sides_of(board, point, board.to_move) == 0)


@kernel
def add_vital_point(replies: LocalReplies, policy: Policy, board: Board, start: int, wall: int) -> None:
    """If `start` is in a small empty eye of the enemy's, add the point that touches most of it.

    The move is urgent if it leaves the chain `wall` with only one eye.
    """
    eye, vital, most, joints = replies.eye, start, 0, 0
    if not find_eye_space(eye, board, start, opponent(board.to_move), 0):
        return
    for place in range(eye.count):
        neighbours = sides_holding(board, eye.points[place], EMPTY)
        if neighbours > most:
            vital, most = eye.points[place], neighbours
        joints += neighbours
    kills = eye.count == 3 or (most > 2 and is_one_eye_shape(eye.count, joints, most))
    odds = policy.odds[NAKADE + (eye.count - 3) * 3 + most - 2]
    add_reply(replies, vital, odds, kills and has_no_other_eye(board, wall, eye))


@kernel
def may_be_in_an_eye_at_stake(replies: LocalReplies, board: Board, point: int) -> bool:
    return is_walled_in(board, point, replies.stakes.eye_owner[point])


@kernel
def add_life_or_death(replies: LocalReplies, board: Board, start: int) -> None:
    """If `start` is in the only eye space of either side's group, a point that makes two eyes of it is urgent."""
    owner = replies.stakes.eye_owner[start]
    vital, walls = _vital_point_around(replies, board, start), sides_of(board, start, owner)
    if vital == PASS or vitality(board, vital, owner) < DECISIVE or not walls:
        return
    if has_no_other_eye(board, board.chain[start + first_step(walls)], replies.eye) and _is_sound(board, vital, owner):
        add_reply(replies, vital, EVEN_ODDS, True)
        replies.vital = vital


@kernel
def moved_to_vital_point(replies: LocalReplies, board: Board, point: int) -> int:
    """Return the best point of the small eye space that a move is in, or else the move itself."""
    if not may_be_in_an_eye_at_stake(replies, board, point):
        return point
    vital = _vital_point_around(replies, board, point)
    return vital if vital != PASS and _is_sound(board, vital, replies.stakes.eye_owner[point]) else point


@kernel
def _vital_point_around(replies: LocalReplies, board: Board, point: int) -> int:
    """Return that of the small eye space here, which is left in `eye`, or else PASS."""
    owner = replies.stakes.eye_owner[point]
    is_small = find_eye_space(replies.eye, board, point, owner, _MOST_INTRUDERS)
    return vital_point(replies.eye, board, owner) if is_small else PASS


@kernel
def _is_sound(board: Board, vital: int, owner: int) -> bool:
    """Is a move legal, in no own eye, and either no self-atari or a sacrifice that may kill?"""
    if not is_legal(board, vital) or is_eye(board, vital, board.to_move):
        return False
    if owner == board.to_move:
        return not joins_into_atari(board, vital, owner) or touches_atari(board, vital, opponent(owner))
    return not joins_into_atari(board, vital, board.to_move) or sacrifice_class(board, vital) != FUTILE


@kernel
def class_in_playouts(replies: LocalReplies, policy: Policy, board: Board, point: int) -> int:
    """Classify a self-atari. An outer chain with room may yet make eyes, so a sacrifice beside it can wait and see."""
    sacrifice = sacrifice_class(board, point)
    if not policy.follows[LATE_SACRIFICES] or sacrifice < LARGEST_THROW_IN or sacrifice == FUTILE:
        return sacrifice
    for step in SIDES:
        stone = point + step
        for _ in range(board.chain_size[board.chain[stone]] * (board.stone[stone] == board.to_move)):
            for other_step in SIDES:
                chain = board.chain[stone + other_step]
                is_enemy = board.stone[stone + other_step] == opponent(board.to_move)
                if is_enemy and not is_beside(board, point, chain) and count_liberties(replies.rival, board, chain) > 2:
                    return FUTILE
            stone = board.next_stone[stone]
    return sacrifice


@kernel
def killing_sacrifice(replies: LocalReplies, policy: Policy, board: Board) -> int:
    """With only self-ataris left, return one that gives atari and leaves room for a single eye, or else PASS."""
    enemy = opponent(board.to_move)
    for slot in range(board.empty_count):
        point = board.empties[slot]
        is_contested = (sides_of(board, point, enemy) != 0) & (not is_enclosed(board, point, enemy))
        is_threat = is_contested and is_legal(board, point) and threatens(board, point)
        if is_threat and class_in_playouts(replies, policy, board, point) != FUTILE:
            return point
    return PASS


@kernel
def threatens(board: Board, point: int) -> bool:
    """Would a stone here put an enemy chain in atari?"""
    found = False
    for step in SIDES:
        is_enemy = board.stone[point + step] == opponent(board.to_move)
        found |= is_enemy & leaves_in_atari(board, board.chain[point + step], point)
    return found
