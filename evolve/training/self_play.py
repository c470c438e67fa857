"""Judging players by their games against each other. Fixed yardsticks saturate, so frozen snapshots form a ladder."""

import itertools
from collections.abc import Sequence
from typing import Any

from engine.game import Player
from evolve.jobs.job import Stage
from evolve.stats.elo import Elo
from evolve.stats.pairs import MatchScore, Play, describe, play_against_each
from evolve.stats.seeds import Seeds, Use
from evolve.training.evaluator import ELO, Anchor, Measurement, Metric
from evolve.training.tournament import GamePair, Standings, play_pairs, schedule

_OUTGROWN_SCORE = 0.72
_ANCHOR_PAIRS_FACTOR = 4  # An anchor's error is in every later figure, so it gets more games.


class SelfPlayEvaluator:
    def __init__(self, stage: Stage, play: Play) -> None:
        self._settings, self._play, self._game = stage.settings, play, stage.game
        self._opponents = [entrant.player for entrant in stage.opponents]

    def compete(
        self, population: Sequence[Player], rivals: list[tuple[int, int]] | None, past: Sequence[Player], seeds: Seeds
    ) -> Standings:
        opponents = [*self._opponents, *past]
        game_pairs = schedule(self._settings.tournament, len(population), len(opponents), rivals, seeds)
        return play_pairs(self._play, [*population, *opponents], game_pairs, self._settings.rewards)

    def measure(self, player: Player, anchor: Anchor, yardsticks: Sequence[Player], seeds: Seeds) -> Measurement:
        pairs = self._settings.yardsticks.pairs
        on_anchor, *matches = play_against_each(
            self._play, self._game, player, [anchor.player, *yardsticks], seeds.take(Use.YARDSTICK, pairs)
        )
        metrics = [
            Metric(rival.name, ELO, match.elo, match.games, match.score)
            for rival, match in zip(yardsticks, matches, strict=True)
        ]
        games = on_anchor.games * (1 + len(matches))
        if on_anchor.score < _OUTGROWN_SCORE:
            return Measurement(anchor, games, metrics, anchor.elo + _step(on_anchor))
        # The games that earned the step up are biased by having earned it, so fresh ones rate the new anchor.
        (fresh,) = play_against_each(
            self._play, self._game, player, [anchor.player], seeds.take(Use.ANCHOR, _ANCHOR_PAIRS_FACTOR * pairs)
        )
        elo = anchor.elo + _step(fresh)
        return Measurement(Anchor(player, elo), games + fresh.games, metrics, elo)

    def rank(self, candidates: Sequence[Player], seeds: Seeds) -> Standings:
        openings = seeds.take(Use.PLAYOFF, self._settings.playoff.pairs)
        pairs = itertools.combinations(range(len(candidates)), 2)
        game_pairs = [GamePair(*pair, seed) for pair in pairs for seed in openings]
        return play_pairs(self._play, candidates, game_pairs, self._settings.rewards)

    def verdict(self, champion: Player, others: Sequence[Player], seeds: Seeds) -> tuple[list[dict[str, Any]], int]:
        matches = play_against_each(
            self._play, self._game, champion, others, seeds.take(Use.VERDICT, self._settings.playoff.verdict_pairs)
        )
        record = [{"opponent": other.name, **describe(match)} for other, match in zip(others, matches, strict=True)]
        return record, sum(match.games for match in matches)


def _step(match: MatchScore) -> Elo:
    """A clean sweep gets one level pair, or its open interval would be in every later figure."""
    return match.elo if 0 < match.score < 1 else (match + MatchScore(1, 0, 1, (0, 0, 1, 0, 0))).elo
