"""Judging each player alone, by its reward: at a puzzle, or in one fixed seat against the job's opponents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.game import Pairing, Player, Results
from engine.genes import Vector
from evolve.jobs.stage import Stage
from evolve.stats.elo import Estimate, estimate_mean
from evolve.stats.pairs import Play
from evolve.stats.repeats import Repeats
from evolve.stats.seeds import Seeds, Stream
from evolve.training.evaluator import REWARD, Measurement, Metric
from evolve.training.tournament import Standings, seed_rows, seeds_needed, standings_of


class SoloEvaluator:
    def __init__(self, stage: Stage, play: Play) -> None:
        self._settings, self._play, self._game = stage.settings, play, stage.game
        self._seat = (stage.settings.seat or 1) - 1
        self._others: list[tuple[Player, ...]] = [(entrant.player,) for entrant in stage.opponents] or [()]

    def compete(
        self, population: Sequence[Player], rivals: list[tuple[int, int]] | None, past: Sequence[Player], seeds: Seeds
    ) -> Standings:
        settings, size = self._settings, len(population)
        rows = seed_rows(settings, size, seeds.take(Stream.TRAINING, seeds_needed(settings, size)))
        return self._standings(population, rows)

    def measure(self, player: Player, panel: Sequence[Player], seeds: Seeds) -> Measurement:
        count = self._settings.yardsticks.pairs
        rewards, games, repeats = self.rewards([player, *panel], seeds.take(Stream.YARDSTICK, count))
        metrics = [
            Metric(other.name, REWARD, self.mean(rewards[0] - theirs, repeats), games // len(rewards))
            for other, theirs in zip(panel, rewards[1:], strict=True)
        ]
        return Measurement(games, metrics)

    def rank(self, candidates: Sequence[Player], seeds: Seeds) -> Standings:
        return self._standings(candidates, [seeds.take(Stream.PLAYOFF, self._settings.playoff.pairs)] * len(candidates))

    def verdict(self, champion: Player, others: Sequence[Player], seeds: Seeds) -> tuple[list[dict[str, Any]], int]:
        count = self._settings.playoff.verdict_pairs
        rewards, games, repeats = self.rewards([champion, *others], seeds.take(Stream.VERDICT, count))
        record = [
            {
                "opponent": other.name,
                "games": games // len(rewards),
                "reward": round(float(rewards[0].mean()), 10),
                **self.mean(rewards[0] - theirs, repeats).describe("gain", 10),
            }
            for other, theirs in zip(others, rewards[1:], strict=True)
        ]
        return record, games

    def rewards(self, players: Sequence[Player], seeds: list[int]) -> tuple[Vector, int, Repeats]:
        """Return the reward of each player on each seed, the games played, and how many of the seeds repeat."""
        results = self._results(players, [seeds] * len(players))
        turns = len(results.odds) // len(self._others)
        standings = standings_of(results, self._seated(results, turns), turns, self._settings.rewards)
        repeats, games = Repeats(self._game), np.arange(standings.games).reshape(len(players), -1, len(self._others))
        for on_one_seed in games.swapaxes(0, 1):
            repeats.add(results, on_one_seed.ravel().tolist())
        return standings.fitness[:, 0].reshape(len(players), -1), standings.games, repeats

    def mean(self, rewards: Vector, repeats: Repeats) -> Estimate:
        return estimate_mean(rewards, self._game.exact, repeats.effective)

    def _standings(self, players: Sequence[Player], seeds: Sequence[list[int]]) -> Standings:
        results = self._results(players, seeds)
        return standings_of(results, self._seated(results, len(players)), len(players), self._settings.rewards)

    def _results(self, players: Sequence[Player], seeds: Sequence[list[int]]) -> Results:
        pairings = [
            Pairing((*other, player) if self._seat else (player, *other), seed)
            for player, own_seeds in zip(players, seeds, strict=True)
            for seed in own_seeds[: 1 if self._game.exact else None]
            for other in self._others
        ]
        return self._play(pairings)

    def _seated(self, results: Results, blocks: int) -> NDArray[np.int64]:
        """Number the evolving seat by equal blocks of games, and the opponents after them."""
        seated = np.full(results.scores.shape, blocks)
        seated[:, self._seat] = np.arange(len(seated)) * blocks // len(seated)
        return seated.ravel()
