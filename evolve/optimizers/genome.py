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
from evolve.jobs.genes.rules import ConfiguredGene, first_values


class Genome:
    def __init__(self, configured: Sequence[ConfiguredGene], start: Weights) -> None:
        genes, self.layout = [entry.gene for entry in configured], start.layout
        values, is_free, representatives = _places(configured, start)
        lows, highs = (self.layout.by_place([float(getattr(gene, end)) for gene in genes]) for end in ("low", "high"))
        self._signs: Vector | None = None  # By place, if any is the opposite of its slot.
        if any(entry.ties for entry in configured):
            is_free, representatives, signs = _tied(configured, Weights(self.layout, values), is_free, representatives)
            lows, highs = np.where(signs < 0, -highs, lows), np.where(signs < 0, -lows, highs)
            np.maximum.at(lows, representatives, lows.copy())
            np.minimum.at(highs, representatives, highs.copy())
            self._signs = signs if (signs < 0).any() else None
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
        self._lowest, self._highest = lows[is_free], highs[is_free]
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
        if self.layout.is_large and self._signs is None and np.count_nonzero(~is_frozen) <= LARGE:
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
        values = values if self._is_one_to_one else values.take(self.sources)
        return Weights(self.layout, values if self._signs is None else values * self._signs + 0.0)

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
    layout, values = start.layout, first_values(configured, start)
    is_free, representatives = layout.by_place([not entry.frozen for entry in configured]), np.arange(len(values))
    for entry in configured:
        if isinstance(table := entry.gene, Table):
            span = layout.span(table.name)
            is_free[span], representatives[span] = entry.free_cells(), span.start + table.representatives
    is_whole = layout.by_place([entry.gene.kind == "integer" for entry in configured])
    np.rint(values, out=values, where=is_whole & ~is_free[representatives])  # An earlier stage may have had it real.
    return values, is_free, representatives


def _tied(
    configured: Sequence[ConfiguredGene], start: Weights, is_free: NDArray[np.bool_], copied: NDArray[np.int64]
) -> tuple[NDArray[np.bool_], NDArray[np.int64], Vector]:
    """Join the places that ties join. Return which have a slot, the place that each copies, and by which sign.

    If one of them is frozen or its own opposite, all stay as they are.
    """
    from scipy import sparse  # Slow to import.

    size, starts, values = len(copied), start.layout.starts, start.vector
    places = np.arange(size)
    links = [np.stack([places, copied])]  # Each place has a second node, for its opposite.
    for name, tie in ((entry.gene.name, each) for entry in configured for each in entry.ties):
        own, leading = starts[name] + tie.cells, starts[tie.leader] + tie.leading
        if tie.is_firm or (values[own] == tie.sign * values[leading]).all():
            links.append(np.stack([own, leading + size * (tie.sign < 0)]))
    ends = np.hstack([*links, (np.hstack(links) + size) % (2 * size)])
    graph = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), (2 * size, 2 * size))
    plus, minus = sparse.csgraph.connected_components(graph, directed=False)[1].reshape(2, size)
    _, firsts, groups = np.unique(np.minimum(plus, minus), return_index=True, return_inverse=True)
    is_held = (np.bincount(groups, ~is_free[copied] | (plus == minus)) > 0)[groups]
    firsts = firsts[groups]
    return (firsts == places) & ~is_held, firsts, np.where((plus == plus[firsts]) | is_held, 1.0, -1.0)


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
