"""DEAP individuals, and the global generators from which DEAP's operators draw."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from deap import base
from numpy.typing import NDArray

from engine.genes import Vector


class Fitness(base.Fitness):
    """The mean reward a game and then, to break ties, the mean margin."""

    weights = (1.0, 1.0)


class Individual:
    """A genome is replaced, never changed in place, so individuals may share one."""

    def __init__(self, genome: Vector, traits: Mapping[str, NDArray[Any]] | None = None) -> None:
        self.genome = genome
        self.traits = dict(traits or {})  # What else it inherits, such as a learner's state. Crossover averages them.
        self.fitness = Fitness()


def individuals(genomes: Vector) -> list[Individual]:
    return [Individual(genome) for genome in genomes]


@contextmanager
def seeded(seed: int) -> Iterator[np.random.Generator]:
    """Seed `random` for a while, and give a NumPy generator too.

    Each generation is seeded afresh, so a checkpoint needs no generator's state.
    """
    callers_state = random.getstate()
    random.seed(seed)
    try:
        yield np.random.default_rng(seed)
    finally:
        random.setstate(callers_state)
