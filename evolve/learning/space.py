"""The weights that a stage's lessons work on."""

import numpy as np
from numpy.typing import NDArray

from engine.genes import Vector
from engine.learning import LearningPlan
from evolve.optimizers.genome import Genome


class Space:
    """What all the lessons of a stage share. A worker gets it once."""

    def __init__(self, genome: Genome, is_learnt: NDArray[np.bool_], plan: LearningPlan | None = None) -> None:
        self.genome, self.is_learnt = genome, is_learnt  # By gene.
        self.slots = genome.sources.astype(np.uint32)
        self.learns = is_learnt[genome.gene_of_slot]  # By slot.
        self.slot_counts = np.bincount(genome.gene_of_slot, minlength=len(is_learnt))  # By gene.
        self._smoothing, self._feature_sizes = (plan.smoothing, plan.feature_sizes) if plan else (None, {})

    def units(self, typical_features: Vector) -> NDArray[np.float32]:
        """Return one over each slot's feature size, which is the plan's or else its gene's, or 0 if it can't learn."""
        is_known = self.is_learnt & (typical_features > 0)
        by_gene = np.divide(1, typical_features, out=np.zeros(len(is_known)), where=is_known)
        units = np.repeat(by_gene.astype(np.float32), self.slot_counts)
        for name, sizes in self._feature_sizes.items():
            slots = self.slots[self.genome.layout.span(name)]
            is_free = slots < self.genome.size
            units[slots[is_free]] = self.learns[slots[is_free]] / np.broadcast_to(np.ravel(sizes), len(slots))[is_free]
        return units

    def smoothed(self, before: Vector, after: Vector) -> Vector:
        """Return the genome `after` a lesson, with each change shared among the weights that the plan calls alike."""
        if (rows := self._smoothing) is None:
            return after
        change = (after - before) * self.genome.steps
        by_place = np.append(change, np.zeros(len(self.genome.frozen_values)))[self.slots]
        lengths, shares = np.diff(rows.starts), np.asarray(1.0 if rows.values is None else rows.values)
        owners = np.repeat(np.arange(len(by_place)), lengths)
        taken = np.bincount(owners, by_place[np.asarray(rows.cells)] * shares, len(by_place))
        by_slot = np.bincount(self.slots, np.where(lengths > 0, taken, by_place)) / np.bincount(self.slots)
        return before + np.where(self.learns, by_slot[: len(change)] / self.genome.steps, 0.0)
