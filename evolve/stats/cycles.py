"""Two tests for results that no ratings can explain, as in rock-paper-scissors.

A cycle of three is plain to see, but needs clear wins. A lag effect pools many matches that are each too small to tell.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from evolve.stats.ratings import CrossTable, Match, Name, maximise

_FALSE_CYCLES = 0.005  # The most that luck's chance of deceiving each test may be.
_LAGS = ((1,), (2,), (4,), (1, 2))


class LagEffect(NamedTuple):
    """Players beat those shortly before them, or lose to them, and yet their ratings stay level."""

    lags: tuple[int, ...]  # How many places before.
    score: float
    rated_score: float  # What the ratings expect.


def find_cycles(matches: Iterable[Match[Name]], origin: Name) -> list[tuple[Name, Name, Name]]:
    """Return the threes in which, beyond luck, each player beats the next and the last the first. Clearest first."""
    table = CrossTable((match._replace(repeated=0) for match in matches), origin)  # A game that repeats is no luck.
    evidence: list[dict[int, float]] = [{} for _ in table.places]  # Of each lead, in standard errors.
    leads = (2 * table.scores - 1) * np.sqrt(table.games)
    for first, second, lead in zip(table.first.tolist(), table.second.tolist(), leads.tolist(), strict=True):
        evidence[first][second], evidence[second][first] = lead, -lead
    circuits = {
        (a, b, c): (evidence[a][b], evidence[b][c], evidence[c][a])
        for a, rivals in enumerate(evidence)
        for b in rivals
        for c in rivals.keys() & evidence[b].keys()
        if a < min(b, c)
    }
    needed = -NormalDist().inv_cdf(_FALSE_CYCLES / max(len(circuits), 1)) * math.sqrt(3)
    found = sorted((-sum(wins), three) for three, wins in circuits.items() if min(wins) > 1 and sum(wins) > needed)
    names = list(table.places)
    return [(names[a], names[b], names[c]) for _, (a, b, c) in found]


def find_lag_effect(matches: Sequence[Match[int]], origin: int) -> LagEffect | None:
    """Return the clearest, by Rao's score test for an advantage in being the later player. Numbers give the order.

    The later half is also tested alone, since a run may climb first.
    """
    table = CrossTable(matches, origin)
    order = np.argsort(np.argsort(list(table.places)))
    lag, later = order[table.first] - order[table.second], np.maximum(order[table.first], order[table.second])
    strengths, covariance = maximise(table, np.zeros(len(order)), 0)
    expected = table.expected(strengths)
    information, surplus = table.games * expected * (1 - expected), table.games * (table.scores - expected)
    trials = list(itertools.product(_LAGS, (1, len(order) // 2)))
    clearest, needed = None, -NormalDist().inv_cdf(_FALSE_CYCLES / 2 / len(trials))
    for lags, earliest in trials:
        is_chosen = np.isin(np.abs(lag), lags) & (later >= earliest) & (table.first > 0)  # The origin is place 0.
        sides = np.sign(lag) * is_chosen * 2 * table.pairs / table.games  # Or near twins would outweigh the rest.
        overlap = table.by_player(sides * information)  # With what the ratings can explain.
        variance = sides**2 @ information - overlap @ covariance @ overlap
        if variance < 1:
            continue
        evidence = abs(sides @ surplus - overlap @ covariance @ table.by_player(surplus)) / math.sqrt(variance)
        weights = np.sign(sides) * table.pairs / table.pairs[is_chosen].sum()
        lead, rated_lead = (float(weights @ (scores - 0.5)) for scores in (table.scores, expected))
        if evidence > needed and abs(rated_lead) < abs(lead) / 2:
            clearest, needed = LagEffect(lags, 0.5 + lead, 0.5 + rated_lead), evidence
    return clearest
