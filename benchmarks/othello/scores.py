"""What the Othello benchmarks share: finding weights, and stating a score."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from engine.genes import Weights
from engine.othello.evaluation.genes import OTHELLO_GENES
from engine.weights import named_weights, read_weights


def othello_weights(name: str | Path) -> Weights:
    return read_weights(named_weights(Path(name), "othello")).weights_for("othello", OTHELLO_GENES)


def points(leads: ArrayLike) -> np.ndarray:
    return np.asarray((np.sign(leads) + 1) / 2)


def with_interval(scores: ArrayLike) -> str:
    """Return the mean of independent scores, with its 95% interval by Student's t."""
    sample = np.ravel(scores)
    if len(sample) == 1:
        return f"{sample[0]:.1%}, with no interval"
    margin = stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample)
    return f"{sample.mean():.1%} ± {100 * margin:.1f}"
