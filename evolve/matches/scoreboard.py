"""A match or a tournament at a game of one seat: every player gets the same seeds, and mean rewards are compared."""

import logging
from typing import Any

from evolve.matches.context import MatchContext, format_setting
from evolve.stats.elo import Estimate
from evolve.text.tables import aligned
from evolve.training.solo import SoloEvaluator

_log = logging.getLogger(__name__)

_USUAL_SEEDS = 100


def play_scoreboard(context: MatchContext, seeds: int | None) -> dict[str, Any]:
    lineup, evaluator = context.lineup, SoloEvaluator(context.lineup.stage, context.play)
    rewards, games, repeats = evaluator.rewards(lineup.players, context.seeds(seeds or _USUAL_SEEDS))
    if warning := repeats.warning("seeds"):
        _log.warning(warning)
    leaders = rewards[rewards.mean(axis=1).argmax()]
    standings: list[dict[str, Any]] = [
        {
            "player": player.name,
            **evaluator.mean(earned, repeats).describe("points", 10),
            **evaluator.mean(earned - leaders, repeats).describe("gap", 10),
        }
        for player, earned in zip(lineup.players, rewards, strict=True)
    ]
    standings.sort(key=lambda entry: -entry["points"])
    return context.conclude({"standings": standings, "games": games})


def format_scoreboard(result: dict[str, Any]) -> str:
    rows = [
        [entry["player"], str(Estimate.read(entry, "points")), str(Estimate.read(entry, "gap"))]
        for entry in result["standings"]
    ]
    table = aligned([["player", "reward a game (95% interval)", "gap to the leader"], *rows])
    return "\n".join([f"{format_setting(result)}: {result['games']:,} games", *table])
