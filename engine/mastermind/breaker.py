"""The evolved codebreaker. It works in whole numbers, so that every machine makes the same guess."""

import bisect
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.genes import Weights
from engine.kernels.jit import compiled
from engine.mastermind.genes import (
    BAND_LENGTH,
    BAND_TOPS,
    COULD_WIN,
    CURVE,
    FACTOR,
    KNOTS,
    LOG,
    MOST_REPLY_PEGS,
    OFFSET,
    PART,
)
from engine.mastermind.position import Position
from engine.mastermind.rules import MAX_CODES, Reply, Shape
from engine.mastermind.splits import Sizes

Integers = NDArray[np.int64]

_ONE = 1024  # In fixed point. No logarithm of a size lies near enough to a rounding step for machines to differ.


def _curve_geometry() -> Integers:
    """For each size: its logarithm, the knot below it, and how far it is toward the next on that scale."""
    sizes, knots = np.maximum(np.arange(MAX_CODES + 1), 1), np.array(KNOTS)
    logs = np.rint(np.log2(sizes) * _ONE).astype(np.int64)
    below = np.minimum(np.searchsorted(knots, sizes, side="right") - 1, len(knots) - 2)
    along = (logs - logs[knots[below]]) * _ONE // np.diff(logs[knots])[below]
    return np.stack([logs, below, along], axis=1)


_GEOMETRY = _curve_geometry()
_PART_COSTS = np.zeros(MAX_CODES + 1, np.int64)  # Working space.


@cache
def _reply_genes(pegs: int) -> Integers:
    """For each reply but the win, the number of the reply whose genes it uses."""
    scale = min(MOST_REPLY_PEGS, pegs)
    replies = [(black * scale // pegs, both * scale // pegs) for both in range(pegs + 1) for black in range(both + 1)]
    return np.array([Reply(black, both - black).number for black, both in replies[:-1]])


@lru_cache(maxsize=8000)
def _guesses_made(shape: Shape, band: bytes) -> dict[bytes, int]:
    """The guesses of a band's genes so far, by position. In a population, most bands are shared by many."""
    return {}


class Breaker:
    """A Strategy."""

    def __init__(self, weights: Weights, shape: Shape) -> None:
        bands = weights.vector.astype(np.int64).reshape(-1, BAND_LENGTH)
        self._bands, self._replies = bands[1:] + bands[0], _reply_genes(shape.pegs)
        self._made = [_guesses_made(shape, band.tobytes()) for band in self._bands]

    def __call__(self, position: Position) -> int:
        band = bisect.bisect_left(BAND_TOPS, len(position.remaining))
        guess = self._made[band].get(position.key, position.decisive_guess)
        if guess is None:
            guesses, sizes = position.splits
            count, genes = len(position.remaining), self._bands[band]
            row = compiled(_cheapest)(sizes, count, genes, self._replies, _GEOMETRY, _PART_COSTS)
            guess = self._made[band][position.key] = int(guesses[row])
        return guess


def _cheapest(sizes: Sizes, count: int, genes: Integers, replies: Integers, geometry: Integers, costs: Integers) -> int:
    """Return the first row of the least cost. Costs are in thousandths of a gene's unit."""
    for size in range(count):
        log, below, along = geometry[size, 0], CURVE + geometry[size, 1], geometry[size, 2]
        costs[size] = size * (genes[LOG] * log + genes[below] * (_ONE - along) + genes[below + 1] * along) // _ONE
    best, least = 0, 0
    for row in range(len(sizes)):
        cost = 1000 * genes[COULD_WIN] * sizes[row, -1]
        for reply in range(len(replies)):
            size, kind = sizes[row, reply], replies[reply]
            cost += costs[size] * (1000 + genes[FACTOR + kind]) + (size > 0) * 1000 * (
                genes[PART] + genes[OFFSET + kind]
            )
        if row == 0 or cost < least:
            best, least = row, cost
    return best
