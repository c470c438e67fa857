"""One stage of a run: generation after generation, each measured when due, and then the playoff."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from engine.genes import Weights
from evolve.jobs.schema import PlayoffSettings
from evolve.jobs.stage import Stage
from evolve.learning.pooling import PoolingTeacher
from evolve.learning.teacher import Teacher
from evolve.optimizers.findings import describe_genes
from evolve.stats.pairs import Play
from evolve.stats.seeds import Seeds, Stream
from evolve.training.evaluator import Evaluator, Measurement
from evolve.training.evolution import Evolution, Generation
from evolve.training.monitor import ProgressMonitor
from evolve.training.playoff import candidates, deeper_verdict, play_off
from evolve.training.roster import Roster
from evolve.training.self_play import SelfPlayEvaluator
from evolve.training.snapshots import OWN_ENGINE, SnapshotStore
from evolve.training.solo import SoloEvaluator
from evolve.training.state import StageState
from evolve.workers.runner import GameRunner


def evaluator_of(stage: Stage, play: Play) -> Evaluator:
    return SoloEvaluator(stage, play) if stage.is_solo else SelfPlayEvaluator(stage, play)


class StageTraining:
    def __init__(
        self, stage: Stage, number: int, seed: int, state: StageState, runner: GameRunner, snapshots: SnapshotStore
    ) -> None:
        self._stage, self._number, self._seed, self._state = stage, number, seed, state
        self._play = play = partial(runner.play, stage.spec)
        evaluator = evaluator_of(stage, play)
        self._roster = Roster(stage, state)
        teacher = PoolingTeacher if stage.learning and stage.learning.is_pooled else Teacher
        self._teacher = teacher(stage, state.learning, self._roster.genome, runner) if stage.learning else None
        tournament = evaluator_of(stage, self._teacher.play) if self._teacher else evaluator
        self._evolution = Evolution(stage, state, self._roster, tournament, self._teacher)
        self._monitor = ProgressMonitor(stage, state, self._roster, evaluator, snapshots, play)

    def advance(self) -> tuple[Generation, Measurement | None]:
        seeds = self._seeds()
        generation = self._evolution.advance(seeds)
        return generation, self._monitor.measure(generation, seeds)

    def select_champion(
        self, playoff: PlayoffSettings, seconds_left: Callable[[], float]
    ) -> tuple[Weights, dict[str, Any]]:
        """Return the champion of a playoff of this size, and its record."""
        stage = replace(self._stage, settings=self._stage.settings.model_copy(update={"playoff": playoff}))
        players, yardsticks = candidates(playoff, self._state, self._roster), self._roster.yardsticks()
        model, judge = self._evolution.model, evaluator_of(stage, self._play)
        champion, record = play_off(self._stage.game, judge, players, yardsticks, self._seeds(), self._luck())
        if stage.starts_as_source:
            record["starts_as_source"] = True
        own = next((player for player in yardsticks if player.name == OWN_ENGINE), players[0])
        if (options := stage.deeper_search) and champion.weights != own.weights:
            seeds = self._seeds().take(Stream.VERDICT, playoff.deeper_pairs)
            deeper = deeper_verdict(stage.game, self._play, (champion, own), options, seeds, seconds_left())
            record["deeper_verdict"] = deeper
            record["playoff_games"] += deeper["games"]
        if model and (genes := describe_genes(self._stage, self._roster.genome, model.findings())):
            record["genes"] = genes
        assert champion.weights is not None
        outcome = {"generations": self._state.generation, **record, **(self._teacher.summary if self._teacher else {})}
        return champion.weights, outcome

    def candidate(self, name: str) -> Weights:
        """Return the one that a playoff's record names."""
        players = candidates(self._stage.settings.playoff, self._state, self._roster)
        return next(player.weights for player in players if player.name == name and player.weights is not None)

    def _luck(self) -> float:
        """Return the standard deviation of the gap in fitness that a playoff's pairing gives two like players."""
        stage, model, rewards = self._stage, self._evolution.model, self._stage.settings.rewards
        if not model or stage.game.exact:
            return 0
        if stage.is_solo:
            return model.noise * math.sqrt(max(len(stage.opponents), 1))
        is_fit = bool(stage.learning and stage.learning.is_pooled)  # It has won no game yet, so it gets half as much.
        return (rewards.win - rewards.loss) / math.sqrt(2) / (1 + is_fit)

    def _seeds(self) -> Seeds:
        return Seeds(self._seed, self._number, self._state.generation, self._stage.game.book_size())
