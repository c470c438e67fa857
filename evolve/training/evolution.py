"""One stage of a run: generation after generation, and then the playoff. It touches no file."""

from dataclasses import astuple, dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.game import Player
from engine.genes import Vector, Weights
from evolve.games.loading import figures_of
from evolve.jobs.gene_rules import ConfiguredGene
from evolve.jobs.job import Stage
from evolve.jobs.schema import GaSettings
from evolve.optimizers import make_optimizer
from evolve.optimizers.genome import Genome
from evolve.optimizers.population import seeded
from evolve.stats.elo import Elo, Estimate
from evolve.stats.seeds import Seeds, Use
from evolve.store.checkpoint import Checkpoint
from evolve.training.evaluator import Anchor, Evaluator, Measurement, Metric
from evolve.training.playoff import play_off
from evolve.training.self_play import SelfPlayEvaluator
from evolve.training.solo import SoloEvaluator
from evolve.training.tournament import Standings
from evolve.workers.runner import GameRunner

START, FIRST_BEST = "the start", "generation 0's best"

_RECENCY = 8  # The running average of the means covers about the last eighth of a stage.


@dataclass(frozen=True)
class Generation:
    number: int
    rewards: Vector  # Each individual's fitness.
    standings: Standings
    diversity: float  # The genes' mean standard deviation, in steps.
    mean: Weights
    leader: Player  # The best guess at a champion so far.
    measurement: Measurement | None


def evaluator_of(stage: Stage, runner: GameRunner) -> Evaluator:
    return (SoloEvaluator if stage.is_solo else SelfPlayEvaluator)(stage, partial(runner.play, stage.spec))


def is_measured(generation: int, every: int) -> bool:
    """Progress is fastest at first, so generations 1, 2, 4 and so on are measured too, up to `every`."""
    return generation % every == 0 or (generation < every and generation.bit_count() == 1)


