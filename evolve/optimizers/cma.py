"""CMA-ES, through DEAP's strategy. It learns how genes depend on each other, at a cost cubic in their number."""

from collections.abc import Sequence

import numpy as np
from deap import cma
from threadpoolctl import ThreadpoolController

from engine.genes import Vector
from evolve.jobs.schema import CmaSettings
from evolve.optimizers.base import State
from evolve.optimizers.genome import Genome
from evolve.optimizers.population import Individual, individuals

SLOW_CMA_GENES = 500

_MEMORY = ("centroid", "sigma", "C", "B", "diagD", "pc", "ps", "update_count")
_LEAST_VARIANCE = 1e-20


class _Sample(list[float]):
    """An individual in the form that DEAP's strategy reads."""

    def __init__(self, individual: Individual) -> None:
        super().__init__(individual.genome.tolist())
        self.fitness = individual.fitness


class Cma:
    def __init__(self, settings: CmaSettings, genome: Genome) -> None:
        self._genome = genome
        self._threads = ThreadpoolController()  # Results change with the number of BLAS threads.
        with self._threads.limit(limits=1):
            self._strategy = cma.Strategy(np.zeros(genome.size), settings.sigma, lambda_=settings.population)

    @property
    def state(self) -> State:
        return {name: np.array(getattr(self._strategy, name), dtype=np.float64) for name in _MEMORY}

    @state.setter
    def state(self, state: State) -> None:
        for name in _MEMORY:
            setattr(self._strategy, name, state[name].copy() if state[name].ndim else float(state[name]))

    def ask(self, generation: int, rng: np.random.Generator) -> list[Individual]:
        strategy = self._strategy
        noise = rng.standard_normal((strategy.lambda_, self._genome.size))
        axes = strategy.B
        with self._threads.limit(limits=1):
            # The symmetric root B D B' doesn't depend on which eigenvectors the library happened to pick.
            steps = (noise @ axes * strategy.diagD) @ axes.T
        return individuals(self._genome.clip(strategy.centroid + strategy.sigma * steps))

    def rivals(self) -> None:
        return None

    def tell(self, generation: int, population: Sequence[Individual]) -> None:
        strategy = self._strategy
        with self._threads.limit(limits=1), np.errstate(all="ignore"):
            strategy.update([_Sample(individual) for individual in population])
        # A gene held at its bound loses all variance, and rounding can take that below zero.
        strategy.diagD = np.fmax(strategy.diagD, _LEAST_VARIANCE**0.5)
        strategy.sigma = min(max(strategy.sigma, 1e-12), 1e12)
        strategy.B = np.ascontiguousarray(strategy.B)  # As it comes from a checkpoint; layout affects rounding.

    def mean(self) -> Vector:
        return np.array(self._strategy.centroid)
