"""`evolve compare`: runs' snapshots play each other on one scale, and their champions play a direct match."""

import itertools
import logging
from collections.abc import Sequence
from typing import Any

from engine.game import Player
from evolve.games.identity import identity
from evolve.games.seats import rotations
from evolve.matches.context import MatchContext, format_setting
from evolve.matches.kept_players import KeptRun
from evolve.stats.cycles import find_cycles
from evolve.stats.elo import Elo, Estimate
from evolve.stats.pairs import describe, paired, score_of
from evolve.stats.ratings import Match, fit_ratings
from evolve.stats.repeats import few_openings, repeated_games
from evolve.text.tables import aligned
from evolve.training.evaluator import ELO, REWARD
from evolve.training.solo import SoloEvaluator

_log = logging.getLogger(__name__)

_USUAL_PAIRS = 200
_SNAPSHOT_SHARE = 10  # Two snapshots play this many times fewer pairs than two champions.

_Scale = dict[str, Estimate]  # By each player's identity.
_Duels = dict[tuple[int, int], dict[str, Any]]  # The first run's champion against the second's.


def compare_runs(context: MatchContext, runs: Sequence[KeptRun], pairs: int | None) -> dict[str, Any]:
    unit = REWARD if context.lineup.stage.is_solo else ELO
    scale, duels, games = (_by_reward if unit == REWARD else _by_elo)(context, runs, pairs or _USUAL_PAIRS)
    champions = [
        {"runs": [runs[first].name, runs[second].name], **duel} for (first, second), duel in sorted(duels.items())
    ]
    described = [
        {
            "name": run.name,
            "folder": str(run.folder),
            "snapshots": [
                {"role": role, "games": cost, "seconds": seconds, **scale[identity(player)].describe(unit, 10)}
                for role, player, cost, seconds in run.saved_players
            ],
        }
        for run in runs
    ]
    stronger, verdict = _verdict(champions, unit)
    if len({identity(champion) for champion in context.lineup.players}) == 1:
        stronger, verdict = None, "The games can't tell the champions apart, since they have the same weights."
    result = {"unit": unit, "runs": described, "champions": champions, "stronger": stronger, "verdict": verdict}
    return context.conclude({**result, "games": games})


def format_comparison(result: dict[str, Any]) -> str:
    unit, runs = result["unit"], result["runs"]
    heading = f"Elo over the start of {runs[0]['name']}" if unit == ELO else "reward a game"
    standings = [["run", "training games", "seconds", f"its champion's {heading}"]]
    for run in runs:
        last = run["snapshots"][-1]
        standings.append([run["name"], f"{last['games']:,}", f"{last['seconds']:,.0f}", str(_read(last, unit))])
    duels = [["champions, head to head", "games", "lead (95% interval)"]]
    duels += [[" over ".join(d["runs"]), f"{d['games']:,}", str(_read(d, unit))] for d in result["champions"]]
    setting = f"{format_setting(result)}: {result['games']:,} games"
    return "\n".join([setting, *aligned(standings, indent="  "), "", *aligned(duels, indent="  "), result["verdict"]])


