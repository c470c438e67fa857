"""Intervals and the sequential test.

Paired games come as counts of pairs by their score, in even steps: 0, 1/2, 1, 3/2 and 2 for two seats.
"""

import math
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from engine.genes import Vector
from evolve.stats.numbers import format_number

Z95 = NormalDist().inv_cdf(0.975)
SPRT_BOUND = math.log(0.95 / 0.05)  # For false verdicts of 5% either way.

_EMPTY_COUNT = 0.001
_LEAST_SCORE = 0.001
_FEW_PAIRS = 3
_MANY_PAIRS = 40
_UNKNOWN = "unknown (too few games)"


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if self.low == self.high:
            return format_number(self.value, signed=True)
        value, low, high = (format_number(end, 4, signed=True) for end in (self.value, self.low, self.high))
        return f"{value} ({low} to {high})" if self.is_known else f"{value} (too few games)"

    @property
    def is_known(self) -> bool:
        """An open end leaves only a bound, and that tells nothing unless it shows who leads."""
        return math.isfinite(self.high - self.low) or self.low > 0 or self.high < 0

    def with_unit(self, unit: str) -> str:
        return f"{self} {unit}" if self.is_known else _UNKNOWN

    def describe(self, key: str, digits: int) -> dict[str, float | None]:
        """Return it as JSON can hold it. An open end is null."""
        ends = {key: self.value, f"{key}_low": self.low, f"{key}_high": self.high}
        return {name: round(end, digits) + 0.0 if math.isfinite(end) else None for name, end in ends.items()}

    @classmethod
    def read(cls, description: Mapping[str, Any], key: str) -> Self:
        low, high = description[f"{key}_low"], description[f"{key}_high"]
        return cls(description[key], -math.inf if low is None else low, math.inf if high is None else high)


class Elo(Estimate):
    """After a clean sweep, the interval is open at one end."""

    def __str__(self) -> str:
        if not self.is_known:
            return _UNKNOWN
        if math.isinf(self.high):
            return f"above {self.low:+.0f}"
        if math.isinf(self.low):
            return f"below {self.high:+.0f}"
        return f"{self.value:+z.0f} ({self.low:+z.0f} to {self.high:+z.0f})"


def estimate_mean(samples: Vector, exact: bool, effective: float | None = None) -> Estimate:
    """Return the mean with Student's interval, or with none if it is exact. Samples that repeat are worth fewer."""
    mean, count = float(samples.mean()), effective or len(samples)
    if exact:
        return Estimate(mean, mean, mean)
    if count < 2:
        return Estimate(mean, -math.inf, math.inf)
    half_width = _students_t(count) * float(samples.std()) / math.sqrt(count)
    return Estimate(mean, mean - half_width, mean + half_width)


def _students_t(count: float) -> float:
    """Return what takes the place of Z95 when the variance is that of so few samples about their own mean."""
    from scipy.special import stdtrit  # Slow to import.

    return float(stdtrit(count - 1, 0.975)) * math.sqrt(count / (count - 1))


def pair_scores(counts: Sized) -> Vector:
    """Return the share of the points that each count stands for."""
    return np.linspace(0, 1, len(counts))


def pair_worth(counts: Sized) -> float:
    """Return about how many pairs of two games one of these is worth. With more seats, a pair has more games."""
    return math.sqrt(len(counts) - 1) / 2


def elo_of_score(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def normal_elo(counts: Sequence[float], deviations: float = Z95) -> Elo:
    """Return logistic Elo with the usual normal interval, which is too narrow when nearly all pairs agree."""
    shares, pairs = _shares(counts)
    score = float(shares @ pair_scores(counts))
    half_width = deviations * math.sqrt(shares @ (pair_scores(counts) - score) ** 2 / pairs)
    ends = (min(max(end, _LEAST_SCORE), 1 - _LEAST_SCORE) for end in (score, score - half_width, score + half_width))
    return Elo(*map(elo_of_score, ends))


def estimate_elo(counts: Sequence[float]) -> Elo:
    """Rate two players by one match. The interval is the normal one, Student's for a few pairs, or else Wilson's.

    No pair varies more than a single won or lost game does, so Wilson's interval errs on the wide side.
    """
    pairs = sum(counts)
    score = float(np.dot(counts, pair_scores(counts))) / pairs
    if pairs - max(counts) >= _FEW_PAIRS and min(score, 1 - score) * pairs * pair_worth(counts) >= _FEW_PAIRS:
        return normal_elo(counts, Z95 if pairs >= _MANY_PAIRS else _students_t(pairs))
    pull = Z95**2 / pairs
    middle, half_width = score + pull / 2, math.sqrt(pull * score * (1 - score) + pull**2 / 4)
    low = -math.inf if score == 0 else elo_of_score((middle - half_width) / (1 + pull))
    high = math.inf if score == 1 else elo_of_score((middle + half_width) / (1 + pull))
    # A sweep's value is its bound, unless that would put the winner behind.
    return Elo(max(low, 0.0) if score == 1 else min(high, 0.0) if score == 0 else elo_of_score(score), low, high)


def log_likelihood_ratio(counts: Sequence[float], elo0: float, elo1: float) -> float:
    """Return the exact generalised ratio for `elo1` against `elo0`. The test ends at SPRT_BOUND either way."""
    shares, pairs = _shares(counts)
    return float(pairs * shares @ np.log(_likeliest(shares, elo1) / _likeliest(shares, elo0)))


def _shares(counts: Sequence[float]) -> tuple[Vector, float]:
    filled = np.array([count or _EMPTY_COUNT for count in counts], dtype=np.float64)
    return filled / filled.sum(), float(filled.sum())


def _likeliest(shares: Vector, elo: float) -> Vector:
    """Return the distribution of pair scores that best explains `shares`, among those worth `elo`."""
    from scipy.optimize import brentq  # Slow to import, and only the sequential test needs it.

    gaps = pair_scores(shares) - 1 / (1 + 10 ** (-elo / 400))
    inside = 1 - 1e-14
    multiplier = brentq(lambda x: shares @ (gaps / (1 + x * gaps)), -inside / gaps[-1], -inside / gaps[0], xtol=1e-15)
    likeliest: Vector = shares / (1 + multiplier * gaps)
    return likeliest
