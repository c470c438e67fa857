"""Positions and weights for the tests of Othello."""

import functools

import numpy as np

from engine.genes import Weights
from engine.othello.board import read_board
from engine.othello.evaluation.evaluate import Position, evaluate, set_position, tables_of
from engine.othello.evaluation.genes import OTHELLO_GENES
from tests.support import naive_othello

SHORTEST_GAME = "d3c3b3d2e1d6d7e3f4"  # Black takes every disc.


@functools.cache
def random_weights():
    rng = np.random.default_rng(1)
    values = {gene.name: rng.integers(-99, 100, gene.size)[gene.representatives] for gene in OTHELLO_GENES}
    return Weights.of(OTHELLO_GENES, {gene.name: values[gene.name].reshape(gene.shape) for gene in OTHELLO_GENES})


@functools.cache
def random_games():
    return [bytes(naive_othello.random_game(seed)) for seed in range(12)]


@functools.cache
def random_positions():
    return [position for game in random_games() for position in naive_othello.positions(game)]


def with_empties(count):
    return [(marks, side) for marks, side in random_positions() if marks.count("-") == count]


def value_of(marks, side, weights=None):
    """Evaluate a position from scratch, in Python."""
    position = Position()
    set_position(position, *read_board(f"{marks} {side}"))
    return evaluate(position, tables_of(weights or random_weights()))
