"""Choosing a stage's champion, and then measuring it on games that played no part in the choice."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from engine.game import Player
from evolve.duels import Duel, Play, duel_each
from evolve.players import identity
from evolve.schema import StageSettings
from evolve.seeds import Seeds, Use
from evolve.tournament import Meeting, hold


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


def describe(duel: Duel) -> dict[str, Any]:
    """Return a duel as JSON can hold it. An open end of the interval is null."""
    elo = {"elo": duel.elo.value, "elo_low": duel.elo.low, "elo_high": duel.elo.high}
    return {
        "games": duel.games,
        "wins": duel.wins,
        "draws": duel.draws,
        "losses": duel.losses,
        "pentanomial": list(duel.pair_counts),
        **{key: round(value, 1) + 0.0 if math.isfinite(value) else None for key, value in elo.items()},
    }


def duel_from(description: dict[str, Any]) -> Duel:
    return Duel(description["wins"], description["draws"], description["losses"], tuple(description["pentanomial"]))
