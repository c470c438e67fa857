"""Elo ratings from one fit over any set of matches: those of a match, a tournament, a curve or a comparison.

The model is Bradley and Terry's. Firth's penalty keeps a clean sweep finite. A match counts for as many independent
games as its pairs' variance shows it to be worth, and for fewer when the matches disagree with any one scale by more
than luck allows (Williams's overdispersion). A lead that rests on one match alone needs no fit, and is Fishtest's.
"""

import itertools
import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from engine.genes import Vector
from evolve.stats.elo import Z95, Elo, estimate_elo, pair_scores, pair_worth

Name = TypeVar("Name", bound=Hashable)

_ELO = 400 / math.log(10)  # In one unit of log odds.
_PRIOR_VARIATION = 0.25  # That of two pairs of even, independent games.
_MAX_STEPS, _TOLERANCE = 60, 1e-5
_DISPERSION_ROUNDS = 4


class Match(NamedTuple, Generic[Name]):
    first: Name
    second: Name
    pair_counts: tuple[float, ...]  # Pairs by the first's score, as in MatchScore.
    repeated: float = 0  # How many pairs fewer these are worth, because games repeat.


@dataclass(frozen=True)
class Ratings(Generic[Name]):
    """The players that a chain of matches joins to the origin, which is rated 0."""

    places: dict[Name, int]
    strengths: Vector  # In log odds.
    covariance: Vector
    scored_against: Vector  # Whether a chain of points won leads from one player to another.
    bridges: dict[tuple[int, int], Vector]  # The pair counts of two players whom no other chain of matches joins.

    def __contains__(self, player: Name) -> bool:
        return player in self.places

    def of(self, player: Name) -> Elo:
        return self.lead([player], [next(iter(self.places))])

    def lead(self, players: Iterable[Name], others: Iterable[Name]) -> Elo:
        """Return how far some players' mean rating is above others'. Clean sweeps leave an end open."""
        ours, theirs = ([self.places[player] for player in group] for group in (players, others))
        contrast = np.zeros(len(self.places))
        np.add.at(contrast, ours, 1 / len(ours))
        np.add.at(contrast, theirs, -1 / len(theirs))
        value = _ELO * float(contrast @ self.strengths)
        reach = _ELO * Z95 * math.sqrt(max(float(contrast @ self.covariance @ contrast), 0))
        low = value - reach if self.scored_against[np.ix_(ours, theirs)].any() else -math.inf
        high = value + reach if self.scored_against[np.ix_(theirs, ours)].any() else math.inf
        ends = int(contrast.argmax()), int(contrast.argmin())
        if np.count_nonzero(contrast) == 2 and ends in self.bridges:
            alone = estimate_elo(self.bridges[ends].tolist())
            low, high = alone.low * contrast.max(), alone.high * contrast.max()
            value = alone.value * contrast.max() if math.isfinite(high - low) else value  # A sweep has only a bound.
        return Elo(*(round(float(end), 1) + 0.0 for end in (value, low, high)))  # Later digits vary with the BLAS.

    def weakest_link(self, player: Name, among: Iterable[Name], games: int) -> tuple[Name, Name]:
        """Return the two players whose further games would most narrow a player's interval."""
        names = list(among)
        first, second = np.array(list(itertools.combinations([self.places[name] for name in names], 2))).T
        expected = _expected(self.strengths[first] - self.strengths[second])
        information, covariance = games * expected * (1 - expected), self.covariance
        variance = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
        shared = covariance[self.places[player], first] - covariance[self.places[player], second]
        narrowing = information * shared**2 / (1 + information * variance)
        return list(itertools.combinations(names, 2))[int(narrowing.round(9).argmax())]


def on_shared_seeds(elo: Elo, scores: Vector) -> Elo:
    """Widen a player's interval by Kish's design effect, since a seed that suits it does so against every rival.

    `scores` has its pairs' scores, with a row for each rival and a column for each seed, and NaN for any not played.
    """
    luck = np.ma.masked_invalid(scores).anom(axis=1).filled(0)
    apart, together = float((luck**2).sum()), float((luck.sum(axis=0) ** 2).sum())
    factor = math.sqrt(together / apart) if together > apart > 1e-12 else 1
    return Elo(elo.value, *(elo.value + factor * (end - elo.value) for end in (elo.low, elo.high)))


def fit_ratings(matches: Iterable[Match[Name]], origin: Name) -> Ratings[Name]:
    table = CrossTable(matches, origin)
    strengths, dispersion = np.zeros(len(table.places)), 0.0
    for _ in range(_DISPERSION_ROUNDS):
        strengths, covariance = maximise(table, strengths, dispersion)
        before, dispersion = dispersion, _dispersion(table, strengths, covariance, dispersion)
        if math.isclose(before, dispersion, rel_tol=0.02):
            break
    return Ratings(table.places, strengths, covariance, table.scored_against(), table.bridges())


