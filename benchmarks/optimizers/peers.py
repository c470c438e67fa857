"""Other tuners on a simulated engine. Each takes a list of its settings, and returns the point that each one found."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.optimizers.landscapes import Landscape
from engine.genes import Vector

Settings = dict[str, float]

_ALPHA, _GAMMA, _STABILITY = 0.602, 0.101, 0.1


def spsa_gains(pairs: int) -> Iterator[tuple[float, float]]:
    """Yield OpenBench's schedule: c as a multiple of c_end, and a / c as a multiple of r_end * c_end."""
    for k in range(1, pairs + 1):
        c = (pairs / k) ** _GAMMA
        yield c, ((_STABILITY * pairs + pairs) / (_STABILITY * pairs + k)) ** _ALPHA / c


def spsa(land: Landscape, games: int, settings: Sequence[Settings], rng: np.random.Generator) -> Vector:
    """One pair an iteration. All the settings run side by side."""
    c_end, r_end = (np.array([[each[key]] for each in settings]) for key in ("c_end", "r_end"))
    theta = np.tile(land.start, (len(settings), 1))
    for c, gain in spsa_gains(games // 2):
        step = c_end * np.sign(rng.random(theta.shape[1]) - 0.5)
        plus, minus = (theta + c * step).clip(0, 1), (theta - c * step).clip(0, 1)
        lead = land.results(plus, minus, rng.random((2, 1))).sum(axis=0)
        theta = (theta + gain * r_end * lead[:, np.newaxis] * step).clip(0, 1)
    return theta


def _cmaes(land: Landscape, games: int, settings: Settings, rng: np.random.Generator) -> Vector:
    """In each round, every individual plays one game against another, as in a sampled tournament."""
    import cmaes

    size, rounds, seed = int(settings["population"]), int(settings["games_each"]), int(rng.integers(2**31))
    tuner = cmaes.CMA(
        land.start, settings["sigma"], seed=seed, population_size=size, lr_adapt=bool(settings["lr_adapt"])
    )
    for _ in range(2 * games // (size * rounds)):
        asked = np.array([tuner.ask() for _ in range(size)])
        first, second = rng.permuted(np.tile(np.arange(size), (rounds, 1)), axis=1).reshape(-1, 2).T
        results = land.results(asked[first].clip(0, 1), asked[second].clip(0, 1), rng.random(len(first)))
        costs = np.bincount(second, results, size) - np.bincount(first, results, size)
        outside = np.abs(asked - asked.clip(0, 1)).sum(axis=1)  # It breaks ties toward the range.
        tuner.tell(list(zip(asked, costs + outside / (1 + outside), strict=True)))
    return np.asarray(tuner.mean.clip(0, 1))


def _tbpsa(land: Landscape, games: int, settings: Settings, rng: np.random.Generator) -> Vector:
    """Each candidate plays the start, since TBPSA compares values across generations."""
    import nevergrad

    each, space = int(settings["games_each"]), nevergrad.p.Array(init=np.zeros(len(land.start)))
    space.random_state = np.random.RandomState(rng.integers(2**31))
    tuner = nevergrad.optimizers.ParametrizedTBPSA(naive=False, initial_popsize=int(settings["population"]))(
        space, budget=games // each
    )

    def point(value: Vector) -> Vector:
        return np.asarray((land.start + settings["sigma"] * value).clip(0, 1))

    for _ in range(games // each):
        candidate = tuner.ask()
        tuner.tell(candidate, -float(land.results(point(candidate.value), land.start, rng.random(each)).mean()))
    return point(tuner.recommend().value)


Tuner = Callable[[Landscape, int, Sequence[Settings], np.random.Generator], Vector]


class Peer(NamedTuple):
    tune: Tuner
    search: list[Settings]
    seeds: int  # On which each of those is tried.


def _one_by_one(tune: Callable[[Landscape, int, Settings, np.random.Generator], Vector]) -> Tuner:
    return lambda land, games, settings, rng: np.array([tune(land, games, each, rng) for each in settings])


def _grid(**values: Sequence[float]) -> list[Settings]:
    return [dict(zip(values, chosen, strict=True)) for chosen in itertools.product(*values.values())]


PEERS = {
    "SPSA": Peer(
        spsa,
        _grid(
            c_end=[1 / 40, 1 / 20, 1 / 10, 1 / math.sqrt(50), 1 / 5, 3 / 10, 2 / 5],
            r_end=[0.000125, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.032],
        ),
        seeds=10,
    ),
    "cmaes": Peer(
        _one_by_one(_cmaes), _grid(sigma=[0.05, 0.2], population=[16, 64], games_each=[16], lr_adapt=[0, 1]), 3
    ),
    "nevergrad": Peer(_one_by_one(_tbpsa), _grid(sigma=[0.05, 0.2], population=[8, 32], games_each=[64]), 3),
}
