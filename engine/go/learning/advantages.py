"""Learning from games of the prior alone, by actor-critic: how many points each move gained, and who owned what.

A search's own judgement comes from its playouts, so its visit counts teach their faults too. These games have none.
"""

from collections.abc import Iterator
from ctypes import Structure, c_double, c_float, c_int8, c_int32
from typing import Annotated, cast

import numpy as np
from numpy.typing import NDArray

from engine.genes import Weights
from engine.go.critic.forecast import Critic, forecast
from engine.go.critic.scene import CHAIN_CELLS, POINT_CELLS, SURE
from engine.go.formats.transcript import Transcript
from engine.go.genes.critic import CRITIC_TABLES, LOOKS
from engine.go.genes.prior import PRIOR_TABLES
from engine.go.playouts.playout import find_owners
from engine.go.rules.board import NOWHERE, PASS, POINTS, Board, PointBytes, board_points, empty_board
from engine.go.rules.moves import play
from engine.go.rules.state import MAX_MOVES
from engine.go.search.expansion import best_rating
from engine.go.search.prior import MOST_ENTRIES, MOST_MOVES, Prior, RatedMoves, rate_moves, set_weights
from engine.go.search.prior_games import LIKELY_GAP
from engine.kernels.jit import compiled, kernel, reserve, struct
from engine.kernels.structs import first_of
from engine.learning import ChoiceExamples, Examples, Features, ValueExamples

_DECAY = 0.98  # The λ of the advantages. A lower one trusts the critic more, and learns its mistakes.
_LOGIT_A_POINT = 1.5  # A move that gains a point more than another becomes e to this power times as likely.
_CRITIC_EVERY = 5  # Moves. Positions that follow each other teach the critic much the same.


@struct
class _Replay(Structure):
    """A game's drawn moves, each among the likely ones, some of the critic's points, and its final owners."""

    position_count: int
    turns: Annotated[list[int], c_int32 * MAX_MOVES]
    position_starts: Annotated[list[int], c_int32 * (MAX_MOVES + 1)]
    is_drawn: Annotated[list[int], c_int8 * (MAX_MOVES * MOST_MOVES)]
    offsets: Annotated[list[float], c_double * (MAX_MOVES * MOST_MOVES)]
    row_starts: Annotated[list[int], c_int32 * (MAX_MOVES * MOST_MOVES + 1)]
    cells: Annotated[list[int], c_int32 * (MAX_MOVES * MOST_ENTRIES)]
    amounts: Annotated[list[float], c_float * (MAX_MOVES * MOST_ENTRIES)]
    critic_rows: int
    critic_starts: Annotated[list[int], c_int32 * (MAX_MOVES * MOST_MOVES + 1)]
    critic_cells: Annotated[list[int], c_int32 * (MAX_MOVES * MOST_MOVES * LOOKS * (POINT_CELLS + CHAIN_CELLS))]
    owners: PointBytes


class Replayer:
    """It turns games on one size of board into examples, and keeps its working space from one to the next."""

    def __init__(self, size: int) -> None:
        self._prior, self._replay, self._weights = Prior(), reserve(_Replay), cast(Weights, None)
        self._blank, self._points = empty_board(size), np.array(board_points(size))

    def examples(self, game: Transcript, weights: Weights) -> Iterator[Examples]:
        if weights is not self._weights:
            set_weights(self._prior, weights, game.size)
            self._weights = weights
        replay, moves = self._replay, np.array([(turn.move, bool(turn.choices)) for turn in game.turns])
        holds, board = np.empty((len(moves), len(self._points))), Board.from_buffer_copy(self._blank)
        compiled(_replay)(replay, self._prior, board, moves, game.shows_last_moves, self._points, holds)
        sides = 1 - 2 * (np.arange(len(moves))[:, None] % 2)
        owners = np.vstack([sides * (2 * holds / SURE - 1), first_of(replay.owners, POINTS)[self._points]])
        gains = sides * _gains(owners)
        yield self._choices(_LOGIT_A_POINT * gains.sum(axis=1))
        results = (sides * owners[:-1] + gains)[len(moves) % _CRITIC_EVERY :: _CRITIC_EVERY].ravel().clip(-1, 1)
        rows = first_of(replay.critic_starts, len(results) + 1)
        cells = first_of(replay.critic_cells, rows[-1]) + weights.layout.starts[CRITIC_TABLES[0].name]
        yield ValueExamples(Features(rows, cells), np.arange(len(rows)), np.ones(len(results)), results)

    def _choices(self, advantages: NDArray[np.float64]) -> ChoiceExamples:
        replay, count = self._replay, self._replay.position_count
        positions = first_of(replay.position_starts, count + 1)
        rows = first_of(replay.row_starts, positions[-1] + 1)
        cells = first_of(replay.cells, rows[-1]) + self._weights.layout.starts[PRIOR_TABLES[0].name]
        features = Features(rows, cells, first_of(replay.amounts, rows[-1]), first_of(replay.offsets, positions[-1]))
        is_drawn = first_of(replay.is_drawn, positions[-1])
        return ChoiceExamples(features, positions, is_drawn, advantages[first_of(replay.turns, count)])


