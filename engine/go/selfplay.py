"""A game from a seeded opening: move by move, or all at once if its players are static or random."""

from ctypes import Structure, c_int16, c_int64
from typing import Annotated

from engine.go.board import BLACK, FIRST_POINT, MAX_SIZE, PASS, Board, point_at
from engine.go.playout import move_cap, random_move
from engine.go.rules import black_lead, is_legal, play
from engine.go.static import Mind, static_move
from engine.go.tally import Table
from engine.kernels.jit import kernel, struct
from engine.kernels.rng import Rng, random_below, seed_rng

PASSED, REPEATED, CAPPED, WAITING = range(4)  # How a game ends, or that it waits for a move.

_MAX_MOVES = 3 * MAX_SIZE * MAX_SIZE
_HASH_FACTOR = 0x1D8E4E27C47D124F


@struct
class Seat(Structure):
    is_random: bool
    table: Table


@struct
class Bout(Structure):
    """Set the first three; the rest is the record of the last game, and working space."""

    start: Board
    opening_moves: int
    pause_after: int  # So many moves, if it is not 0.
    board: Board
    ending: int
    black_lead: int  # Without komi.
    passes: int  # In a row.
    move_count: int
    moves: Annotated[list[int], c_int16 * _MAX_MOVES]
    positions: Annotated[list[int], c_int64 * (_MAX_MOVES + 1)]  # The hash before each move.
    rng: Rng
    mind: Mind


def play_bout(bout: Bout, black: Seat, white: Seat, seed: int) -> None:
    """Play a new game to its end, or its pause."""
    open_bout(bout, seed)
    board = bout.board
    while bout.ending == WAITING and not 0 < bout.pause_after <= bout.move_count:
        seat = black if board.to_move == BLACK else white
        make_move(bout, random_move(board, bout.rng) if seat.is_random else static_move(bout.mind, board, seat.table))
    bout.black_lead = black_lead(board, bout.mind.survey.flood)


@kernel
def open_bout(bout: Bout, seed: int) -> None:
    """Begin a new game, and play its opening."""
    bout.board = bout.start
    bout.move_count = bout.passes = 0
    seed_rng(bout.rng, seed)
    bout.ending = _ending(bout)
    while bout.ending == WAITING and bout.move_count < bout.opening_moves:
        make_move(bout, _opening_move(bout.board, bout.rng))


@kernel
def make_move(bout: Bout, point: int) -> None:
    """Make the legal move that a game is WAITING for."""
    play(bout.board, point)
    bout.passes = bout.passes + 1 if point == PASS else 0
    bout.moves[bout.move_count] = point
    bout.move_count += 1
    bout.ending = _ending(bout)


@kernel
def _ending(bout: Bout) -> int:
    if bout.passes == 2:
        return PASSED
    if not bout.board.has_ko_rule and _is_repeat(bout):
        return REPEATED
    return CAPPED if bout.move_count == move_cap(bout.board) else WAITING


@kernel
def _opening_move(board: Board, rng: Rng) -> int:
    """Pick a random point off the first line, and on a large board off the second too."""
    margin = 1 if board.size < 11 else 2
    width = board.size - 2 * margin
    for _ in range(100):
        point = point_at(margin + 1 + random_below(rng, width), margin + 1 + random_below(rng, width))
        if is_legal(board, point):
            return point
    return random_move(board, rng)


@kernel
def _is_repeat(bout: Bout) -> bool:
    """Record the board and the side to move, and return whether they have come up before."""
    position = bout.board.to_move
    for point in range(FIRST_POINT, bout.board.end):
        position = (position * _HASH_FACTOR + bout.board.stone[point]) & (1 << 63) - 1
    bout.positions[bout.move_count] = position
    for earlier in range(bout.move_count):
        if bout.positions[earlier] == position:
            return True
    return False
