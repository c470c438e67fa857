"""The optimisers, all on DEAP populations behind one interface."""

from evolve.jobs.schema import CmaSettings, OptimizerSettings, TwinsSettings
from evolve.optimizers.base import Optimizer
from evolve.optimizers.cma import Cma
from evolve.optimizers.ga import GeneticAlgorithm
from evolve.optimizers.genome import Genome
from evolve.optimizers.twins import Twins


def make_optimizer(settings: OptimizerSettings, genome: Genome) -> Optimizer:
    if isinstance(settings, TwinsSettings):
        return Twins(settings, genome)
    if isinstance(settings, CmaSettings):
        return Cma(settings, genome)
    return GeneticAlgorithm(settings, genome)