def _gains(owners: NDArray[np.float64]) -> NDArray[np.float64]:
    """From each move on, add up each point's changes, fading by _DECAY (generalised advantage estimation)."""
    fading = _DECAY ** np.arange(len(owners) - 1)[:, None]
    gains: NDArray[np.float64] = np.cumsum((np.diff(owners, axis=0) * fading)[::-1], axis=0)[::-1] / fading
    return gains


def _replay(
    replay: _Replay,
    prior: Prior,
    board: Board,
    moves: NDArray[np.int64],
    shows_last_moves: bool,
    points: NDArray[np.int64],
    holds: NDArray[np.float64],
) -> None:
    """`moves` has each move, and whether it was drawn. `holds` gets the critic's forecast before each."""
    replay.position_count, replay.critic_rows, last, own_last = 0, 0, PASS, PASS
    for turn in range(len(moves)):
        rate_moves(prior, board, last, own_last)
        if not prior.critic.is_trained:  # Then the prior has done without it.
            forecast(prior.critic, prior.evaluator.analysis, board)
        for place in range(len(points)):
            holds[turn, place] = prior.critic.scene.own.hold[points[place]]
        if turn % _CRITIC_EVERY == len(moves) % _CRITIC_EVERY:
            for place in range(len(points)):
                _add_point(replay, prior.critic, board, points[place], 1 + (place + turn) % LOOKS)
        if moves[turn, 1]:
            _add_position(replay, prior.moves, turn, moves[turn, 0])
        play(board, moves[turn, 0])
        if shows_last_moves:
            last, own_last = moves[turn, 0], last
    find_owners(replay.owners, board)


@kernel
def _add_point(replay: _Replay, critic: Critic, board: Board, point: int, looks: int) -> None:
    """List the cells of the first `looks`. Each look must be right by itself, since the next builds on it."""
    end, chain = replay.critic_starts[replay.critic_rows], board.chain[point]
    for number in range(looks):
        for place in range(POINT_CELLS + CHAIN_CELLS * (chain != NOWHERE)):
            look = critic.looks[number]
            replay.critic_cells[end] = (
                look.points[place][point] if place < POINT_CELLS else look.chains[place - POINT_CELLS][chain]
            )
            end += 1
    replay.critic_rows += 1
    replay.critic_starts[replay.critic_rows] = end


@kernel
def _add_position(replay: _Replay, moves: RatedMoves, turn: int, drawn: int) -> None:
    best, row, is_found = best_rating(moves), replay.position_starts[replay.position_count], False
    for number in range(moves.count):
        is_drawn = moves.points[number] == drawn
        if is_drawn or best - moves.ratings[number] < LIKELY_GAP:
            end = replay.row_starts[row]
            for entry in range(moves.row_ends[number - 1] if number else 0, moves.row_ends[number]):
                replay.cells[end], replay.amounts[end] = moves.cells[entry], moves.amounts[entry]
                end += 1
            replay.is_drawn[row], replay.offsets[row] = is_drawn, moves.evolved_parts[number]
            row, is_found = row + 1, is_found or is_drawn
            replay.row_starts[row] = end
    if is_found:
        replay.turns[replay.position_count] = turn
        replay.position_count += 1
        replay.position_starts[replay.position_count] = row
