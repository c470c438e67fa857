"""The baseline for `benchmarks.optimizers`: DEAP's `eaSimple`, as its tutorials set it up, on Go self-play."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from deap import algorithms, base, creator, tools

from engine.game import Player
from engine.genes import Weights
from evolve.jobs.job import Job
from evolve.jobs.schema import Rewards, TournamentSettings
from evolve.optimizers.genome import Genome
from evolve.optimizers.population import seeded
from evolve.stats.seeds import Seeds
from evolve.training.tournament import play_pairs, schedule
from evolve.workers.pools import LocalPool
from evolve.workers.runner import GameRunner

POPULATION = 64
_EVALUATION = TournamentSettings(rounds=8)  # Sixteen games an individual.

creator.create("TextbookFitness", base.Fitness, weights=(1.0,))
creator.create("TextbookIndividual", list, fitness=creator.TextbookFitness)


def textbook_champion(job: Job, sigma: float, budget: int) -> Weights:
    """Evolve the job's genes for `budget` games, and return the last population's best individual."""
    stage, runner = job.stages[0], GameRunner(LocalPool(1))
    genome = Genome(stage.configured_genes, job.start)

    def evaluate_together(_: Callable[..., object], changed: Sequence[list[float]]) -> list[tuple[float]]:
        """`eaSimple` maps over the changed individuals only, and they play each other."""
        if not changed:
            return []
        players = [Player(genome.freeze(np.array(individual))) for individual in changed]
        game_pairs = schedule(_EVALUATION, len(players), 0, None, Seeds(job.settings.seed, 0, runner.games_played))
        standings = play_pairs(partial(runner.play, stage.spec), players, game_pairs, Rewards())
        return [(reward,) for reward in standings.fitness[:, 0].tolist()]

    toolbox = base.Toolbox()
    toolbox.register("evaluate", print)  # Never called: `map` evaluates.
    toolbox.register("map", evaluate_together)
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", tools.cxBlend, alpha=0.5)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=sigma, indpb=0.2)
    with seeded(job.settings.seed) as rng:
        population = [
            creator.TextbookIndividual(row) for row in rng.standard_normal((POPULATION, genome.size)).tolist()
        ]
        while runner.games_played < budget:
            algorithms.eaSimple(population, toolbox, cxpb=0.5, mutpb=0.2, ngen=1, verbose=False)
    return genome.freeze(np.array(tools.selBest(population, 1)[0]))
