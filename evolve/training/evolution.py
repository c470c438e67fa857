"""One generation: the optimiser breeds a population, which may learn, and is then told how it did in a tournament."""

import math
from dataclasses import dataclass

import numpy as np

from engine.game import Figure, Player
from engine.genes import MAX_GENES, Vector, Weights
from evolve.jobs.stage import Stage
from evolve.learning.teacher import Teacher
from evolve.optimizers import make_optimizer
from evolve.optimizers.base import polyak_average
from evolve.optimizers.ga import GeneticAlgorithm
from evolve.optimizers.population import seeded
from evolve.stats.seeds import Seeds, Stream
from evolve.training.evaluator import Evaluator
from evolve.training.roster import Roster
from evolve.training.state import StageState
from evolve.training.tournament import Standings


@dataclass(frozen=True)
class Generation:
    number: int
    losses: list[Figure]  # Of its children's lessons.
    rewards: Vector  # Each individual's fitness.
    standings: Standings
    diversity: float  # The genes' mean standard deviation, in steps.
    mean: Weights
    incumbent: Player  # The population's mean, or its best individual: see Roster.
    ranked: list[Weights]  # The population, best first.


class Evolution:
    """All that it learns goes into `state`, from which another Evolution can carry on."""

    def __init__(
        self, stage: Stage, state: StageState, roster: Roster, evaluator: Evaluator, teacher: Teacher | None
    ) -> None:
        self._settings, self._state, self._roster, self._evaluator = stage.settings, state, roster, evaluator
        self._genome, self._teacher = roster.genome, teacher
        self._optimizer = make_optimizer(stage, self._genome, teacher.learnt_slots if teacher else None)
        if state.optimizer:
            self._optimizer.state = state.optimizer

    @property
    def model(self) -> GeneticAlgorithm | None:
        """The optimiser, if it is the one that models all the games."""
        return self._optimizer if isinstance(self._optimizer, GeneticAlgorithm) else None

    def advance(self, seeds: Seeds) -> Generation:
        state, number = self._state, seeds.generation
        with seeded(seeds.take(Stream.OPTIMIZER, 1)[0]) as rng:
            population = self._optimizer.ask(number, rng)
            losses = self._teacher.teach(population, number, rng) if self._teacher else []
        genomes = {id(individual.genome): individual.genome for individual in population}  # Clones share theirs.
        frozen = {key: self._genome.freeze(genome) for key, genome in genomes.items()}
        weights = [frozen[id(individual.genome)] for individual in population]
        standings = self._compete(weights, seeds)
        losses = (self._teacher.review(population, number) if self._teacher else []) or losses
        for individual, fitness in zip(population, standings.fitness.tolist(), strict=False):
            individual.fitness.values = fitness
        self._optimizer.tell(number, population)
        centre = self._optimizer.mean()
        mean = self._genome.freeze(centre)
        ranked = [weights[place] for place in standings.ranking() if place < len(weights)]
        if not self.model:
            average = polyak_average(state.average_genome, centre, number)
            state.average_genome = np.where(self._genome.is_choice, centre, average)
        self._remember(ranked, mean)
        state.optimizer, state.generation = self._optimizer.state, number + 1
        incumbent = self._roster.incumbent((ranked[0] if self._roster.incumbent_is_best else mean).vector, number)
        sample = slice(None, None, math.ceil(self._genome.size / MAX_GENES) or 1)  # Only large tables are sampled.
        diversity = float(np.std([individual.genome[sample] for individual in population], axis=0).mean())
        rewards = standings.fitness[: len(weights), 0]
        return Generation(number, losses, rewards, standings, diversity, mean, incumbent, ranked)

    def _compete(self, population: list[Weights], seeds: Seeds) -> Standings:
        players = [
            Player(weights, name=f"individual {place} of generation {seeds.generation}")
            for place, weights in enumerate(population)
        ]
        past = self._roster.past_champions(self._settings.tournament.past_champions)
        return self._evaluator.compete(players, self._optimizer.rivals(), past, seeds)

    def _remember(self, ranked: list[Weights], mean: Weights) -> None:
        state = self._state
        if state.first_best is None:
            state.first_best = ranked[0].vector
        state.mean = mean.vector
        state.finalists = [best.vector for best in ranked[: self._settings.playoff.finalists]]
