"""The optimisers, all on DEAP populations behind one interface."""

from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from evolve.jobs.schema import CmaSettings, GaSettings, OptimizerSettings, TwinsSettings
from evolve.optimizers.base import Optimizer
from evolve.optimizers.cma import Cma
from evolve.optimizers.ga import GeneticAlgorithm
from evolve.optimizers.genome import Genome
from evolve.optimizers.twins import Twins


def make_optimizer(
    settings: OptimizerSettings, genome: Genome, learnt_slots: NDArray[np.bool_] | None = None
) -> Optimizer:
    match settings:
        case GaSettings():
            return GeneticAlgorithm(settings, genome, learnt_slots)
        case TwinsSettings():
            return Twins(settings, genome)
        case CmaSettings():
            return Cma(settings, genome)
    assert_never(settings)  # Each class of OptimizerSettings needs a case above.