class CrossTable(Generic[Name]):
    """One row for every two players that have met."""

    def __init__(self, matches: Iterable[Match[Name]], origin: Name) -> None:
        played = [match for match in matches if match.first != match.second and any(match.pair_counts)]
        self.places = {name: place for place, name in enumerate(_joined_to(origin, played))}
        merged: dict[tuple[int, int], Vector] = {}
        for first, second, pair_counts, repeated in (match for match in played if match.first in self.places):
            a, b = self.places[first], self.places[second]
            effective = np.multiply(pair_counts, 1 - repeated / sum(pair_counts))
            key, ordered = ((a, b), effective) if a < b else ((b, a), effective[::-1])
            merged[key] = merged.get(key, 0) + ordered
        self.first, self.second = np.array(list(merged), np.int64).reshape(-1, 2).T
        self._counts = counts = np.array(list(merged.values())) if merged else np.zeros((0, 5))
        self.pairs = pairs = counts.sum(axis=1)
        self.scores: Vector = np.clip(counts @ pair_scores(counts.T) / pairs, 0, 1)
        seen = (counts * (pair_scores(counts.T) - self.scores[:, np.newaxis]) ** 2).sum(axis=1)
        prior = _PRIOR_VARIATION / pair_worth(counts.T)
        if_independent = np.maximum(pairs - 1, 0) * self.scores * (1 - self.scores) / 2
        self.games: Vector = 2 * pairs * (if_independent + _PRIOR_VARIATION) / (seen + prior)  # Effective.

    def expected(self, strengths: Vector) -> Vector:
        return _expected(strengths[self.first] - strengths[self.second])

    def worth(self, expected: Vector, dispersion: float) -> Vector:
        """Return the effective games, if the log odds of each match stray from the model with this variance."""
        return self.games / (1 + dispersion * self.games * expected * (1 - expected))

    def by_player(self, amounts: Vector) -> Vector:
        """Credit each row's amount to its first player, and debit it to its second."""
        totals = np.bincount(np.append(self.first, self.second), np.append(amounts, -amounts), len(self.places))
        return totals.astype(np.float64)

    def covariance(self, information: Vector) -> Vector:
        links = np.zeros((len(self.places),) * 2)
        links[self.first, self.second] = links[self.second, self.first] = information
        covariance = np.zeros_like(links)
        covariance[1:, 1:] = np.linalg.inv((np.diag(links.sum(axis=1)) - links)[1:, 1:])
        return covariance

    def leverages(self, information: Vector, covariance: Vector) -> Vector:
        first, second = self.first, self.second
        variance: Vector = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
        return information * variance

    def bridges(self) -> dict[tuple[int, int], Vector]:
        equal = np.ones(len(self.first))
        rows = np.flatnonzero(self.leverages(equal, self.covariance(equal)) > 1 - 1e-9)
        ahead = {(int(self.first[row]), int(self.second[row])): self._counts[row] for row in rows}
        return ahead | {(second, first): counts[::-1] for (first, second), counts in ahead.items()}

    def scored_against(self) -> Vector:
        reaches = np.eye(len(self.places))
        reaches[self.first, self.second], reaches[self.second, self.first] = self.scores > 0, self.scores < 1
        for _ in range(len(reaches).bit_length()):
            reaches = np.sign(reaches @ reaches)
        return reaches


def _joined_to(origin: Name, matches: list[Match[Name]]) -> list[Name]:
    rivals: dict[Name, list[Name]] = {}
    for first, second, *_ in matches:
        rivals.setdefault(first, []).append(second)
        rivals.setdefault(second, []).append(first)
    joined, seen = [origin], {origin}
    for player in joined:
        for rival in rivals.get(player, ()):
            if rival not in seen:
                seen.add(rival)
                joined.append(rival)
    return joined


def _expected(lead: Vector) -> Vector:
    expected: Vector = 1 / (1 + np.exp(-np.clip(lead, -25, 25)))
    return expected


def maximise(table: CrossTable[Name], strengths: Vector, dispersion: float) -> tuple[Vector, Vector]:
    """Solve Firth's equations by Newton's method. Return the strengths and their covariance."""
    for _ in range(_MAX_STEPS):
        expected = table.expected(strengths)
        games = table.worth(expected, dispersion)
        information = games * expected * (1 - expected)
        covariance = table.covariance(information)
        added = table.leverages(information, covariance)  # The penalty is so many more games, all drawn.
        surplus = games * (table.scores - expected) + added * (0.5 - expected)
        step = table.covariance((games + added) * expected * (1 - expected)) @ table.by_player(surplus)
        largest = np.abs(step[table.first] - step[table.second]).max(initial=0)
        if largest < _TOLERANCE:
            break
        strengths = strengths + step / max(largest, 1)
    return strengths, covariance


def _dispersion(table: CrossTable[Name], strengths: Vector, covariance: Vector, before: float) -> float:
    """Return the variance that brings the deviance down to its degrees of freedom, as Paule and Mandel do."""
    scores, expected = table.scores, table.expected(strengths)
    deviances = 2 * (_divergence(scores, expected) + _divergence(1 - scores, 1 - expected))
    leverages = table.leverages(table.worth(expected, before) * expected * (1 - expected), covariance)
    # A sweep that was expected tells nothing of the fit.
    is_telling = table.games * np.maximum(scores * (1 - scores), expected * (1 - expected)) > 0.5
    freedom = (1 - leverages)[is_telling].sum()
    low, high = 0.0, 100.0
    if freedom < 1 or (table.games * deviances)[is_telling].sum() <= freedom:
        return low
    while high - low > 1e-6:
        middle = (low + high) / 2
        is_enough = (table.worth(expected, middle) * deviances)[is_telling].sum() < freedom
        low, high = (low, middle) if is_enough else (middle, high)
    return high


def _divergence(seen: Vector, expected: Vector) -> Vector:
    terms: Vector = seen * np.log(np.maximum(seen, 1e-300) / expected)
    return terms
