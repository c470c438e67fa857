"""The optimisers, all on DEAP populations behind one interface."""

import numpy as np
from numpy.typing import NDArray

from evolve.jobs.schema import CmaSettings, OptimizerSettings, TwinsSettings
from evolve.optimizers.base import Optimizer
from evolve.optimizers.cma import Cma
from evolve.optimizers.ga import GeneticAlgorithm
from evolve.optimizers.genome import Genome
from evolve.optimizers.twins import Twins


def make_optimizer(
    settings: OptimizerSettings, genome: Genome, learnt_slots: NDArray[np.bool_] | None = None
) -> Optimizer:
    if isinstance(settings, TwinsSettings):
        return Twins(settings, genome)
    if isinstance(settings, CmaSettings):
        return Cma(settings, genome)
    return GeneticAlgorithm(settings, genome, learnt_slots)
