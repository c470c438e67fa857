"""The optimisers, all on DEAP populations behind one interface."""

from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from evolve.jobs.schema import ClassicSettings, CmaSettings, GaSettings, TwinsSettings
from evolve.jobs.stage import Stage
from evolve.optimizers.base import Optimizer
from evolve.optimizers.classic import ClassicGa
from evolve.optimizers.cma import Cma
from evolve.optimizers.ga import GeneticAlgorithm
from evolve.optimizers.genome import Genome
from evolve.optimizers.twins import Twins


def make_optimizer(stage: Stage, genome: Genome, learnt_slots: NDArray[np.bool_] | None = None) -> Optimizer:
    match settings := stage.settings.optimizer:
        case GaSettings():
            return GeneticAlgorithm(stage, genome, learnt_slots)
        case ClassicSettings():
            return ClassicGa(settings, genome, learnt_slots)
        case TwinsSettings():
            return Twins(settings, genome)
        case CmaSettings():
            return Cma(settings, genome)
    assert_never(settings)  # Each class of OptimizerSettings needs a case above.
