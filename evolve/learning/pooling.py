"""Learning from a game that is dear to play: all its games are kept, and one fit to them serves every individual."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from engine.files import MIB
from engine.game import Figure, Game, Pairing, Results
from engine.genes import Vector
from engine.learning import LearningPlan, SearchedExamples, SurveyingGame
from evolve.games.loading import GameSpec
from evolve.learning.batches import VALUE, Loss
from evolve.learning.records import split
from evolve.learning.space import Space
from evolve.learning.teacher import Teacher
from evolve.optimizers.population import Individual
from evolve.workers.shipping import Shared

_A_TASK, _A_BLOCK = MIB // 2, MIB  # Of transcripts: annotated at once, and turned into examples at once.
_MOST_BYTES = 48 * MIB  # Of the games that are fitted, and again of the records. That is over a million positions.


class Played(NamedTuple):
    genome: Vector  # Of the player whose scores they hold.
    transcripts: Sequence[bytes]


class Annotation(NamedTuple):
    spec: GameSpec
    space: Shared[Space]
    transcripts: Sequence[bytes]

    def perform(self, game: Game) -> Sequence[bytes]:
        return cast(SurveyingGame, game).annotate(self.transcripts, self.space.value.genome.layout)


class Fitting(NamedTuple):
    spec: GameSpec
    space: Shared[Space]
    plan: LearningPlan
    centre: Vector  # A genome.
    decay: float
    training: Sequence[Played]
    held_out: Sequence[Played]

    def perform(self, game: Game) -> tuple[Vector, Loss, Loss]:
        """Return the genome, and its loss on the games that it was fitted to and on the others."""
        from evolve.learning.ridge import Games, fit, matrix_of  # SciPy is slow to import.

        genome, plan = self.space.value.genome, self.plan
        assert plan.prior
        assert plan.value_scale
        centre = genome.freeze(self.centre)
        training, held_out = (
            [
                Games(cast(SearchedExamples, examples), centre.vector, genome.freeze(played.genome).vector)
                for played in part
                for block in _pieces(played.transcripts, _A_BLOCK)
                for examples in cast(SurveyingGame, game).examples(block, centre)
            ]
            for part in (self.training, self.held_out)
        )
        places = np.unique(genome.sources, return_index=True)[1][: genome.size]  # Of each slot.
        room = np.outer([-np.inf, np.inf], np.ones(len(centre.vector)))
        room[:, places] = (np.stack([genome.low, genome.high]) - self.centre) * genome.steps
        found = fit(training, matrix_of(plan.prior, len(centre.vector)), room, plan.value_scale, self.decay)
        learnt = genome.clip(self.centre + found.change[places] / genome.steps)
        return learnt, found.loss(training), found.loss(held_out)


class PoolingTeacher(Teacher):
    def play(self, pairings: Sequence[Pairing]) -> Results:
        results, state = super().play(pairings), self._state
        if self._settings.uses_self_play:
            state.games[-1] = self._annotated(state.games[-1])
            sizes = np.cumsum([sum(map(len, games)) for games in reversed(state.games)])
            state.games = state.games[-max(int((sizes <= _MOST_BYTES).sum()), 1) :]
            state.genomes = state.genomes[-len(state.games) :]
        return results

    def teach(self, population: Sequence[Individual], generation: int, rng: np.random.Generator) -> list[Figure]:
        """Only records can teach anything before the first games."""
        is_first = not self._state.genomes
        losses = self._fit(population, generation) if is_first and self._records[0] else []
        if is_first or self._settings.uses_self_play:
            self._state.genomes.append(np.where(self.learnt_slots, population[0].genome, 0))
        return losses

    def review(self, population: Sequence[Individual], generation: int) -> list[Figure]:
        return self._fit(population, generation) if self._settings.uses_self_play else []

    def _fit(self, population: Sequence[Individual], generation: int) -> list[Figure]:
        """The fit is drawn toward the start. If a window drops games, its first player stands for them."""
        start, state = np.zeros(len(self.learnt_slots)), self._state
        parts = [(start, self._annotated_records)] if self._records[0] else []
        parts += zip(state.genomes, (split(games, self._settings.held_out) for games in state.games), strict=False)
        games = ([Played(genome, halves[half]) for genome, halves in parts] for half in (0, 1))
        centre = parts[0][0] if len(state.games) == self._settings.window else start
        task = Fitting(self._stage.spec, self._space, self._plan, centre, self._settings.decay, *games)
        learnt, training, held_out = self._runner.perform("learning", [task], [self._space])[0]
        self._warn_if_nothing(training.positions, generation)
        for individual in population:
            individual.genome = np.where(self.learnt_slots, learnt, individual.genome)
        losses = {"training": training, "held-out": held_out}
        return [Figure(part, loss.mean, f"{VALUE} loss") for part, loss in losses.items() if loss.positions]

    @cached_property
    def _annotated_records(self) -> tuple[list[bytes], list[bytes]]:
        every = math.ceil(sum(map(len, self._records[0])) / _MOST_BYTES) or 1
        return self._annotated(self._records[0][::every]), self._annotated(self._records[1][::every])

    def _annotated(self, transcripts: Sequence[bytes]) -> list[bytes]:
        tasks = [Annotation(self._stage.spec, self._space, piece) for piece in _pieces(transcripts, _A_TASK)]
        return [each for piece in self._runner.perform("probing", tasks, [self._space]) for each in piece]


def _pieces(transcripts: Sequence[bytes], most_bytes: int) -> Iterator[Sequence[bytes]]:
    """Cut them into an even number of like pieces, whatever the workers, since a program may remember a little."""
    count = 2 * math.ceil(sum(map(len, transcripts)) / most_bytes / 2)
    cuts = np.unique(np.linspace(0, len(transcripts), count + 1).astype(int)).tolist()
    return (transcripts[first:end] for first, end in pairwise(cuts))
