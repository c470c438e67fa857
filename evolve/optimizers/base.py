"""What the trainer asks of an optimiser."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from engine.genes import Vector
from evolve.optimizers.population import Individual

State = dict[str, Vector]
TRAIT = "trait."  # In a state, before a trait's name.

_RECENCY = 8  # The running average covers about the last eighth of a stage.


class Optimizer(Protocol):
    """Ask and tell, once a generation. Both run under `population.seeded`.

    It works on genomes: each free weight's distance from the start, in its gene's steps. It keeps them in range with
    `Genome.clip`. A fitness is (mean reward, mean margin), and higher is better.
    """

    state: State  # All that it remembers after a `tell`, as arrays. Setting it resumes the optimiser.

    def ask(self, generation: int, rng: np.random.Generator) -> list[Individual]:
        """Return the generation's individuals, none of which has a fitness."""

    def rivals(self) -> list[tuple[int, int]] | None:
        """Name the individuals that must play each other, or leave it to the tournament."""

    def tell(self, generation: int, population: Sequence[Individual]) -> None:
        """Learn from the same individuals, in the same order, each now with its fitness."""

    def mean(self) -> Vector:
        """Return the genome that stands for the population, such as its mean."""


def traits_in(state: State) -> State:
    return {key.removeprefix(TRAIT): value for key, value in state.items() if key.startswith(TRAIT)}


def decay(generation: int, half_life: float | None) -> float:
    """Return a factor that is 1 at first, 1/2 after one half-life, 1/3 after two, and so on."""
    return 1.0 if half_life is None else half_life / (half_life + generation)


def polyak_average(average: Vector | None, newest: Vector, generation: int) -> Vector:
    """A mean wanders with the luck of each generation, and a running average cancels much of that."""
    return newest if average is None else average + (newest - average) * _RECENCY / (_RECENCY + generation)


def twins_leads(fitness: Vector) -> Vector:
    """Return how far each of the first half led its twin. A lead in margin is half the least lead in reward."""
    rewards, margins = np.subtract(*np.split(fitness, 2)).T
    decided = np.abs(rewards[rewards != 0])
    least = decided.min() if len(decided) else 1.0
    return np.asarray(np.where(rewards != 0, rewards, np.sign(margins) * least / 2))
