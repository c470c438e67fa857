"""Finding out whether only the ratios of the weights matter, as for a player that maximises their weighted sum.

Larger weights then always seem better, since the same spread disturbs them less, and they would pile up at the ends of
their ranges with the wrong ratios. So such weights may outgrow their ranges, and each player is shrunk to fit.
"""

import math

import numpy as np

from engine.genes import Vector
from evolve.optimizers.genome import Genome

_TRIALS = 5  # Pairs in a generation, until the games have told.
_LEAST_WHOLE_VALUES = 64  # An integer with fewer has no useful quarter.
_PROOF = 14.0  # The log odds against so many ties by luck.


class ScaleTrial:
    """A pair in which one twin has a quarter of the other's weights must tie exactly, every time."""

    def __init__(self, genome: Genome, evidence: float) -> None:
        self._zero = -genome.origin / genome.steps
        self._lowest, self._highest = genome.low - self._zero, genome.high - self._zero
        is_possible = genome.size > 1 and (self._lowest <= 0).all() and (self._highest >= 0).all()
        is_fine = (genome.grain * _LEAST_WHOLE_VALUES <= genome.high - genome.low).all()
        self.starts_at_zero = not genome.origin.any()
        self._grain, self.evidence = genome.grain, evidence if is_possible and is_fine else -math.inf

    @property
    def is_proven(self) -> bool:
        return self.evidence >= _PROOF

    def pairs(self, available: int) -> int:
        return min(_TRIALS, available // 3) if 0 <= self.evidence < _PROOF else 0

    def twins(self, genomes: Vector) -> Vector:
        """Return players much like these, and the same with a quarter of their weights."""
        quarters, grain = (genomes - self._zero) / 4, np.where(self._grain > 0, self._grain, 1)
        quarters = np.where(self._grain > 0, np.trunc(quarters / grain) * grain, quarters)
        return np.array([self._zero + 4 * quarters, self._zero + quarters])

    def note(self, trials: Vector, others: Vector) -> None:
        """Weigh the leads of its pairs beside those of the others, which may tie often too."""
        usual_ties = (np.count_nonzero(others == 0) + 1) / (len(others) + 1)
        self.evidence += -math.inf if trials.any() else len(trials) * min(-math.log(usual_ties), 1)

    def bounds(self) -> tuple[Vector, Vector]:
        """Return what is left of the ranges: a weight still keeps its sign, if it has only one."""
        return np.where(self._lowest < 0, -np.inf, self._zero), np.where(self._highest > 0, np.inf, self._zero)

    def excess(self, genomes: Vector) -> Vector:
        """Return the factor by which each genome's weights are too large, or 1."""
        weights = genomes - self._zero
        limits = np.where(weights > 0, self._highest, self._lowest)
        factors = np.divide(weights, limits, out=np.zeros_like(weights), where=limits != 0)
        return np.asarray(factors.max(axis=-1, keepdims=True, initial=1))

    def fitted(self, genomes: Vector) -> Vector:
        return self._zero + (genomes - self._zero) / self.excess(genomes) if self.is_proven else genomes
