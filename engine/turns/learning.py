"""Turning played games into examples for temporal-difference learning."""

import json
from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate

import numpy as np

from engine.genes import Weights
from engine.learning import Features, ValueExamples
from engine.turns.evaluation import cell_of
from engine.turns.playing import PlayedGame, steps_of
from engine.turns.rules import Move, Rules, State

LEARNING_SETTINGS = {"share": 0.5}  # A searched game costs far more than learning from it.


def transcript_of(game: PlayedGame) -> bytes:
    return json.dumps(game, separators=(",", ":")).encode()


def value_examples(
    rules: Rules[State, Move], transcripts: Sequence[bytes], weights: Weights, depth: int
) -> ValueExamples:
    """A game counts once for each seat, since the two seats' features need not mirror each other."""
    cell = cache(partial(cell_of, weights=weights))
    rows, lengths, results = [], [], []
    for transcript in transcripts:
        game = PlayedGame(*json.loads(transcript))
        for seat, states in enumerate(_horizon_states(rules, game, depth)):
            if states:
                rows += [
                    [(cell(key), amount) for key, amount in rules.features(state, seat).items() if amount]
                    for state in states
                ]
                lengths.append(len(states))
                results.append(np.sign(-game.lead if seat else game.lead))
    starts = np.array([0, *accumulate(lengths)], np.int64)
    return ValueExamples(Features.from_rows(rows), starts, np.ones(len(rows), np.int8), np.array(results, np.float64))


def _horizon_states(rules: Rules[State, Move], game: PlayedGame, depth: int) -> tuple[list[State], list[State]]:
    """Return each seat's states of the kind that its search evaluates.

    At an even depth those are the states where it is to move, and at an odd depth those that its moves lead to.
    """
    states: tuple[list[State], list[State]] = ([], [])
    for before, _, after in list(steps_of(rules, game.choices))[game.opening_moves :]:
        state = after if depth % 2 else before
        if rules.scores(state) is None:
            states[rules.to_move(before)].append(state)
    return states
