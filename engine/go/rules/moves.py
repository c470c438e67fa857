"""The rules of Go: legal moves, captures, ko and area scoring."""

from collections.abc import Container
from ctypes import Structure

from engine.go.rules.board import (
    BLACK,
    CORNER_BITS,
    EDGE,
    EMPTY,
    FIRST_POINT,
    NOWHERE,
    PASS,
    SIDES,
    WHITE,
    Board,
    PointBytes,
    PointNumbers,
    add_stone,
    has_liberty,
    in_atari,
    is_enclosed,
    matching,
    opponent,
    remove_chain,
    sides_of,
    touches_atari,
)
from engine.kernels.bits import popcount
from engine.kernels.jit import kernel, struct

LARGEST_NAKADE = 6  # The most points that can make only one eye.


@struct
class Flood(Structure):
    """Working space for a flood fill."""

    seen: PointBytes
    queue: PointNumbers


@kernel
def is_legal(board: Board, point: int) -> bool:
    """May the side to move put a stone on `point`?"""
    return board.stone[point] == EMPTY and point != board.ko and would_have_liberty(board, point, board.to_move)


@kernel
def would_have_liberty(board: Board, point: int, colour: int) -> bool:
    """Would a stone of `colour` on an empty point have a liberty, once it has made its captures?"""
    if sides_of(board, point, EMPTY):
        return True
    lends = False
    for step in SIDES:
        lends |= (board.stone[point + step] == colour) & (not in_atari(board, board.chain[point + step]))
    return lends | touches_atari(board, point, opponent(colour))


@kernel
def play(board: Board, point: int) -> None:
    """Make a move, or PASS, for the side to move. Legality is not checked."""
    colour, enemy = board.to_move, opponent(board.to_move)
    board.to_move, board.ko = enemy, NOWHERE
    if point == PASS:
        return
    captures = touches_atari(board, point, enemy)
    add_stone(board, point, colour)
    if not captures:
        return
    enclosed = is_enclosed(board, point, enemy)
    captured, emptied = 0, NOWHERE
    for step in SIDES:
        chain = board.chain[point + step]
        if (board.stone[point + step] == enemy) & (not has_liberty(board, chain)):
            captured += remove_chain(board, chain)
            emptied = point + step
    board.captures[colour] += captured
    if captured == 1 and enclosed and board.has_ko_rule:
        board.ko = emptied


@kernel
def is_eye(board: Board, point: int, colour: int) -> bool:
    """Is an empty point enclosed by `colour`, with too few enemies on its corners to make it false?"""
    return is_enclosed(board, point, colour) & (spare_corners(board, point, colour) >= 0)


@kernel
def spare_corners(board: Board, point: int, colour: int) -> int:
    """Count the corners of `point` that the enemy may yet take without making an eye there false."""
    shape = board.shape[point]
    edges = popcount(matching(shape, EDGE) & CORNER_BITS)
    return max(edges, 1) - popcount(shape & CORNER_BITS * opponent(colour))  # The edge has both colours' bits.


@kernel
def is_one_eye_shape(size: int, joints: int, busiest: int) -> bool:
    """Can four to six points make only one eye? `joints` sums their neighbours among them; `busiest` has most."""
    has_square = joints >= 2 * size
    if size == LARGEST_NAKADE:
        return has_square and busiest == 4  # The rabbity six.
    return has_square or busiest == size - 1  # Square and pyramid four; bulky and crossed five.


@kernel
def black_lead(board: Board, flood: Flood) -> int:
    """Return Black's area less White's, without komi and with every stone counted as alive."""
    lead = 0
    for point in range(FIRST_POINT, board.end):
        flood.seen[point] = 0
        lead += (board.stone[point] == BLACK) - (board.stone[point] == WHITE)
    for slot in range(board.empty_count):
        if not flood.seen[board.empties[slot]]:
            lead += _territory(board, flood, board.empties[slot])
    return lead


@kernel
def _territory(board: Board, flood: Flood, start: int) -> int:
    """Return the size of an empty region: positive if Black's, negative if White's, else 0."""
    flood.queue[0], flood.seen[start] = start, 1
    done, size, borders = 0, 1, 0
    while done < size:
        for step in SIDES:
            point = flood.queue[done] + step
            if board.stone[point] != EMPTY:
                borders |= board.stone[point] * (board.stone[point] != EDGE)
            elif not flood.seen[point]:
                flood.queue[size], flood.seen[point] = point, 1
                size += 1
        done += 1
    return size * ((borders == BLACK) - (borders == WHITE))


def after_move(board: Board, point: int) -> Board:
    after = Board.from_buffer_copy(board)
    play(after, point)
    return after


def would_repeat(board: Board, point: int, seen: Container[bytes]) -> bool:
    """Would a legal move bring back an arrangement of stones, which positional superko forbids?"""
    return point != PASS and bytes(after_move(board, point).stone) in seen
