"""The weights that a stage's lessons work on."""

import numpy as np
from numpy.typing import NDArray

from evolve.optimizers.genome import Genome


class Space:
    """What all the lessons of a stage share. A worker gets it once."""

    def __init__(self, genome: Genome, is_learnt: NDArray[np.bool_]) -> None:
        self.genome, self.is_learnt = genome, is_learnt  # By gene.
        self.slots = genome.sources.astype(np.uint32)
        self.learns = is_learnt[genome.gene_of_slot]  # By slot.
        self.slot_counts = np.bincount(genome.gene_of_slot, minlength=len(is_learnt))  # By gene.
