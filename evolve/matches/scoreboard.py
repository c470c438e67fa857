"""A match or a tournament at a game of one seat: every player gets the same seeds, and mean rewards are compared."""

from typing import Any

from evolve.matches.venue import Venue, format_setting
from evolve.seeds import Seeds, Use
from evolve.stats import Estimate
from evolve.tables import aligned
from evolve.training.solo import Solo

_USUAL_SEEDS = 100


def play_scoreboard(venue: Venue, seeds: int | None) -> dict[str, Any]:
    lineup, judge = venue.lineup, Solo(venue.lineup.stage, venue.play)
    rewards, games = judge.rewards(lineup.players, Seeds(lineup.seed).take(Use.MATCH, seeds or _USUAL_SEEDS))
    leaders = rewards[rewards.mean(axis=1).argmax()]
    standings: list[dict[str, Any]] = [
        {
            "player": player.name,
            **judge.mean(own).describe("points", 10),
            **judge.mean(own - leaders).describe("gap", 10),
        }
        for player, own in zip(lineup.players, rewards, strict=True)
    ]
    standings.sort(key=lambda entry: -entry["points"])
    return venue.conclude({"standings": standings, "games": games})


def format_scoreboard(result: dict[str, Any]) -> str:
    rows = [
        [entry["player"], str(Estimate.read(entry, "points")), str(Estimate.read(entry, "gap"))]
        for entry in result["standings"]
    ]
    table = aligned([["player", "reward a game (95% interval)", "gap to the leader"], *rows])
    return "\n".join([f"{format_setting(result)}: {result['games']:,} games", *table])
