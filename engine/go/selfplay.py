"""One whole game between two players, from a seeded opening."""

from ctypes import Structure, c_int16, c_int64
from typing import Annotated

from engine.dice import Dice, roll, seed_dice
from engine.go.board import BLACK, FIRST_POINT, MAX_SIZE, PASS, Board, point_at
from engine.go.playout import move_cap, random_move
from engine.go.rules import black_lead, is_legal, play
from engine.go.static import Mind, static_move
from engine.go.tally import Table
from engine.jit import compiled, kernel, struct

PASSED, REPEATED, CAPPED, WAITING = range(4)  # How a game ends, or that an outside player is to move.
STATIC, RANDOM, OUTSIDE = range(3)  # Who sits in a seat.

_NO_MOVE = -1
_MAX_MOVES = 3 * MAX_SIZE * MAX_SIZE
_HASH_FACTOR = 0x1D8E4E27C47D124F


@struct
class Seat(Structure):
    kind: int
    table: Table


@struct
class Bout(Structure):
    """Set `start` and `opening_moves`; the rest is the record of the last game, and working space."""

    start: Board
    opening_moves: int
    board: Board
    ending: int
    black_lead: int  # Without komi.
    passes: int  # In a row.
    move_count: int
    moves: Annotated[list[int], c_int16 * _MAX_MOVES]
    positions: Annotated[list[int], c_int64 * (_MAX_MOVES + 1)]  # The hash before each move.
    dice: Dice
    mind: Mind


def play_bout(bout: Bout, black: Seat, white: Seat, seed: int) -> None:
    """Play a new game until it ends or is WAITING."""
    bout.board, bout.move_count, bout.passes = bout.start, 0, 0
    seed_dice(bout.dice, seed)
    continue_bout(bout, black, white, _NO_MOVE)


def continue_bout(bout: Bout, black: Seat, white: Seat, point: int) -> None:
    """Make the legal move that a game is WAITING for, and play on."""
    compiled(_play_on)(bout, black, white, point)


def _play_on(bout: Bout, black: Seat, white: Seat, point: int) -> None:
    board = bout.board
    while True:
        if point != _NO_MOVE:
            play(board, point)
            bout.passes = bout.passes + 1 if point == PASS else 0
            bout.moves[bout.move_count] = point
            bout.move_count += 1
        bout.ending = _ending(bout)
        if bout.ending != WAITING:
            bout.black_lead = black_lead(board, bout.mind.survey.flood)
            return
        point = _next_move(bout, black if board.to_move == BLACK else white)
        if point == _NO_MOVE:
            return


@kernel
def _ending(bout: Bout) -> int:
    if bout.passes == 2:
        return PASSED
    if not bout.board.has_ko_rule and _is_repeat(bout):
        return REPEATED
    return CAPPED if bout.move_count == move_cap(bout.board) else WAITING


@kernel
def _next_move(bout: Bout, seat: Seat) -> int:
    if bout.move_count < bout.opening_moves:
        return _opening_move(bout.board, bout.dice)
    if seat.kind == RANDOM:
        return random_move(bout.board, bout.dice)
    return static_move(bout.mind, bout.board, seat.table) if seat.kind == STATIC else _NO_MOVE


@kernel
def _opening_move(board: Board, dice: Dice) -> int:
    """Pick a random point off the first line, and on a large board off the second too."""
    margin = 1 if board.size < 11 else 2
    width = board.size - 2 * margin
    for _ in range(100):
        point = point_at(margin + 1 + roll(dice, width), margin + 1 + roll(dice, width))
        if is_legal(board, point):
            return point
    return random_move(board, dice)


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
