"""Judging players by their games against each other. Fixed yardsticks saturate, so frozen snapshots form a ladder."""

import itertools
from collections.abc import Sequence
from typing import Any

from engine.game import Player
from evolve.duels import Duel, Play, describe, duel_each
from evolve.jobs.job import Stage
from evolve.seeds import Seeds, Use
from evolve.stats import Elo
from evolve.training.judge import ELO, Measurement, Reading, Rung
from evolve.training.tournament import Meeting, Standings, hold, schedule

_OUTGROWN_SCORE = 0.72
_RUNG_PAIRS_FACTOR = 4  # A rung's error is in every later figure, so it gets more games.


class Versus:
    def __init__(self, stage: Stage, play: Play) -> None:
        self._settings, self._play = stage.settings, play
        self._opponents = [entrant.player for entrant in stage.opponents]

    def compete(
        self, population: Sequence[Player], rivals: list[tuple[int, int]] | None, past: Sequence[Player], seeds: Seeds
    ) -> Standings:
        outsiders = [*self._opponents, *past]
        meetings = schedule(self._settings.tournament, len(population), len(outsiders), rivals, seeds)
        return hold(self._play, [*population, *outsiders], meetings, self._settings.rewards)

    def measure(self, player: Player, rung: Rung, yardsticks: Sequence[Player], seeds: Seeds) -> Measurement:
        pairs = self._settings.yardsticks.pairs
        on_rung, *duels = duel_each(self._play, player, [rung.player, *yardsticks], seeds.take(Use.YARDSTICK, pairs))
        readings = [Reading(own.name, ELO, d.elo, d.games, d.score) for own, d in zip(yardsticks, duels, strict=True)]
        games = on_rung.games * (1 + len(duels))
        if on_rung.score < _OUTGROWN_SCORE:
            return Measurement(rung, games, readings, rung.elo + _step(on_rung))
        # The games that earned the step up are biased by having earned it, so fresh ones rate the new rung.
        (fresh,) = duel_each(self._play, player, [rung.player], seeds.take(Use.RUNG, _RUNG_PAIRS_FACTOR * pairs))
        elo = rung.elo + _step(fresh)
        return Measurement(Rung(player, elo), games + fresh.games, readings, elo)

    def rank(self, candidates: Sequence[Player], seeds: Seeds) -> Standings:
        openings = seeds.take(Use.PLAYOFF, self._settings.playoff.pairs)
        pairs = itertools.combinations(range(len(candidates)), 2)
        meetings = [Meeting(*pair, seed) for pair in pairs for seed in openings]
        return hold(self._play, candidates, meetings, self._settings.rewards)

    def verdict(self, champion: Player, others: Sequence[Player], seeds: Seeds) -> tuple[list[dict[str, Any]], int]:
        duels = duel_each(self._play, champion, others, seeds.take(Use.VERDICT, self._settings.playoff.verdict_pairs))
        record = [{"opponent": other.name, **describe(duel)} for other, duel in zip(others, duels, strict=True)]
        return record, sum(duel.games for duel in duels)


def _step(duel: Duel) -> Elo:
    """A clean sweep gets one level pair, or its open interval would be in every later figure."""
    return duel.elo if 0 < duel.score < 1 else (duel + Duel(1, 0, 1, (0, 0, 1, 0, 0))).elo
