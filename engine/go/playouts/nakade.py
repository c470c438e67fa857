"""Nakade: killing a group from inside its one big eye, by a sacrifice and then a stone on the vital point."""

from engine.go.genes.playouts import NAKADE
from engine.go.playouts.candidates import LocalReplies, add_reply
from engine.go.playouts.liberty_set import LibertySet, begin_count, count_sides
from engine.go.playouts.odds import Policy
from engine.go.rules.board import (
    CORNER_BITS,
    EDGE,
    EMPTY,
    PASS,
    SIDE_BITS,
    SIDES,
    Board,
    count_places,
    leaves_in_atari,
    matching,
    opponent,
    pseudo_liberties,
    sides_holding,
)
from engine.go.rules.moves import LARGEST_NAKADE, is_legal, is_one_eye_shape
from engine.go.tactics.sacrifices import FUTILE, sacrifice_class
from engine.kernels.jit import kernel


@kernel
def may_be_in_an_eye(board: Board, point: int) -> bool:
    shape = board.shape[point]
    walls = matching(shape, opponent(board.to_move)) | matching(shape, EDGE)
    is_walled = count_places(walls & (SIDE_BITS | CORNER_BITS)) >= 5
    is_open = (board.stone[point] == EMPTY) & (matching(shape, EMPTY) & SIDE_BITS != 0)
    return is_open & is_walled & (matching(shape, board.to_move) & SIDE_BITS == 0)


@kernel
def add_vital_point(replies: LocalReplies, policy: Policy, board: Board, start: int, wall: int) -> None:
    """If `start` is in a small empty eye of the enemy's, add the point that touches most of it.

    The move is urgent if it leaves the chain `wall` with only one eye.
    """
    eye = replies.eye
    begin_count(eye)
    eye.points[0], eye.counted[start], eye.count = start, eye.round, 1
    done, vital, most, joints = 0, start, 0, 0
    while done < eye.count:
        point = eye.points[done]
        if (eye.count > LARGEST_NAKADE) | (sides_holding(board, point, board.to_move) > 0):
            return
        neighbours = sides_holding(board, point, EMPTY)
        if neighbours > most:
            vital, most = point, neighbours
        joints += neighbours
        count_sides(eye, board, point)
        done += 1
    if eye.count >= 3:
        kills = eye.count == 3 or (most > 2 and is_one_eye_shape(eye.count, joints, most))
        odds = policy.odds[NAKADE + (eye.count - 3) * 3 + most - 2]
        add_reply(replies, vital, odds, kills and _has_no_other_eye(board, wall, eye))


@kernel
def _has_no_other_eye(board: Board, chain: int, eye: LibertySet) -> bool:
    """Is each liberty outside the eye also beside a stone of the side to move?"""
    stone = chain
    for _ in range(board.chain_size[chain]):
        for step in SIDES:
            is_outside = (board.stone[stone + step] == EMPTY) & (eye.counted[stone + step] != eye.round)
            if is_outside and sides_holding(board, stone + step, board.to_move) == 0:
                return False
        stone = board.next_stone[stone]
    return True


@kernel
def killing_sacrifice(board: Board) -> int:
    """With only self-ataris left, return one that gives atari and leaves room for a single eye, or else PASS."""
    for slot in range(board.empty_count):
        point = board.empties[slot]
        is_contested = sides_holding(board, point, opponent(board.to_move)) > 0 and is_legal(board, point)
        if is_contested and threatens(board, point) and sacrifice_class(board, point) != FUTILE:
            return point
    return PASS


@kernel
def threatens(board: Board, point: int) -> bool:
    """Would a stone here put an enemy chain in atari?"""
    for step in SIDES:
        chain = board.chain[point + step]
        is_short_enemy = board.stone[point + step] == opponent(board.to_move) and pseudo_liberties(board, chain) <= 8
        if is_short_enemy and leaves_in_atari(board, chain, point):
            return True
    return False
