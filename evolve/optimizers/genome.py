"""The space that optimisers search, and the freezing of its points into weights.

A genome has one float, in a slot of its own, for each weight that isn't frozen: its distance from the start, in that
gene's steps. So every optimiser starts at the origin, and a sigma means the same for genes of any scale.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.genes import Gene, Table, Vector, Weights
from engine.genes.values import LARGE, PatchedWeights
from evolve.jobs.gene_rules import ConfiguredGene


class Genome:
    def __init__(self, configured: Sequence[ConfiguredGene], start: Weights) -> None:
        genes, self.layout = [entry.gene for entry in configured], start.layout
        values, is_free, representatives = _places(configured, start)
        self.size = int(is_free.sum())
        # Each place of a weights vector is a copy of a slot or, after those, of a frozen value.
        is_frozen = ~is_free[representatives]
        self.sources = np.where(
            is_frozen, self.size + np.cumsum(is_frozen) - 1, np.cumsum(is_free)[representatives] - 1
        )
        self.frozen_values, self._is_one_to_one = values[is_frozen], self.size == len(values)
        self.gene_of_slot = self.layout.gene_of_place[is_free]

        def by_slot(by_gene: Sequence[object]) -> NDArray[Any]:
            return np.array(by_gene)[self.gene_of_slot]

        self.origin: Vector = values[is_free]
        self.steps: Vector = by_slot([_step(gene) for gene in genes])
        self._lowest = by_slot([float(gene.low) for gene in genes])
        self._highest = by_slot([float(gene.high) for gene in genes])
        self._is_whole = by_slot([gene.kind != "real" for gene in genes])
        self.is_choice = by_slot([gene.kind == "choice" for gene in genes])
        # A choice evolves as its place among the choices.
        self._choices = {slot: _allowed(genes[self.gene_of_slot[slot]]) for slot in np.flatnonzero(self.is_choice)}
        for slot, choices in self._choices.items():
            self.origin[slot] = choices.index(self.origin[slot])
            self._lowest[slot], self._highest[slot] = 0, len(choices) - 1
        self._choice_values = np.array([choice for choices in self._choices.values() for choice in choices])
        self._first_choices = np.cumsum([0, *map(len, self._choices.values())])[:-1]
        self.low: Vector = (self._lowest - self.origin) / self.steps
        self.high: Vector = (self._highest - self.origin) / self.steps
        self.groups = _groups(genes, self.gene_of_slot)
        self.group_count = int(self.groups.max(initial=-1)) + 1
        self._base: Weights | None = None
        if self.layout.is_large and np.count_nonzero(~is_frozen) <= LARGE:
            self._base, self._evolving = Weights(self.layout, values), np.flatnonzero(~is_frozen).astype(np.int32)

    def clip(self, genomes: Vector) -> Vector:
        clipped = np.maximum(genomes, self.low)
        return np.minimum(clipped, self.high, out=clipped)

    @property
    def grain(self) -> Vector:
        """The steps from one whole number to the next, or 0 for a real weight."""
        return np.asarray(self._is_whole / self.steps)

    def freeze(self, genome: Vector) -> Weights:
        """Return the weights that a genome plays with, and would ship as."""
        values = np.empty(self.size + (0 if self._base else len(self.frozen_values)))
        free = values[: self.size]
        np.multiply(genome, self.steps, out=free)
        free += self.origin
        np.maximum(free, self._lowest, out=free)
        np.minimum(free, self._highest, out=free)
        np.rint(free, out=free, where=self._is_whole)
        free += 0.0  # No negative zeros.
        if self._choices:
            free[self.is_choice] = self._choice_values[self._first_choices + free[self.is_choice].astype(np.int64)]
        if self._base:
            return PatchedWeights(self._base, self._evolving, free[self.sources[self._evolving]])
        values[self.size :] = self.frozen_values
        return Weights(self.layout, values if self._is_one_to_one else values.take(self.sources))

    def mean(self, genomes: Vector) -> Vector:
        """Return a population's mean, with the commonest value of each choice."""
        mean: Vector = genomes.mean(axis=0)
        for slot in self._choices:
            values, counts = np.unique(np.rint(genomes[:, slot]), return_counts=True)
            mean[slot] = values[counts.argmax()]
        return mean


def _places(
    configured: Sequence[ConfiguredGene], start: Weights
) -> tuple[Vector, NDArray[np.bool_], NDArray[np.int64]]:
    """For each place of a weights vector: its first value, whether it has a slot, and the place that it copies."""
    layout = start.layout
    lows, highs = (
        layout.by_place([float(getattr(entry.gene, end)) for entry in configured]) for end in ("low", "high")
    )
    pinned = layout.by_place([np.nan if entry.value is None else entry.value for entry in configured])
    is_free, representatives = layout.by_place([not entry.frozen for entry in configured]), np.arange(len(lows))
    for entry in configured:
        if isinstance(table := entry.gene, Table):
            span = layout.span(table.name)
            is_free[span], representatives[span] = entry.free_cells(), span.start + table.representatives
            pinned[span] = np.nan if entry.cell_values is None else entry.cell_values
    values = np.where(np.isnan(pinned), np.minimum(np.maximum(start.vector, lows), highs), pinned)
    is_whole = layout.by_place([entry.gene.kind == "integer" for entry in configured])
    np.rint(values, out=values, where=is_whole & ~is_free[representatives])  # An earlier stage may have had it real.
    return values, is_free, representatives


def _groups(genes: Sequence[Gene], gene_of_slot: NDArray[np.int32]) -> NDArray[np.int64]:
    """Number the slots' groups in the order in which they begin. A weight without a group is one of its own."""
    numbers, slots = np.unique(gene_of_slot, return_index=True)
    first_slots: dict[str, int] = {}
    leaders = np.full(len(genes), -1)
    for number, slot in zip(numbers.tolist(), slots.tolist(), strict=True):
        if group := genes[number].group:
            leaders[number] = first_slots.setdefault(group, slot)
    all_slots = np.arange(len(gene_of_slot))
    leader_of_slot = np.where(leaders[gene_of_slot] < 0, all_slots, leaders[gene_of_slot])
    return np.asarray(np.cumsum(leader_of_slot == all_slots)[leader_of_slot] - 1)


def _allowed(gene: Gene) -> list[float]:
    return [choice for choice in gene.choices if gene.low <= choice <= gene.high]


def _step(gene: Gene) -> float:
    if gene.kind == "choice":
        return 1.0
    span = gene.high - gene.low
    usual = max(span / 10, 1.0) if gene.kind == "integer" else span / 10
    return float(min(gene.step or usual, span) or 1.0)
