"""Whole batches of games at one ply, in one kernel. A game is written as its squares, without the passes."""

from collections.abc import Sequence
from ctypes import Structure
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from engine.genes import Weights
from engine.kernels.bits import first_bit, popcount, without_first
from engine.kernels.jit import compiled, kernel, reserve, struct
from engine.kernels.rng import Rng, random_below, seed_rng
from engine.othello.evaluation.evaluate import (
    WON,
    Position,
    Tables,
    evaluate,
    make_move,
    make_pass,
    set_position,
    tables_of,
)
from engine.othello.rules import BLACK, BLACK_START, MAX_MOVES, WHITE_START, final_lead

# Games that advance in lockstep are all in one phase, so that phase's tables stay in the processor's cache.
_LOCKSTEP_GAMES = 512


@struct
class GameState(Structure):
    rng: Rng
    position: Position


@struct
class SelfPlay(Structure):
    # So many of a game's first moves are random, when they are Black's and when they are White's.
    black_random_moves: int
    white_random_moves: int
    games: Annotated[list[GameState], GameState * _LOCKSTEP_GAMES]
    child: Position


_NO_TABLES = reserve(Tables)


def play_one_ply(
    black: Weights | None, white: Weights | None, seeds: Sequence[int], opening_moves: int
) -> list[tuple[bytes, int]]:
    """Return the squares and Black's lead in a game from each seed. A side without weights plays at random."""
    state = SelfPlay(*(MAX_MOVES if side is None else opening_moves for side in (black, white)))
    black_tables, white_tables = (_NO_TABLES if side is None else tables_of(side) for side in (black, white))
    squares = np.empty((len(seeds), MAX_MOVES), np.uint8)
    lengths, leads = np.empty((2, len(seeds)), np.int64)
    signed_seeds = np.array(seeds, np.uint64).view(np.int64)
    for first in range(0, len(seeds), _LOCKSTEP_GAMES):
        batch = slice(first, first + _LOCKSTEP_GAMES)
        by_game = signed_seeds[batch], squares[batch], lengths[batch], leads[batch]
        compiled(_play_games)(state, black_tables, white_tables, *by_game)
    text, starts = squares.tobytes(), range(0, squares.size, MAX_MOVES)
    games = [text[start : start + length] for start, length in zip(starts, lengths.tolist(), strict=True)]
    return list(zip(games, leads.tolist(), strict=True))


@kernel
def _play_games(
    state: SelfPlay,
    black: Tables,
    white: Tables,
    seeds: NDArray[np.int64],
    squares: NDArray[np.uint8],
    lengths: NDArray[np.int64],
    leads: NDArray[np.int64],
) -> None:
    """Play a game from each seed, and fill in its row of `squares`, its length and Black's lead."""
    for game in range(len(seeds)):
        seed_rng(state.games[game].rng, int(seeds[game]))
        set_position(state.games[game].position, BLACK_START, WHITE_START, BLACK)
    for move in range(MAX_MOVES):
        for game in range(len(seeds)):
            position = state.games[game].position
            if position.moves == 0:
                continue
            is_black = position.colour == BLACK
            if move < (state.black_random_moves if is_black else state.white_random_moves):
                square = random_move(position.moves, state.games[game].rng)
            else:
                square = greedy_move(position, state.child, black if is_black else white)
            advance(position, square)
            squares[game, move], lengths[game] = square, move + 1
            leads[game] = position.colour * final_lead(position.player, position.opponent)


@kernel
def advance(position: Position, square: int) -> None:
    """Make a move, and any pass that it forces. There are then no moves only if the game is over."""
    make_move(position, position, square)
    if position.moves == 0:
        make_pass(position, position)


@kernel
def random_move(moves: int, rng: Rng) -> int:
    for _ in range(random_below(rng, popcount(moves))):
        moves = without_first(moves)
    return first_bit(moves)


@kernel
def greedy_move(position: Position, child: Position, tables: Tables) -> int:
    """Return the move to the best position, and the first such square in a tie."""
    moves, best, best_value = position.moves, 0, -2 * WON
    if without_first(moves) == 0:
        return first_bit(moves)
    while moves:
        square = first_bit(moves)
        make_move(child, position, square)
        value = -evaluate(child, tables)
        if value > best_value:
            best, best_value = square, value
        moves = without_first(moves)
    return best
