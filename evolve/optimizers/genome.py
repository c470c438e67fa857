"""The space that optimisers search, and the freezing of its points into weights.

A genome has one float for each gene that isn't frozen: its distance from the start, in that gene's steps.
So every optimiser starts at the origin, and a sigma means the same for genes of any scale.
"""

from collections.abc import Sequence

import numpy as np

from engine.genes import Gene, Vector, Weights
from evolve.jobs.gene_rules import ConfiguredGene


class Genome:
    def __init__(self, configured: Sequence[ConfiguredGene], start: Weights) -> None:
        self._names = start.names
        self._values = np.array(
            [_start_value(rule, value) for rule, value in zip(configured, start.vector, strict=True)]
        )
        self._free = np.flatnonzero([not rule.frozen for rule in configured])
        genes = [rule.gene for rule in configured if not rule.frozen]
        # A choice evolves as its place among the choices.
        self._choices = {slot: _allowed(gene) for slot, gene in enumerate(genes) if gene.kind == "choice"}
        self._origin = self._values[self._free]
        self._lowest, self._highest = np.array([(gene.low, gene.high) for gene in genes], dtype=np.float64).T.copy()
        self.steps = np.array([_step(gene) for gene in genes])
        for slot, choices in self._choices.items():
            self._origin[slot] = choices.index(self._origin[slot])
            self._lowest[slot], self._highest[slot] = 0, len(choices) - 1
        self._is_whole = np.array([gene.kind != "real" for gene in genes])

        self.size = len(genes)
        self.low: Vector = (self._lowest - self._origin) / self.steps
        self.high: Vector = (self._highest - self._origin) / self.steps
        self.is_choice = np.array([gene.kind == "choice" for gene in genes])
        self._choice_values = np.array([choice for choices in self._choices.values() for choice in choices])
        self._first_choices = np.cumsum([0, *map(len, self._choices.values())])[:-1]
        numbers: dict[object, int] = {}
        self.groups = np.array(
            [numbers.setdefault(gene.group or slot, len(numbers)) for slot, gene in enumerate(genes)]
        )
        self.group_count = len(numbers)

    def clip(self, genomes: Vector) -> Vector:
        return np.minimum(np.maximum(genomes, self.low), self.high)

    def freeze(self, genome: Vector) -> Weights:
        """Return the weights that a genome plays with, and would ship as."""
        free = genome * self.steps
        free += self._origin
        np.maximum(free, self._lowest, out=free)
        np.minimum(free, self._highest, out=free)
        np.rint(free, out=free, where=self._is_whole)
        free += 0.0  # No negative zeros.
        if self._choices:
            free[self.is_choice] = self._choice_values[self._first_choices + free[self.is_choice].astype(np.int64)]
        if self.size == len(self._values):
            return Weights(self._names, free)
        values = self._values.copy()
        values[self._free] = free
        return Weights(self._names, values)

    def mean(self, genomes: Vector) -> Vector:
        """Return a population's mean, with the commonest value of each choice."""
        mean: Vector = genomes.mean(axis=0)
        for slot in self._choices:
            values, counts = np.unique(np.rint(genomes[:, slot]), return_counts=True)
            mean[slot] = values[counts.argmax()]
        return mean


def _allowed(gene: Gene) -> list[float]:
    return [choice for choice in gene.choices if gene.low <= choice <= gene.high]


def _start_value(rule: ConfiguredGene, value: float) -> float:
    if rule.value is not None:
        return float(rule.value)
    return float(min(max(value, rule.gene.low), rule.gene.high))


def _step(gene: Gene) -> float:
    if gene.kind == "choice":
        return 1.0
    span = gene.high - gene.low
    usual = max(span / 10, 1.0) if gene.kind == "integer" else span / 10
    return float(min(gene.step or usual, span) or 1.0)
