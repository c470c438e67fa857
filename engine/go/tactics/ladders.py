"""Ladder reading: can a chain be kept in atari until it is captured?"""

from ctypes import Structure, c_int16
from typing import Annotated

from engine.go.rules.board import (
    EMPTY,
    NOWHERE,
    PASS,
    Board,
    are_adjacent,
    first_step,
    in_atari,
    joins_into_atari,
    last_liberty,
    opponent,
    pseudo_liberties,
    sides_holding,
    sides_of,
    touches_atari,
)
from engine.go.rules.moves import play, would_have_liberty
from engine.kernels.bits import without_first
from engine.kernels.jit import kernel, struct

# Past either limit, the prey counts as free.
_MAX_BRANCHES = 8
_MAX_ATARIS = 100


@struct
class Ladder(Structure):
    """Working space: the positions still to read, each with the hunter's move that leaves the prey in atari."""

    boards: Annotated[list[Board], Board * _MAX_BRANCHES]
    ataris: Annotated[list[int], c_int16 * _MAX_BRANCHES]


@kernel
def is_doomed(ladder: Ladder, board: Board, prey: int) -> bool:
    """Is a chain in atari lost even if its owner moves first?"""
    if sides_holding(board, last_liberty(board, board.chain[prey]), EMPTY) > 2 or _can_capture(board, prey):
        return False
    return _is_caught_after(ladder, board, prey, PASS)


@kernel
def atari_catches(ladder: Ladder, board: Board, prey: int, atari: int, way_out: int) -> bool:
    """Does a move on one of a chain's two liberties start a ladder that works?"""
    hunter = opponent(board.stone[prey])
    if not _is_promising(board, hunter, atari, way_out):
        return False
    return not _is_self_atari(board, atari, hunter) and _is_caught_after(ladder, board, prey, atari)


@kernel
def walks_into_ladder(ladder: Ladder, board: Board, point: int, first: int, second: int) -> bool:
    """Is a move that captures nothing, and leaves its chain these two liberties, caught in a ladder?"""
    if _empty_sides(board, first, point, second) > 2 and _empty_sides(board, second, point, first) > 2:
        return False
    ladder.boards[0] = board
    play(ladder.boards[0], point)
    return _is_caught(ladder, point, _chase(ladder, 0, first, second))


@kernel
def _is_self_atari(board: Board, point: int, colour: int) -> bool:
    """Would a stone here capture nothing, and have one liberty at most?"""
    return not touches_atari(board, point, opponent(colour)) and joins_into_atari(board, point, colour)


@kernel
def _is_caught_after(ladder: Ladder, board: Board, prey: int, atari: int) -> bool:
    ladder.boards[0], ladder.ataris[0] = board, atari
    ladder.boards[0].to_move = opponent(board.stone[prey])
    return _is_caught(ladder, prey, 1)


@kernel
def _is_caught(ladder: Ladder, prey: int, waiting: int) -> bool:
    """Read the waiting positions. Only the hunter has choices, so one catch is enough."""
    for _ in range(_MAX_ATARIS):
        if waiting == 0:
            break
        waiting -= 1
        board = ladder.boards[waiting]
        play(board, ladder.ataris[waiting])
        if _can_capture(board, prey):
            continue
        way_out = last_liberty(board, board.chain[prey])
        if way_out == board.ko or _is_self_atari(board, way_out, board.to_move):
            return True
        play(board, way_out)
        if in_atari(board, board.chain[prey]):
            return True
        first, second = _two_liberties(board, way_out)
        if first != NOWHERE:
            waiting = _chase(ladder, waiting, first, second)
    return False


@kernel
def _chase(ladder: Ladder, top: int, first: int, second: int) -> int:
    """Replace the top position with the hunter's promising ataris, and return how many now wait."""
    board = ladder.boards[top]
    first, second = min(first, second), max(first, second)  # The same order whatever the game's history.
    try_first = _is_promising(board, board.to_move, first, second)
    try_second = _is_promising(board, board.to_move, second, first)
    ladder.ataris[top] = first if try_first else second
    if try_first and try_second and top + 1 < _MAX_BRANCHES:
        ladder.boards[top + 1], ladder.ataris[top + 1] = board, second
        return top + 2
    return top + (try_first | try_second)


@kernel
def _is_promising(board: Board, hunter: int, atari: int, way_out: int) -> bool:
    return _empty_sides(board, way_out, atari, NOWHERE) <= 2 and would_have_liberty(board, atari, hunter)


@kernel
def _empty_sides(board: Board, point: int, taken: int, also_taken: int) -> int:
    """Count the empty sides of `point`, other than the two about to be taken."""
    return sides_holding(board, point, EMPTY) - are_adjacent(point, taken) - are_adjacent(point, also_taken)


@kernel
def _can_capture(board: Board, prey: int) -> bool:
    hunter, stone = opponent(board.stone[prey]), prey
    for _ in range(board.chain_size[board.chain[prey]]):
        if touches_atari(board, stone, hunter):
            return True
        stone = board.next_stone[stone]
    return False


@kernel
def _two_liberties(board: Board, stone: int) -> tuple[int, int]:
    """Return the liberties of a chain that is not in atari, or NOWHERE twice if it has more than two.

    The walk begins at `stone`, which usually has them all.
    """
    first, second, unseen = NOWHERE, NOWHERE, pseudo_liberties(board, board.chain[stone])
    while unseen:
        sides = sides_of(board, stone, EMPTY)
        while sides:
            point, sides, unseen = stone + first_step(sides), without_first(sides), unseen - 1
            if (point != first) & (point != second):
                if second != NOWHERE:
                    return NOWHERE, NOWHERE
                first, second = point, first
        stone = board.next_stone[stone]
    return first, second
