"""Choosing a stage's champion, and then measuring it on games that played no part in the choice."""

import itertools
from collections.abc import Sequence
from typing import Any

from engine.game import Player
from evolve.duels import Play, describe, duel_each
from evolve.jobs.schema import StageSettings
from evolve.players import identity
from evolve.seeds import Seeds, Use
from evolve.training.tournament import Meeting, hold


def play_off(
    play: Play, candidates: Sequence[Player], yardsticks: Sequence[Player], settings: StageSettings, seeds: Seeds
) -> tuple[Player, dict[str, Any]]:
    """Return the champion and the record that its provenance keeps. The first candidate, the start, wins ties."""
    distinct: dict[str, Player] = {}
    for candidate in candidates:
        distinct.setdefault(identity(candidate), candidate)
    players = list(distinct.values())
    champion, table, games = players[0], [], 0
    if len(players) > 1:
        openings = seeds.take(Use.PLAYOFF, settings.playoff.pairs)
        pairs = itertools.combinations(range(len(players)), 2)
        standings = hold(play, players, [Meeting(*pair, seed) for pair in pairs for seed in openings], settings.rewards)
        ranking = standings.ranking()
        champion, games = players[ranking[0]], standings.games
        table = [{"player": players[place].name, "fitness": round(standings.fitness[place, 0], 6)} for place in ranking]
    opponents = [candidates[0], *yardsticks]
    duels = duel_each(play, champion, opponents, seeds.take(Use.VERDICT, settings.playoff.verdict_pairs))
    return champion, {
        "champion": champion.name,
        "playoff": table,
        "verdict": [{"opponent": rival.name, **describe(duel)} for rival, duel in zip(opponents, duels, strict=True)],
        "playoff_games": games + sum(duel.games for duel in duels),
    }
