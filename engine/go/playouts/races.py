"""Capturing races (semeai) between chains that are shut in with up to six liberties each. A seki is one too."""

from engine.go.playouts.candidates import LocalReplies, add_reply
from engine.go.playouts.liberty_set import LibertySet, count_liberties, holds, liberties_after
from engine.go.playouts.odds import EVEN_ODDS
from engine.go.playouts.stakes import may_be_in_a_race
from engine.go.rules.board import (
    EMPTY,
    NOWHERE,
    SIDES,
    Board,
    in_atari,
    is_enclosed,
    opponent,
    sides_holding,
    touches_atari,
)
from engine.go.tactics.sacrifices import is_beside
from engine.kernels.jit import kernel

_TOO_MANY = 7  # Liberties.


@kernel
def touches_racer(replies: LocalReplies, board: Board, point: int) -> bool:
    """A quick test: is a chain of the mover's beside `point` at stake?"""
    colours = 0
    for step in SIDES:
        colours |= replies.stakes.racer[board.chain[point + step]]
    return colours & board.to_move != 0


@kernel
def add_race_moves(replies: LocalReplies, board: Board, chain: int) -> None:
    """If one move decides a race of this chain's, its rival's outside liberties are urgent."""
    if may_be_in_a_race(board, chain) and _has_close_rival(replies, board, chain, 0):
        for place in range(replies.rival.count):
            point = replies.rival.points[place]
            is_outside = not (holds(replies.pressed, point) | is_enclosed(board, point, opponent(board.to_move)))
            add_reply(replies, point, EVEN_ODDS * is_outside, True)


@kernel
def wastes_a_liberty(replies: LocalReplies, board: Board, point: int) -> bool:
    """Would a move only shorten an own chain, which can't spare the liberty?"""
    enemy, chain, gains = opponent(board.to_move), NOWHERE, False
    for step in SIDES:
        chain = board.chain[point + step] if board.stone[point + step] == board.to_move else chain
    if not may_be_in_a_race(board, chain) & (sides_holding(board, point, enemy) > 0):
        return False
    for step in SIDES:
        gains |= (board.stone[point + step] == board.to_move) & (board.chain[point + step] != chain)
        gains = gains or (board.stone[point + step] == EMPTY and not is_beside(board, point + step, chain))
    if gains or touches_atari(board, point, enemy) or not _has_close_rival(replies, board, chain, 1):
        return False
    return not (holds(replies.rival, point) and replies.pressed.count > replies.rival.count)


@kernel
def _has_close_rival(replies: LocalReplies, board: Board, chain: int, spare: int) -> bool:
    """Is the chain in a race that one move decides, or would be with `spare` liberties fewer?

    Its liberties are left in `pressed`, and its rival's in `rival`. Each shared liberty after the first widens the
    range of a seki by one, either way.
    """
    ours, theirs = replies.pressed, replies.rival
    if in_atari(board, chain) | (replies.stakes.racer[chain] == EMPTY):
        return False
    if not _is_shut_in(ours, board, chain):
        replies.stakes.racer[chain] *= ours.count >= _TOO_MANY  # Those may yet be filled.
        return False
    stone, previous = chain, NOWHERE
    for _ in range(board.chain_size[chain]):
        for step in SIDES:
            rival = board.chain[stone + step]
            is_enemy = board.stone[stone + step] == opponent(board.to_move)
            if is_enemy & may_be_in_a_race(board, rival) & (rival != previous):
                previous = rival
                if _is_shut_in(theirs, board, rival):
                    shared = 0
                    for place in range(theirs.count):
                        shared += holds(ours, theirs.points[place])
                    margin = max(shared - 1, 0)
                    if -margin <= ours.count - theirs.count <= margin + spare:
                        return True
        stone = board.next_stone[stone]
    return False


@kernel
def _is_shut_in(liberties: LibertySet, board: Board, chain: int) -> bool:
    """Has a chain two to six liberties, no way to gain one, and less than two eyes?"""
    if not 1 < count_liberties(liberties, board, chain, _TOO_MANY) < _TOO_MANY:
        return False
    eyes = 0
    for place in range(liberties.count):
        point = liberties.points[place]
        lent = liberties_after(board, chain, point) - sides_holding(board, point, EMPTY)
        if lent + _new_liberties(liberties, board, point) > 1:
            return False
        eyes += is_enclosed(board, point, board.stone[chain])
    return eyes < 2


@kernel
def _new_liberties(liberties: LibertySet, board: Board, point: int) -> int:
    count = 0
    for step in SIDES:
        count += (board.stone[point + step] == EMPTY) & (not holds(liberties, point + step))
    return count
