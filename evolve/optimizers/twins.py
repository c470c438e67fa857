"""Twins: each noise vector makes two individuals, mean + e and mean - e, and the mean moves toward the winners.

Time and memory are linear in the genes.
"""

from collections.abc import Sequence

import numpy as np

from engine.genes import Vector
from evolve.jobs.schema import TwinsSettings
from evolve.optimizers.base import State, decay, twins_leads
from evolve.optimizers.genome import Genome
from evolve.optimizers.population import Individual, individuals


class Twins:
    def __init__(self, settings: TwinsSettings, genome: Genome) -> None:
        self._settings, self._genome = settings, genome
        self._pairs = settings.population // 2
        self.state: State = {"mean": np.zeros(genome.size)}

    def ask(self, generation: int, rng: np.random.Generator) -> list[Individual]:
        """The workers wait meanwhile, so it works in place."""
        genomes = np.empty((2 * self._pairs, self._genome.size))
        noise = rng.standard_normal(out=genomes[: self._pairs])
        noise *= self._settings.sigma
        np.negative(noise, out=genomes[self._pairs :])
        genomes += self.state["mean"]
        return individuals(np.clip(genomes, self._genome.low, self._genome.high, out=genomes))

    def rivals(self) -> list[tuple[int, int]]:
        return [(pair, pair + self._pairs) for pair in range(self._pairs)]

    def tell(self, generation: int, population: Sequence[Individual]) -> None:
        fitness = np.array([individual.fitness.values for individual in population])
        genomes = np.array([individual.genome for individual in population])
        noise = (genomes[: self._pairs] - genomes[self._pairs :]) / 2
        outcomes = twins_leads(fitness) / (np.abs(np.subtract(*np.split(fitness[:, 0], 2))).max() or 1.0)  # Up to 1.
        # Not a matrix product, whose rounding changes with the BLAS.
        pull = (outcomes[:, np.newaxis] * noise).sum(axis=0) / np.sqrt(self._pairs)
        step = self._settings.step * decay(generation, self._settings.half_life)
        self.state = {"mean": self._genome.clip(self.state["mean"] + step * pull)}

    def mean(self) -> Vector:
        return self.state["mean"]
