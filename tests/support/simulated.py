"""Matches between players whose strengths are known."""

import numpy as np

from evolve.stats.ratings import Match

CURVES = {  # The Elo of each snapshot of a run.
    "flat": [0.0] * 16,
    "steady": [15.0 * n for n in range(16)],
    "steep": [1400 * (1 - 0.6**n) + 10 * n for n in range(16)],
}


def simulated_match(rng, lead, pairs, draws=0.0, unfair=0.0):
    """`draws` is their share between equals. In an `unfair` opening, one game's good luck is the other's bad luck."""
    score, luck = 1 / (1 + 10 ** (-lead / 400)), rng.random(pairs)
    lucks = np.array([luck, np.where(rng.random(pairs) < unfair, 1 - luck, rng.random(pairs))])
    reach = draws * min(score, 1 - score)
    half_points = (lucks < score - reach).sum(axis=0) + (lucks < score + reach).sum(axis=0)
    return tuple(np.bincount(half_points, minlength=5).tolist())


def simulated_run(rng, truth, pairs, draws, unfair):
    """Each snapshot meets the start, and those 1, 2, 4 and 8 places before it."""
    return [
        Match(new, old, simulated_match(rng, truth[new] - truth[old], pairs if old else 50, draws, unfair))
        for new in range(1, len(truth))
        for old in sorted({max(new - lag, 0) for lag in (1, 2, 4, 8, new)})
    ]
