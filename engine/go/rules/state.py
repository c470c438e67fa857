"""The state of a game in progress: its seeded opening, its moves, and how it ends."""

import hashlib
from ctypes import Structure, c_int16, c_int64
from typing import Annotated, NamedTuple

import numpy as np

from engine.go.rules.board import FIRST_POINT, MAX_SIZE, PASS, POINTS, Board, point_at
from engine.go.rules.moves import is_legal, play
from engine.go.rules.random_play import move_cap, random_move
from engine.kernels.jit import kernel, struct
from engine.kernels.rng import Rng, random_below, seed_rng

PASSED, REPEATED, CAPPED, WAITING = range(4)  # How a game ends, or that it waits for a move.

MAX_MOVES = 3 * MAX_SIZE * MAX_SIZE
_HASH_KEYS = np.frombuffer(hashlib.shake_128(b"points").digest(8 * POINTS), "<i8") >> 11  # No sum of them overflows.


@struct
class GameState(Structure):
    """Set the first three; the rest is the record of the last game."""

    start: Board
    opening_moves: int
    pause_after: int  # So many moves, if it is not 0.
    board: Board
    ending: int
    black_lead: int  # Without komi.
    passes: int  # In a row.
    move_count: int
    moves: Annotated[list[int], c_int16 * MAX_MOVES]
    positions: Annotated[list[int], c_int64 * (MAX_MOVES + 1)]  # The hash before each move.
    rng: Rng


class Outcome(NamedTuple):
    lead: float  # Black's, after komi. A forfeit or a resignation counts as the whole board.
    forfeit: str = ""
    resigned: bool = False


@kernel
def start_game(state: GameState, seed: int) -> None:
    """Begin a new game, and play its opening."""
    state.board = state.start
    state.move_count = state.passes = 0
    seed_rng(state.rng, seed)
    state.ending = _ending(state)
    while state.ending == WAITING and state.move_count < state.opening_moves:
        make_move(state, _opening_move(state.board, state.rng))


@kernel
def make_move(state: GameState, point: int) -> None:
    """Make the legal move that a game is WAITING for."""
    play(state.board, point)
    state.passes = state.passes + 1 if point == PASS else 0
    state.moves[state.move_count] = point
    state.move_count += 1
    state.ending = _ending(state)


@kernel
def last_moves(state: GameState) -> tuple[int, int]:
    """Return the last move and the one before it, with PASS for those that there were not."""
    count = state.move_count
    return state.moves[count - 1] if count > 0 else PASS, state.moves[count - 2] if count > 1 else PASS


@kernel
def _ending(state: GameState) -> int:
    if state.passes == 2:
        return PASSED
    if not state.board.has_ko_rule and _is_repeat(state):
        return REPEATED
    return CAPPED if state.move_count == move_cap(state.board) else WAITING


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
def _is_repeat(state: GameState) -> bool:
    """Record the board and the side to move, and return whether they have come up before."""
    position = state.positions[state.move_count] = position_hash(state.board)
    for earlier in range(state.move_count):
        if state.positions[earlier] == position:
            return True
    return False


@kernel
def position_hash(board: Board) -> int:
    """Hash the stones and the side to move."""
    position = board.to_move
    for point in range(FIRST_POINT, board.end):
        position += int(_HASH_KEYS[point]) * board.stone[point]
    return position
