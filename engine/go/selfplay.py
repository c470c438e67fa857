"""One whole game between two players, from a seeded opening."""

from ctypes import Structure, c_int16, c_int64
from typing import Annotated

from engine.go.board import BLACK, FIRST_POINT, MAX_SIZE, PASS, Board, point_at
from engine.go.dice import Dice, roll, seed_dice
from engine.go.playout import move_cap, random_move
from engine.go.rules import black_lead, is_legal, play
from engine.go.static import Mind, static_move
from engine.go.tally import Table
from engine.jit import kernel, struct

PASSED, REPEATED, CAPPED = range(3)  # How a game ends.

_MAX_MOVES = 3 * MAX_SIZE * MAX_SIZE
_HASH_FACTOR = 0x1D8E4E27C47D124F


@struct
class Seat(Structure):
    is_random: bool
    table: Table


@struct
class Bout(Structure):
    """Set `start` and `opening_moves`; the rest is the record of the last game, and working space."""

    start: Board
    opening_moves: int
    board: Board
    ending: int
    black_lead: int  # Without komi.
    move_count: int
    moves: Annotated[list[int], c_int16 * _MAX_MOVES]
    positions: Annotated[list[int], c_int64 * _MAX_MOVES]  # The hash before each move.
    dice: Dice
    mind: Mind


def play_bout(bout: Bout, black: Seat, white: Seat, seed: int) -> None:
    bout.board = bout.start
    seed_dice(bout.dice, seed)
    bout.ending = _play_to_the_end(bout, black, white)
    bout.black_lead = black_lead(bout.board, bout.mind.survey.flood)


@kernel
def _play_to_the_end(bout: Bout, black: Seat, white: Seat) -> int:
    board = bout.board
    bout.move_count = passes = 0
    while passes < 2:
        if bout.move_count == move_cap(board):
            return CAPPED
        if not board.has_ko_rule and _is_repeat(bout):
            return REPEATED
        point = _next_move(bout, black if board.to_move == BLACK else white)
        play(board, point)
        passes = passes + 1 if point == PASS else 0
        bout.moves[bout.move_count] = point
        bout.move_count += 1
    return PASSED


@kernel
def _next_move(bout: Bout, seat: Seat) -> int:
    if bout.move_count < bout.opening_moves:
        return _opening_move(bout.board, bout.dice)
    if seat.is_random:
        return random_move(bout.board, bout.dice)
    return static_move(bout.mind, bout.board, seat.table)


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
