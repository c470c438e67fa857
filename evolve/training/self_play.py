"""Judging players by their games against each other."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.game import Player, Results
from evolve.jobs.schema import Rewards
from evolve.jobs.stage import Stage
from evolve.stats.elo import estimate_mean
from evolve.stats.pairs import Play, describe, paired, play_against_each, score_of
from evolve.stats.ratings import Match
from evolve.stats.seeds import Seeds, Stream
from evolve.training.evaluator import ELO, MEAN_WEIGHTS, PANEL, Measurement, Metric
from evolve.training.snapshots import START_SNAPSHOT
from evolve.training.tournament import GamePair, Standings, play_pairs, schedule


class SelfPlayEvaluator:
    def __init__(self, stage: Stage, play: Play) -> None:
        self._settings, self._play, self._game = stage.settings, play, stage.game
        self._opponents = [entrant.player for entrant in stage.opponents]

    def compete(
        self, population: Sequence[Player], rivals: list[tuple[int, int]] | None, past: Sequence[Player], seeds: Seeds
    ) -> Standings:
        opponents = [*self._opponents, *past]
        game_pairs = schedule(self._settings, len(population), len(opponents), rivals, seeds)
        return play_pairs(self._play, [*population, *opponents], game_pairs, self._settings.rewards)

    def measure(self, player: Player, panel: Sequence[Player], seeds: Seeds) -> Measurement:
        openings = seeds.take(Stream.YARDSTICK, self._settings.yardsticks.pairs)
        results = self._play([pairing for opponent in panel for pairing in paired(player, opponent, openings)])
        games = np.arange(len(results.odds)).reshape(len(panel), -1)
        on_start, *matches = (score_of(self._game, results, against[::2].tolist()) for against in games)
        metrics = [
            Metric(rival.name, ELO, match.elo, match.games, match.score)
            for rival, match in zip(panel[1:], matches, strict=True)
        ]
        metrics.append(panel_reward(MEAN_WEIGHTS, results, games, self._settings.rewards))
        match = Match(seeds.generation, START_SNAPSHOT, on_start.pair_counts, on_start.repeated)
        return Measurement(games.size, metrics, [match])

    def rank(self, candidates: Sequence[Player], seeds: Seeds) -> Standings:
        openings = seeds.take(Stream.PLAYOFF, self._settings.playoff.pairs)
        pairs = itertools.combinations(range(len(candidates)), 2)
        game_pairs = [GamePair(*pair, seed) for pair in pairs for seed in openings]
        return play_pairs(self._play, candidates, game_pairs, self._settings.rewards)

    def verdict(self, champion: Player, others: Sequence[Player], seeds: Seeds) -> tuple[list[dict[str, Any]], int]:
        matches = play_against_each(
            self._play, self._game, champion, others, seeds.take(Stream.VERDICT, self._settings.playoff.verdict_pairs)
        )
        record = [{"opponent": other.name, **describe(match)} for other, match in zip(others, matches, strict=True)]
        return record, sum(2 * match.pairs for match in matches)


def panel_reward(name: str, results: Results, games: NDArray[np.int64], rewards: Rewards) -> Metric:
    """Return the first player's mean reward. `games` has a row for each opponent, of pairs on the same openings."""
    seats, payoffs = games % 2, (rewards.win, rewards.draw, rewards.loss)
    earned = (results.odds[games, seats] * payoffs).sum(axis=-1) + results.scores[games, seats]
    by_opening = earned.reshape(len(games), -1, 2).mean(axis=(0, 2))
    return Metric(name, PANEL, estimate_mean(by_opening, exact=False), games.size)