class Evolution:
    """All that it learns goes into `state`, from which another Evolution can carry on.

    It keeps these weights there: `start`, `first_best`, `mean`, `rung`, the last generation's `finalists`
    and the `past` champions, which are the leaders at the latest measurements. `average_genome` is not frozen.
    `held` marks the genes that the game has gained since the stage began.
    """

    def __init__(self, stage: Stage, seed: int, state: Checkpoint, runner: GameRunner) -> None:
        self._stage, self._settings, self._seed, self._state = stage, stage.settings, seed, state
        self._names = tuple(state.gene_names)
        self._evaluator = evaluator_of(stage, runner)
        held = state.kept.get("held", np.zeros(len(self._names)))
        genes = [
            ConfiguredGene(own.gene, True) if still else own
            for own, still in zip(stage.configured_genes, held, strict=True)
        ]
        self._genome = Genome(genes, Weights(self._names, state.kept["start"]))
        self._start = Player(self._genome.freeze(np.zeros(self._genome.size)), name=START)
        self._optimizer = make_optimizer(self._settings.optimizer, self._genome)
        if state.optimizer:
            self._optimizer.state = state.optimizer
        # Self-play's best individual is mostly lucky, and the other optimisers only probe around their mean.
        self._best_leads = stage.is_solo and isinstance(self._settings.optimizer, GaSettings)

    def advance(self) -> Generation:
        state, seeds = self._state, self._seeds()
        with seeded(seeds.take(Use.OPTIMIZER, 1)[0]) as rng:
            population = self._optimizer.ask(state.generation, rng)
        weights = [self._genome.freeze(individual.genome) for individual in population]
        standings = self._compete(weights, seeds)
        for individual, fitness in zip(population, standings.fitness.tolist(), strict=False):
            individual.fitness.values = fitness
        self._optimizer.tell(state.generation, population)
        centre = self._optimizer.mean()
        mean = self._genome.freeze(centre)
        ranked = [weights[place] for place in standings.ranking() if place < len(weights)]
        self._average_in(centre)
        self._keep(ranked, mean)
        leader = self._leader((ranked[0] if self._best_leads else mean).vector, state.generation)
        due = is_measured(state.generation, self._settings.yardsticks.every)
        measurement = self._measure(leader, seeds) if due else None
        self._count(standings.games, measurement.games if measurement else 0)
        state.optimizer = self._optimizer.state
        state.generation += 1
        diversity = float(np.std([individual.genome for individual in population], axis=0).mean())
        rewards = standings.fitness[: len(weights), 0]
        return Generation(seeds.generation, rewards, standings, diversity, mean, leader, measurement)

    def select_champion(self) -> tuple[Weights, dict[str, Any]]:
        """Return the champion and the record of its playoff."""
        game, candidates = self._stage.game, self._candidates()
        champion, record = play_off(game, self._evaluator, candidates, self._yardsticks(), self._seeds())
        assert champion.weights is not None
        return champion.weights, {"generations": self._state.generation, **record}

    def candidate(self, name: str) -> Weights:
        """Return the one that a playoff's record names."""
        return next(own.weights for own in self._candidates() if own.name == name and own.weights is not None)

    def _candidates(self) -> list[Player]:
        kept, last = self._state.kept, self._state.generation - 1
        return [
            self._start,
            self._player(kept["mean"], f"generation {last}'s mean"),
            Player(self._genome.freeze(kept["average_genome"]), name="the average of the recent means"),
            *(self._player(best, f"generation {last}'s number {n}") for n, best in enumerate(kept["finalists"], 1)),
            *self._past_champions(self._settings.playoff.past_champions),
        ]

    def _seeds(self) -> Seeds:
        return Seeds(self._seed, self._state.stage, self._state.generation)

    def _player(self, vector: Vector, name: str) -> Player:
        return Player(Weights(self._names, vector), name=name)

    def _leader(self, vector: Vector, generation: int) -> Player:
        return self._player(vector, f"generation {generation}'s {'best' if self._best_leads else 'mean'}")

    def _compete(self, population: list[Weights], seeds: Seeds) -> Standings:
        players = [
            Player(own, name=f"individual {n} of generation {seeds.generation}") for n, own in enumerate(population)
        ]
        past = self._past_champions(self._settings.tournament.past_champions)
        return self._evaluator.compete(players, self._optimizer.rivals(), past, seeds)

    def _count(self, training: int, measuring: int) -> None:
        each = self._stage.game.games_a_pairing
        self._state.training_games += training * each
        self._state.games += (training + measuring) * each

    def _average_in(self, mean: Vector) -> None:
        """The mean wanders with the luck of each tournament, and averaging over generations cancels much of that."""
        average = self._state.kept.get("average_genome", mean)
        average = average + (mean - average) * _RECENCY / (_RECENCY + self._state.generation)
        self._state.kept["average_genome"] = np.where(self._genome.is_choice, mean, average)

    def _keep(self, ranked: list[Weights], mean: Weights) -> None:
        kept = self._state.kept
        kept.setdefault("first_best", ranked[0].vector)
        kept["mean"] = mean.vector
        kept["finalists"] = np.array([best.vector for best in ranked[: self._settings.playoff.finalists]])

    def _measure(self, leader: Player, seeds: Seeds) -> Measurement:
        state, settings = self._state, self._settings
        assert leader.weights is not None
        below = self._player(state.kept["rung"], "a snapshot") if "rung" in state.kept else self._start
        anchor = Anchor(below, Elo(*state.rung_elo))
        measurement = self._evaluator.measure(leader, anchor, self._yardsticks(), seeds)
        measurement.metrics.extend(
            Metric(name, unit, Estimate(*[float(value)] * 3))
            for name, value, unit in figures_of(self._stage.game, leader)
        )
        if measurement.anchor is not anchor:
            state.kept["rung"], state.rung_elo = leader.weights.vector, list(astuple(measurement.anchor.elo))
        most = max(settings.tournament.past_champions, settings.playoff.past_champions)
        state.kept["past"] = np.array([leader.weights.vector, *state.kept.get("past", [])][:most])
        state.past_generations = [seeds.generation, *state.past_generations][:most]
        return measurement

    def _past_champions(self, most: int) -> list[Player]:
        past = zip(self._state.past_generations[:most], self._state.kept.get("past", []), strict=False)
        return [self._leader(vector, generation) for generation, vector in past]

    def _yardsticks(self) -> list[Player]:
        first_best = self._player(self._state.kept["first_best"], FIRST_BEST)
        return [first_best, *(entrant.player for entrant in self._stage.yardsticks)]
