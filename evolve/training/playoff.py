"""Choosing a stage's champion, and then measuring it on games that played no part in the choice."""

from collections.abc import Sequence
from typing import Any

from engine.game import Game, Player
from evolve.games.figures import figures_of
from evolve.games.identity import identity
from evolve.jobs.schema import PlayoffSettings
from evolve.stats.seeds import Seeds
from evolve.training.evaluator import PlayoffEvaluator
from evolve.training.roster import Roster
from evolve.training.state import StageState


def candidates(playoff: PlayoffSettings, state: StageState, roster: Roster) -> list[Player]:
    """Return the players that may become champion, the start first."""
    assert state.average_genome is not None
    last, finalists = f"generation {state.generation - 1}'s", state.finalists[: playoff.finalists]
    return [
        roster.start,
        roster.player(state.mean, f"{last} mean"),
        Player(roster.genome.freeze(state.average_genome), name="the average of the recent means"),
        *(roster.player(finalist, f"{last} number {rank}") for rank, finalist in enumerate(finalists, 1)),
        *roster.past_champions(playoff.past_champions),
    ]


def play_off(
    game: Game, evaluator: PlayoffEvaluator, entries: Sequence[Player], yardsticks: Sequence[Player], seeds: Seeds
) -> tuple[Player, dict[str, Any]]:
    """Return the champion and the record that its provenance keeps. The first candidate, the start, wins ties."""
    distinct: dict[str, Player] = {}
    for candidate in entries:
        distinct.setdefault(identity(candidate), candidate)
    players = list(distinct.values())
    champion, table, games = players[0], [], 0
    if len(players) > 1:
        standings = evaluator.rank(players, seeds)
        ranking = standings.ranking()
        champion, games = players[ranking[0]], standings.games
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