def _by_elo(context: MatchContext, runs: Sequence[KeptRun], pairs: int) -> tuple[_Scale, _Duels, int]:
    players = {identity(player): player for run in reversed(runs) for _, player, *_ in run.saved_players}
    lines = [[identity(saved_player.player) for saved_player in run.saved_players] for run in runs]
    duels = list(itertools.combinations(range(len(runs)), 2))
    meetings = [(lines[first][-1], lines[second][-1], pairs) for first, second in duels]
    meetings += [(*two, -(-pairs // _SNAPSHOT_SHARE)) for two in _neighbours(lines)]
    seeds = iter(context.seeds(sum(count for *_, count in meetings)))  # No two matches share their luck.
    pairings = [
        pairing
        for first, second, count in meetings
        for pairing in paired(players[first], players[second], list(itertools.islice(seeds, count)))
    ]
    total = len(pairings) * rotations(context.lineup.stage.game.seats)
    context.progress.show(f"playing {total:,} games")
    results, edges = context.play(pairings), itertools.accumulate((2 * count for *_, count in meetings), initial=0)
    scores = [score_of(context.lineup.stage.game, results, range(*games, 2)) for games in itertools.pairwise(edges)]
    matches = [
        Match(first, second, score.pair_counts, score.repeated)
        for (first, second, _), score in zip(meetings, scores, strict=True)
    ]
    for cycle in find_cycles(matches, lines[0][0])[:1]:
        names = (players[player].name for player in cycle)
        _log.warning("no one scale fits: {0} beats {1}, which beats {2}, which beats {0}.".format(*names))
    distinct = pairs - max(score.repeated for score in scores[: len(duels)])
    if warning := few_openings(context.lineup.stage.game.opening_count(), pairs) or repeated_games(distinct, pairs):
        _log.warning(warning)
    fit = fit_ratings(matches, lines[0][0])
    described = dict(zip(duels, map(describe, scores), strict=False))
    return {player: fit.of(player) for player in players}, described, total


def _neighbours(lines: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    """Each snapshot meets the two before it, and the two that are about as far along the next run."""
    twos = [(line[at], earlier) for line in lines for at in range(len(line)) for earlier in line[max(at - 2, 0) : at]]
    for line, other in zip(lines, [*lines[1:], lines[0]], strict=True):
        for at, player in enumerate(line):
            across = at * (len(other) - 1) // (len(line) - 1)
            twos += [(player, rival) for rival in other[across : across + 2]]
    return sorted({(min(two), max(two)) for two in twos if two[0] != two[1]})


def _by_reward(context: MatchContext, runs: Sequence[KeptRun], count: int) -> tuple[_Scale, _Duels, int]:
    """All the players get the same seeds."""
    evaluator = SoloEvaluator(context.lineup.stage, context.play)
    players: dict[str, Player] = {identity(player): player for run in runs for _, player, *_ in run.saved_players}
    context.progress.show(f"trying {len(players)} players")
    earned, games, repeats = evaluator.rewards(list(players.values()), context.seeds(count))
    rewards = dict(zip(players, earned, strict=True))
    champions = [rewards[identity(champion)] for champion in context.lineup.players]
    duels: _Duels = {
        (first, second): {
            "games": 2 * games // len(players),
            **evaluator.mean(champions[first] - champions[second], repeats).describe(REWARD, 10),
        }
        for first, second in itertools.combinations(range(len(runs)), 2)
    }
    return {player: evaluator.mean(rewards[player], repeats) for player in players}, duels, games


def _verdict(duels: Sequence[dict[str, Any]], unit: str) -> tuple[str | None, str]:
    """Return the run whose champion has beaten every other's beyond luck, if any, and a sentence."""
    beaten_by: dict[str, list[str]] = {name: [] for duel in duels for name in duel["runs"]}
    for duel in duels:
        (first, second), lead = duel["runs"], _read(duel, unit)
        beaten_by[second] += [first] * (lead.low > 0)
        beaten_by[first] += [second] * (lead.high < 0)
    unbeaten = [name for name, winners in beaten_by.items() if not winners]
    for name in unbeaten:
        if sum(name in winners for winners in beaten_by.values()) == len(beaten_by) - 1:
            return name, f"The champion of {name} is {'stronger' if len(beaten_by) == 2 else 'the strongest'}."
    if not unbeaten:
        return None, "No champion is the strongest: each is beaten by another."
    close = [name for name, winners in beaten_by.items() if len(unbeaten) == 1 and unbeaten[0] not in winners]
    *others, last = close or unbeaten
    cure = " Try more --pairs." * any(duel.get("effective_pairs", 2) > 1 for duel in duels)
    return None, f"The games can't tell which champion is stronger: {', '.join(others)} or {last}.{cure}"


def _read(description: dict[str, Any], unit: str) -> Estimate:
    return (Elo if unit == ELO else Estimate).read(description, unit)
