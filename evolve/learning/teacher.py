"""Giving each generation's children their lessons, on the trainer's side."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.game import Figure, Pairing, Results
from engine.genes import Gene
from evolve.errors import LearningDiverged
from evolve.jobs.schema import ClassicSettings
from evolve.jobs.stage import Stage
from evolve.learning.batches import CHOICE, Loss
from evolve.learning.lessons import Calibration, Learnt, Lesson
from evolve.learning.records import read_records, split
from evolve.learning.space import Space
from evolve.learning.state import LearningState, Scales
from evolve.optimizers.genome import Genome
from evolve.optimizers.population import Individual
from evolve.workers.runner import GameRunner
from evolve.workers.shipping import Shared

_log = logging.getLogger(__name__)

_ACCUMULATORS, _ADJUSTMENTS = "accumulators", "adjustments"  # What an individual inherits beside its genome.
_ADJUSTMENT_NOISE = 0.2
_CALIBRATION_GAMES = 256
_PUPILS = 2
_DIVERGED = 3.0  # Times the loss before the lesson, or that of knowing nothing.


class Teacher:
    def __init__(self, stage: Stage, state: LearningState, genome: Genome, runner: GameRunner) -> None:
        assert stage.learning
        self._stage, self._state, self._runner = stage, state, runner
        self._plan, self._settings = stage.learning.plan, stage.learning.settings
        is_learnt = np.array([gene.name in stage.learning.genes for gene in stage.genes])
        self._space = Shared(Space(genome, is_learnt, self._plan))
        self.learnt_slots = self._space.value.learns
        self.summary: dict[str, int] = {}  # For the champion's provenance.
        self._has_warned = False
        self._records: tuple[list[bytes], list[bytes]] = ([], [])
        if stage.learning.paths:
            start = genome.freeze(np.zeros(genome.size))
            records, self.summary = read_records(stage.learning, start)
            self._records = split(records, self._settings.held_out)

    def play(self, pairings: Sequence[Pairing]) -> Results:
        """Play a generation's tournament, and keep its games for the next."""
        if not self._settings.uses_self_play:
            return self._runner.play(self._stage.spec, pairings)
        results = self._runner.play(self._stage.spec, pairings, transcribe=True)
        self._state.games = [*self._state.games, list(results.transcripts)][-self._settings.window :]
        return results

    def teach(self, population: Sequence[Individual], generation: int, rng: np.random.Generator) -> list[Figure]:
        """Give the children their lessons, and return the losses. Raises RunError."""
        optimizer = self._stage.settings.optimizer
        if isinstance(optimizer, ClassicSettings):  # Its elites come first, and survive unchanged.
            return self._teach(population[optimizer.elites if generation else 0 :], generation, rng)
        # A few pupils learn for all, from the population's middle, and every individual inherits their mean.
        genomes = {id(individual.genome): individual.genome for individual in population}
        middle = np.mean(list(genomes.values()), axis=0)
        pupils = [Individual(middle, population[0].traits) for _ in range(_PUPILS)]
        losses = self._teach(pupils, generation, rng)
        if pupils[0].genome is not middle:  # There were games to learn from.
            learnt = np.mean([pupil.genome for pupil in pupils], axis=0)
            traits = {name: np.mean([pupil.traits[name] for pupil in pupils], axis=0) for name in pupils[0].traits}
            taught = {key: np.where(self.learnt_slots, learnt, genome) for key, genome in genomes.items()}
            for individual in population:
                individual.genome, individual.traits = taught[id(individual.genome)], traits
        return losses

    def review(self, population: Sequence[Individual], generation: int) -> list[Figure]:
        """Teach a population that has just played. These lessons all come before the games."""
        return []

    def _teach(self, children: Sequence[Individual], generation: int, rng: np.random.Generator) -> list[Figure]:
        """Let each child learn from its own random share of the games, in an order of its own."""
        played = split([game for games in self._state.games for game in games], self._settings.held_out)
        games, held_out = (records + own_games for records, own_games in zip(self._records, played, strict=True))
        if not games:
            return []
        scales = self._state.scales or self._calibrate(games, children)
        shares = self._shares(games, rng)
        lessons = [
            self._lesson(child, scales, next(shares), held_out[place :: len(children)], rng)
            for place, child in enumerate(children)
        ]
        outcomes: list[Learnt] = self._runner.perform("learning", lessons, [self._space])
        self._check(outcomes, generation)
        self._warn_if_nothing(sum(loss.positions for each in outcomes for loss in each.training.values()), generation)
        for child, learnt in zip(children, outcomes, strict=True):
            child.genome, child.traits = learnt.genome, child.traits | {_ACCUMULATORS: learnt.accumulators}
            scales.features = np.where(scales.features > 0, scales.features, learnt.feature_scales)
        self._state.scales = scales
        return [*_loss_figures(outcomes), *self._setting_figures(lessons)]

    def _warn_if_nothing(self, positions: int, generation: int) -> None:
        if not (positions or self._has_warned):
            self._has_warned = True
            _log.warning(
                f"generation {generation} learnt nothing, because its games gave no positions, and genes that learn "
                "don't mutate. Check the game's `examples`, or give it more games."
            )

    def _calibrate(self, games: list[bytes], children: Sequence[Individual]) -> Scales:
        """Find the stage's scales, before its first lessons. The children's weights may shrink to fit them."""
        value, choice = self._plan.value_scale, self._plan.choice_scale
        if (scale := value or choice) and not self._plan.fits_scale:
            return Scales(value or scale, choice or scale, np.ones(len(self._stage.genes)))
        genes = (configured.gene for configured in self._stage.configured_genes)
        ranges = [Gene(gene.name, gene.low, gene.high, kind=gene.kind) for gene in genes]
        sample = games[:: math.ceil(len(games) / _CALIBRATION_GAMES)]
        task = Calibration(self._stage.spec, self._space, ranges, sample, value)
        scales, start = self._runner.perform("learning", [task], [self._space])[0]
        for child in children:
            child.genome = np.where(self.learnt_slots, start, child.genome)
        calibrated: Scales = replace(scales, choice=choice or scales.choice)
        return calibrated

    def _shares(self, games: list[bytes], rng: np.random.Generator) -> Iterator[list[bytes]]:
        """Pupils are averaged, so each takes the games that the one before left. Children draw theirs apart."""
        count, order = math.ceil(self._settings.share * len(games)), np.zeros(0, int)
        are_dealt = self._stage.settings.optimizer.has_model and count < len(games)
        while True:
            order = np.roll(order, -count) if are_dealt and len(order) else rng.permutation(len(games))
            passes = (rng.permutation(order[:count]).tolist() for _ in range(self._settings.passes))
            yield [games[number] for numbers in passes for number in numbers]

    def _lesson(
        self, child: Individual, scales: Scales, games: list[bytes], held_out: list[bytes], rng: np.random.Generator
    ) -> Lesson:
        settings = self._settings
        rate, decay = settings.rate, settings.decay
        if settings.evolve:  # Population-based training: a child inherits its parents' settings, with noise.
            noise = (
                _ADJUSTMENT_NOISE * rng.standard_normal(2) * [name in settings.evolve for name in ("rate", "lambda")]
            )
            child.traits = child.traits | {_ADJUSTMENTS: child.traits.get(_ADJUSTMENTS, 0) + noise}
            rate_factor, odds_factor = np.exp(child.traits[_ADJUSTMENTS]).tolist()
            rate, decay = rate * rate_factor, decay * odds_factor / (decay * odds_factor + 1 - decay)
        start = (child.genome, child.traits.get(_ACCUMULATORS))
        return Lesson(self._stage.spec, self._space, scales, *start, rate, decay, settings.l2, games, held_out)

    def _check(self, outcomes: Sequence[Learnt], generation: int) -> None:
        before = sum((learnt.before for learnt in outcomes), Loss())
        after = sum((learnt.after for learnt in outcomes), Loss())
        if not all(np.isfinite(learnt.genome).all() and np.isfinite(learnt.accumulators).all() for learnt in outcomes):
            cause = "its steps overflowed"
        elif not after.nats <= _DIVERGED * max(before.nats, before.blind_nats) + 1e-6:
            cause = f"a lesson raised the loss from {before.mean:.3g} to {after.mean:.3g}"
        else:
            return
        raise LearningDiverged(
            f"learning diverged in generation {generation}: {cause}. "
            f"Begin a new run with a `learning.rate` well below {self._settings.rate:g}."
        )

    def _setting_figures(self, lessons: Sequence[Lesson]) -> Iterator[Figure]:
        values = {"rate": [lesson.rate for lesson in lessons], "lambda": [lesson.decay for lesson in lessons]}
        return (Figure(name, float(np.mean(values[name])), "learner's setting") for name in self._settings.evolve)


def _loss_figures(outcomes: Sequence[Learnt]) -> Iterator[Figure]:
    parts = {"training": [learnt.training for learnt in outcomes], "held-out": [learnt.held_out for learnt in outcomes]}
    for part, losses in parts.items():
        for kind in sorted(set().union(*losses)):
            total = sum((by_kind.get(kind, Loss()) for by_kind in losses), Loss())
            if total.positions:
                yield Figure(part, total.mean, f"{kind} loss")
            if total.positions and kind == CHOICE:
                yield Figure(part, total.hits / total.positions, "top-move accuracy")
