"""Choosing a stage's champion, and then measuring it on games that played no part in the choice."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.game import Game, Player
from engine.options import Options
from evolve.games.figures import figures_of
from evolve.games.identity import identity
from evolve.jobs.schema import PlayoffSettings
from evolve.stats.pairs import Play, describe, paired, score_of
from evolve.stats.seeds import Seeds
from evolve.training.evaluator import Evaluator
from evolve.training.roster import Roster
from evolve.training.state import StageState
from evolve.workers.playing import Row, results_of, rows_of

_BEYOND_LUCK = 1.645  # Standard errors, which luck exceeds one time in twenty.
_DEEPER_BATCHES = 6


def candidates(playoff: PlayoffSettings, state: StageState, roster: Roster) -> list[Player]:
    """Return the players that may become champion, the start first."""
    averages = [] if state.average_genome is None else [roster.genome.freeze(state.average_genome)]
    last, finalists = f"generation {state.generation - 1}'s", state.finalists[: playoff.finalists]
    return [
        roster.start,
        roster.player(state.mean, f"{last} mean"),
        *(Player(average, name="the average of the recent means") for average in averages),
        *(roster.player(finalist, f"{last} number {rank}") for rank, finalist in enumerate(finalists, 1)),
        *roster.past_champions(playoff.past_champions),
    ]


def play_off(
    game: Game,
    evaluator: Evaluator,
    entries: Sequence[Player],
    yardsticks: Sequence[Player],
    seeds: Seeds,
    luck: float = 0,
) -> tuple[Player, dict[str, Any]]:
    """Return the champion and the record that its provenance keeps. The first candidate, the start, wins ties.

    If the second stands on all of a run's games, a few more may overrule it only beyond `luck`, which is the standard
    deviation of one pair's gap in fitness.
    """
    distinct: dict[str, Player] = {}
    for candidate in entries:
        distinct.setdefault(identity(candidate), candidate)
    players = list(distinct.values())
    champion, table, games = players[0], [], 0
    if len(players) > 1:
        standings = evaluator.rank(players, seeds)
        ranking = standings.ranking()
        favourite, pairs = players.index(distinct[identity(entries[1])]), standings.games / len(players)
        lead = standings.fitness[ranking[0], 0] - standings.fitness[favourite, 0]
        is_luck = lead < _BEYOND_LUCK * luck / math.sqrt(pairs)
        champion, games = players[favourite if is_luck else ranking[0]], standings.games
        table = [{"player": players[place].name, "fitness": round(standings.fitness[place, 0], 6)} for place in ranking]
    verdict, verdict_games = evaluator.verdict(champion, [entries[0], *yardsticks], seeds)
    return champion, {
        "champion": champion.name,
        "playoff": table,
        "verdict": verdict,
        "figures": [
            {"name": name, "value": float(value), "exactly": str(value), "unit": unit}
            for name, value, unit in figures_of(game, champion)
        ],
        "playoff_games": (games + verdict_games) * game.games_a_pairing,
    }


def deeper_verdict(
    game: Game, play: Play, players: tuple[Player, Player], options: Options, seeds: Sequence[int], seconds: float
) -> dict[str, Any]:
    """Return the champion's record against its rival when both search with these options.

    A trial can afford few such games, so their price is rough. They stop early rather than take over `seconds`.
    """
    champion, rival = (replace(player, options=options) for player in players)
    rows, began, size = list[Row](), time.monotonic(), math.ceil(len(seeds) / _DEEPER_BATCHES)
    for number, first in enumerate(range(0, len(seeds), size), 1):
        rows += rows_of(play(paired(champion, rival, seeds[first : first + size])))
        if (time.monotonic() - began) * (number + 1) / number > seconds:
            break
    match = score_of(game, results_of(rows), range(0, len(rows), 2))
    return {"opponent": rival.name, "options": dict(options), **describe(match)}
