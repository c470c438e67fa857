"""Turning played games into examples for temporal-difference learning."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.genes import Layout
from engine.learning import Features, ValueExamples
from engine.turns.evaluation import cell_of
from engine.turns.playing import PlayedGame, steps_of
from engine.turns.rules import FeatureKey, Move, Rules, State, seat_to_move

LEARNING_SETTINGS = {"share": 0.5}  # A searched game costs far more than learning from it.


def transcript_of(game: PlayedGame) -> bytes:
    return json.dumps(game, separators=(",", ":")).encode()


class _Trajectory(NamedTuple):
    """One seat's positions in a game."""

    row_lengths: list[int]
    cells: NDArray[np.int32]
    amounts: NDArray[np.float32]
    result: float


def value_examples(
    rules: Rules[State, Move], transcripts: Sequence[bytes], layout: Layout, lags: Sequence[int]
) -> ValueExamples:
    """A game counts once for each seat, since the two seats' features need not mirror each other."""
    parts = [
        part for transcript in transcripts for lag in lags for part in _trajectories(rules, transcript, layout, lag)
    ]
    features = Features(
        starts=np.cumsum([0, *(length for part in parts for length in part.row_lengths)]),
        cells=np.concatenate([np.zeros(0, np.int32), *(part.cells for part in parts)]),
        values=np.concatenate([np.zeros(0, np.float32), *(part.amounts for part in parts)]),
    )
    game_starts = np.cumsum([0, *(len(part.row_lengths) for part in parts)])
    return ValueExamples(features, game_starts, np.ones(game_starts[-1]), np.array([part.result for part in parts]))


@lru_cache(maxsize=512)  # Several children learn from each game.
def _trajectories(rules: Rules[State, Move], transcript: bytes, layout: Layout, lag: int) -> list[_Trajectory]:
    game, cell, trajectories = PlayedGame(*json.loads(transcript)), cache(partial(cell_of, layout=layout)), []
    for seat, states in enumerate(_horizon_states(rules, game, lag)):
        if rows := [_row(rules.features(state, seat), cell) for state in states]:
            cells = np.array([place for row in rows for place, _ in row], np.int32)
            amounts = np.array([amount for row in rows for _, amount in row], np.float32)
            result = float(np.sign(-game.lead if seat else game.lead))
            trajectories.append(_Trajectory([len(row) for row in rows], cells, amounts, result))
    return trajectories


def _row(features: Mapping[FeatureKey, float], cell: Callable[[FeatureKey], int]) -> list[tuple[int, float]]:
    """It is sorted, since the order of a game's dict may vary between processes, and would change the rounding."""
    return sorted([(cell(key), amount) for key, amount in features.items() if amount])


def _horizon_states(rules: Rules[State, Move], game: PlayedGame, lag: int) -> tuple[list[State], list[State]]:
    """Return each seat's states of the kind that its search evaluates.

    Those lie `lag` moves after each of its turns, whoever is then to move: one at an odd depth, and two at an even.
    """
    states: tuple[list[State], list[State]] = ([], [])
    path = [before for before, _, _ in steps_of(rules, game.choices)]
    for number in range(max(game.opening_moves, lag), len(path)):
        states[seat_to_move(rules, path[number - lag])].append(path[number])
    return states
