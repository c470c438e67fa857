"""Simulated engines, whose true Elo is a known function of genes that each range from 0 to 1."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from engine.genes import Vector

_ELO = 400 / math.log(10)  # In one unit of log odds.
_DRAWS = 0.3  # Their share between equals.
_FAR, _NEAR = 0.18, 0.06  # The standard deviation of a gene's start from its optimum.

Loss = Callable[[Vector], Vector]  # The Elo that each row of genes lies below the optimum.


@dataclass(frozen=True)
class Landscape:
    start: Vector
    loss: Loss
    draws: float = _DRAWS

    def results(self, first: Vector, second: Vector, luck: Vector) -> Vector:
        """Return 1, 0 or -1 for each game of a row of `first` against a row of `second`. Luck is from 0 to 1."""
        score = 1 / (1 + np.exp(np.clip((self.loss(first) - self.loss(second)) / _ELO, -30, 30)))
        reach = self.draws * np.minimum(score, 1 - score)
        results: Vector = (luck < score - reach) * 1.0 + (luck < score + reach) - 1
        return results


class Case(NamedTuple):
    games: int
    draw: Callable[[np.random.Generator], Landscape]  # Each seed has a landscape of its own.


def bowl(genes: int, lost: float, distance: float, shape: str, mixing: float, rng: np.random.Generator) -> Landscape:
    """The start is `lost` Elo below the optimum. Genes differ widely in how much they matter, and all are lopsided."""
    optimum = rng.uniform(0.3, 0.7, genes)
    start = np.clip(optimum + distance * rng.standard_normal(genes), 0.02, 0.98)
    sizes, lean = np.exp(0.75 * rng.standard_normal(genes)), rng.uniform(-1, 1, genes)
    blend = np.eye(genes) + mixing * rng.standard_normal((genes, genes)) / math.sqrt(genes)

    def unscaled(points: Vector) -> Vector:
        gaps = (points - optimum) * sizes
        gaps = gaps @ blend if mixing else gaps
        if shape == "kinked":  # One side is up to three times as steep as the other.
            return np.asarray((gaps**2 * (1 + 0.5 * lean * np.sign(gaps))).sum(axis=-1))
        skew = 5 * lean / np.maximum(sizes, 1)  # One side is a wall, and the other a slope.
        return np.asarray((2 * (np.expm1(skew * gaps) - skew * gaps) / skew**2).sum(axis=-1))

    scale = lost / unscaled(start)
    return Landscape(start, lambda points: scale * unscaled(points))


def perfect(rng: np.random.Generator) -> Landscape:
    """A bowl of 12 genes that starts at its optimum."""
    state = rng.bit_generator.state
    loss = bowl(12, 150, _FAR, "kinked", 0, rng).loss
    rng.bit_generator.state = state
    return Landscape(rng.uniform(0.3, 0.7, 12), loss)


def _quartic(x: Vector) -> Vector:
    return x**2 * (x - x**2 - 1)


# The test functions of Coulom's "CLOP: Confident Local Optimization for Noisy Black-Box Parameter Tuning" (2011):
# log odds over one or two variables from -1 to 1, and the point at which they are highest.
_CLOP: dict[str, tuple[Callable[..., Vector], tuple[float, ...]]] = {
    "LOG": (lambda x: 2 * np.log(4 * x + 4.1) - 4 * x - 3, (-0.525,)),
    "FLAT": (lambda x: 0.2 / (1 + 6 * (x + 0.6) ** 2 + (x + 0.6) ** 3), (-0.6,)),
    "POWER": (
        lambda x: 0.05 * (x + 1) ** 2 - ((x + 1) / 2) ** 20,
        (brentq(lambda x: 0.1 * (x + 1) - 10 * ((x + 1) / 2) ** 19, 0, 1),),
    ),
    "ANGLE": (lambda x: -np.where(x < -0.2, 2 * np.sqrt(abs(0.3 - x)), np.sqrt(x + 2.2)), (-0.2,)),
    "STEP": (lambda x: np.select([x < -0.8, x <= -0.3, x < 0.8], [-2, 6 * x + 2.8, -(x + 0.3) / 1.1], -2), (-0.3,)),
    "ROSENBROCK": (lambda x, y: -0.1 * ((1 - 4 * x) ** 2 + (10 * y + 4 - 16 * x**2) ** 2), (0.25, -0.3)),
    "CORRELATED": (lambda x, y: 0.2 * (_quartic(10 * (x + y + 0.1)) + _quartic(x - y + 0.9)), (-0.5, 0.4)),
}


def clop(name: str, rng: np.random.Generator) -> Landscape:
    """Four genes, over which copies of the function are averaged as in the paper. There are no draws."""
    function, optimum = _CLOP[name]
    best = function(*map(np.array, optimum))

    def loss(points: Vector) -> Vector:
        variables = (2 * points[..., place :: len(optimum)] - 1 for place in range(len(optimum)))
        return np.asarray(_ELO * (best - function(*variables).mean(axis=-1)))

    return Landscape(np.full(4, 0.5), loss, draws=0)


def _bowl_case(genes: int, lost: int, games: int, shape: str, mixing: float = 0) -> tuple[str, Case]:
    distance = _NEAR if lost <= 30 else _FAR
    name = f"{genes} {'correlated' if mixing else shape}, {lost} Elo"
    return name, Case(games, partial(bowl, genes, lost, distance, shape, mixing))


CASES = dict(
    [
        _bowl_case(4, 100, 2_000, "kinked"),
        _bowl_case(12, 150, 5_000, "skewed"),
        _bowl_case(12, 25, 20_000, "kinked"),
        _bowl_case(12, 150, 10_000, "skewed", mixing=0.8),
        _bowl_case(40, 200, 20_000, "kinked"),
        _bowl_case(40, 30, 50_000, "skewed"),
        _bowl_case(40, 200, 20_000, "kinked", mixing=0.8),
        _bowl_case(200, 300, 100_000, "skewed"),
        *((name, Case(10_000, partial(clop, name))) for name in _CLOP),
    ]
)
NO_HARM = Case(10_000, perfect)
