"""`evolve tournament`: every player against every other, with a cross table, points and ratings."""

import itertools
import logging
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.errors import InputError
from evolve.games.seats import rotations
from evolve.matches.context import MatchContext, format_setting
from evolve.matches.incidents import Incidents, format_incidents
from evolve.stats.elo import Elo
from evolve.stats.numbers import format_count
from evolve.stats.pairs import paired, score_of
from evolve.stats.ratings import Match, fit_ratings, on_shared_seeds
from evolve.stats.repeats import few_openings, repeated_games
from evolve.text.tables import aligned

_log = logging.getLogger(__name__)

_USUAL_PAIRS = 10


def check_entries(names: Sequence[str]) -> None:
    if len(names) < 2:
        raise InputError("a tournament needs at least two players. Name more.")
    if (commonest := Counter(names).most_common(1)[0])[1] > 1:
        raise InputError(f"{commonest[0]}: entered twice. Name each player once.")


def rule_overrides(rules: str | None, time_limit: float | None) -> tuple[list[str], int]:
    """Return the job's keys that the flags stand for, and the usual number of pairs."""
    if time_limit is not None and (rules or "").lower() != "contest":
        raise InputError("--time-limit is for the contest's moves. Add --rules contest.")
    overrides = [] if rules is None else [f"options.rules={rules}"]
    overrides += [] if time_limit is None else [f"options.move_seconds={time_limit}"]
    if rules is not None and rules.lower() == "contest":  # Two games from the empty board.
        return [*overrides, "options.komi=null", "options.opening_moves=0"], 1
    return overrides, _USUAL_PAIRS


def play_round_robin(context: MatchContext, pairs: int) -> dict[str, Any]:
    """Every two players meet on the same openings, so a game is the same whoever else has entered."""
    players, seeds = context.lineup.players, context.seeds(pairs)
    game_pairs = list(itertools.combinations(range(len(players)), 2))
    pairings = [pairing for first, second in game_pairs for pairing in paired(players[first], players[second], seeds)]
    turns = rotations(context.lineup.stage.game.seats)
    context.progress.show(f"playing {turns * len(pairings):,} games")
    played, incidents, game = context.play_pairs(pairings), Incidents(), context.lineup.stage.game
    for pair in played:
        incidents.add(pair)
    (wins, draws), matches = np.zeros((2, len(players), len(players))), []
    scored = distinct = 0.0
    earned = played[0].results.odds @ (1, 0.5, 0)
    by_seed = np.full((len(players), len(players), pairs), np.nan)
    for number, (first, second) in enumerate(game_pairs):
        match = played[pairs * number : pairs * (number + 1)]
        if firsts := [pair.first for pair in match if not pair.failure]:
            by_seed[first, second, [not pair.failure for pair in match]] = (
                earned[firsts, 0] + earned[1:][firsts, 1]
            ) / 2
            by_seed[second, first] = 1 - by_seed[first, second]
            tally = score_of(game, played[0].results, firsts)
            wins[first, second], wins[second, first] = tally.wins, tally.losses
            draws[first, second] = draws[second, first] = tally.draws
            matches.append(Match(first, second, tally.pair_counts, tally.repeated))
            scored, distinct = scored + len(firsts), distinct + len(firsts) - tally.repeated
    incidents.check_some_are_scored(games := 2 * turns * int(scored))
    if warning := few_openings(game.opening_count(), pairs) or repeated_games(distinct, int(scored)):
        _log.warning(warning)
    points, fit = wins + draws / 2, fit_ratings(matches, matches[0].first)
    unrated = Elo(0, -math.inf, math.inf)  # None of its pairs was scored.
    standings: list[dict[str, Any]] = [
        {
            "player": player.name,
            "points": float(points[row].sum()),
            "games": round((points + points.T)[row].sum()),
            "wins": round(wins[row].sum()),
            "draws": round(draws[row].sum()),
            "losses": round(wins[:, row].sum()),
            "forfeits": sum(forfeit["player"] == player.name for forfeit in incidents.forfeits)
            + incidents.faults[player.name],
            **on_shared_seeds(fit.lead([row], fit.places) if row in fit else unrated, by_seed[row]).describe("elo", 1),
            "against": {rival.name: float(points[row, other]) for other, rival in enumerate(players) if other != row},
        }
        for row, player in enumerate(players)
    ]
    standings.sort(key=lambda entry: -entry["points"])
    return context.conclude({"standings": standings, "games": games, **incidents.describe()})


def format_round_robin(result: dict[str, Any]) -> str:
    standings = result["standings"]
    names = [entry["player"] for entry in standings]
    places = map(str, range(1, len(names) + 1))
    rows = [["", "player", "points", "won", "drawn", "lost", "Elo (95% interval)", *places]]
    for place, entry in enumerate(standings, 1):
        record = [format_count(entry[key]) for key in ("points", "wins", "draws", "losses")]
        cross = [format_count(entry["against"][name]) if name in entry["against"] else "-" for name in names]
        rows.append([str(place), entry["player"], *record, str(Elo.read(entry, "elo")), *cross])
    heading = f"{format_setting(result)}: {result['games']:,} games, {result['new_games']:,} of them new"
    return "\n".join([heading, *aligned(rows, left=(1,)), *format_incidents(result)])
