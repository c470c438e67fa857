"""A hierarchical posterior over each axis's peak and curvature (empirical Bayes).

Along an axis, a player's strength is `slope * x - curvature * x**2 / 2 + lean * d * abs(d)`, where x is its distance
from the start and d that from the population's centre. So the peak is at `slope / curvature`. The axes share a typical
curvature, and a typical distance of the peak from the start, and the games tell both. An axis of which they say little
then stays near the start, and so do all the axes of an engine that is already tuned.

Distances are in steps, and strengths in standard deviations of one pair's result.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.genes import Vector

SLOPE, CURVATURE, LEAN = range(3)
USUAL_LEVEL = -5.5  # The log of the typical curvature, before any game.
USUAL_LEAN = 0.15  # Its standard deviation, as a share of the curvature.

# The logs of what one axis may have, and of what may be typical of them all. Curvatures are relative to a level.
_CURVATURES, _DISTANCES = np.arange(-7.0, 7.1), np.arange(-3.0, 5.1)
_TYPICAL_CURVATURES, _TYPICAL_DISTANCES = (
    grid.ravel() for grid in np.meshgrid(np.arange(-4, 4.1, 0.5), np.arange(-3, 4.1, 0.75))
)
_AXES_AT_ONCE = 4096


class Evidence(NamedTuple):
    """A normal likelihood of each axis's slope, curvature and lean, in information form. The axes come last."""

    precision: Vector
    pull: Vector


class TotalCost(NamedTuple):
    """A direct measure of `reaches @ curvatures`, which tells the typical curvature sooner than the axes can."""

    reaches: Vector
    value: float
    variance: float


class Belief(NamedTuple):
    terms: Vector  # The mean slope, curvature and lean of each axis.
    doubt: Vector  # The standard deviation of each peak.
    level: float  # The log of the typical curvature.

    @property
    def peaks(self) -> Vector:
        """The place on each axis at which the expected loss is least."""
        return np.asarray(self.terms[SLOPE] / self.terms[CURVATURE])


def _bell(gaps: Vector, width: float) -> Vector:
    shares: Vector = np.exp(-0.5 * (gaps / width) ** 2) + 1e-9
    return np.asarray(shares / shares.sum(axis=-1, keepdims=True))


def _priors() -> Vector:
    """Return, for each typical pair, the odds of each axis's. Authors set the genes that matter more carefully."""
    steepness = _CURVATURES - _TYPICAL_CURVATURES[:, np.newaxis]
    usual_distance = _TYPICAL_DISTANCES[:, np.newaxis] - 0.15 * steepness
    odds = _bell(steepness, 1.3)[..., np.newaxis] * _bell(_DISTANCES - usual_distance[..., np.newaxis], 0.5)
    return np.asarray(odds.reshape(len(odds), -1))


_PRIORS = _priors()


class _Grid:
    """Some axes under each curvature and typical distance. Given those, the slope and the lean are normal."""

    def __init__(self, evidence: Evidence, axes: slice, curvatures: Vector) -> None:
        precision, pull = (part[..., axes, np.newaxis] for part in evidence)
        self.axes, self._curvatures, self._coupling = axes, curvatures, precision[SLOPE, LEAN]
        slope_pull, self._lean_pull = (pull[term] - precision[term, CURVATURE] * curvatures for term in (SLOPE, LEAN))
        lean_prior = (USUAL_LEAN * curvatures) ** 2
        self._lean_variance = lean_prior / (1 + lean_prior * precision[LEAN, LEAN])
        fit = curvatures * (pull[CURVATURE] - precision[CURVATURE, CURVATURE] * curvatures / 2)
        fit += (self._lean_pull**2 * self._lean_variance + np.log(self._lean_variance / lean_prior)) / 2
        slope_pull = (slope_pull - self._coupling * self._lean_variance * self._lean_pull)[..., np.newaxis]
        slope_precision = np.maximum(precision[SLOPE, SLOPE] - self._coupling**2 * self._lean_variance, 0)
        slope_prior = np.outer(curvatures, np.exp(_DISTANCES)) ** 2
        self._slope_variance = slope_prior / (1 + slope_prior * slope_precision[..., np.newaxis])
        self._slopes = self._slope_variance * slope_pull
        fits = fit[..., np.newaxis] + self._slopes * slope_pull / 2
        fits = np.maximum(fits - fits.max(axis=(1, 2), keepdims=True), -100)
        self._likelihoods = (np.exp(fits) * np.sqrt(self._slope_variance / slope_prior)).reshape(len(fits), -1)
        self.marginals = self._likelihoods @ _PRIORS.T  # Of each axis, under each typical pair.

    def mean_curvatures(self) -> Vector:
        """Return each axis's, under each typical pair."""
        by_cell = np.repeat(self._curvatures, len(_DISTANCES))
        return np.asarray((self._likelihoods * by_cell) @ _PRIORS.T / self.marginals)

    def means(self, typical_odds: Vector) -> Vector:
        """Return each axis's mean slope, curvature, lean, and squared slope over curvature."""
        odds = (self._likelihoods * (typical_odds / self.marginals @ _PRIORS)).reshape(self._slopes.shape)
        shares, slopes = odds.sum(axis=2), (odds * self._slopes).sum(axis=2)
        squares = (odds * (self._slopes**2 + self._slope_variance)).sum(axis=2)
        leans = self._lean_variance * (self._lean_pull * shares - self._coupling * slopes)
        return np.array(
            [slopes.sum(axis=1), shares @ self._curvatures, leans.sum(axis=1), squares @ (1 / self._curvatures)]
        )


def believe(evidence: Evidence, total: TotalCost | None, level: float) -> Belief:
    """`level` is that of the last belief."""
    count, curvatures = evidence.pull.shape[1], np.exp(level + _CURVATURES)
    first = _Grid(evidence, slice(_AXES_AT_ONCE), curvatures)

    def grids() -> Iterator[_Grid]:
        yield first
        for start in range(_AXES_AT_ONCE, count, _AXES_AT_ONCE):
            yield _Grid(evidence, slice(start, start + _AXES_AT_ONCE), curvatures)

    levels, expected_total = level + _TYPICAL_CURVATURES, np.zeros(len(_PRIORS))
    fit = -0.5 * ((levels - USUAL_LEVEL) / 2.5) ** 2 - 0.5 * (_TYPICAL_DISTANCES - 0.8) ** 2
    for grid in grids():
        fit += np.log(grid.marginals).sum(axis=0)
        if total:
            expected_total += total.reaches[grid.axes] @ grid.mean_curvatures()
    if total:
        variance = total.variance + expected_total**2 * (0.01 + 2 / count)
        fit -= ((total.value - expected_total) ** 2 / variance + np.log(variance)) / 2
    odds = np.exp(np.maximum(fit - fit.max(), -50))
    odds /= odds.sum()
    slopes, means, leans, squares = np.concatenate([grid.means(odds) for grid in grids()], axis=1)
    doubt = np.sqrt(np.maximum(squares - slopes**2 / means, 0) / means)
    return Belief(np.array([slopes, means, leans]), doubt, float(odds @ levels))
