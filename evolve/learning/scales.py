"""Finding the scales of a game that states none, so that one learning rate suits features and genes of any size."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.genes import Gene, Layout, Vector, Weights
from evolve.learning.batches import VALUE, Batch
from evolve.learning.state import Scales

_REACH = 3.0  # At the end of its range, each gene can move the scaled sum at least so far.
_WHOLE_STEPS = 8.0  # An integer gene has at least so many values to each unit of the scaled sum.
_CROWD = 64.0  # Features in a row. With more, their steps together would overshoot.
_OCTAVES = np.linspace(-4, 4, 65)  # By which a fitted scale may differ from the game's guess.


def typical_features(sample: Sequence[Batch], layout: Layout) -> Vector:
    """Return the root mean square of each gene's feature values, leaving out zeros."""
    genes = len(layout.names)
    squares, counts = np.zeros((2, genes))
    for batch in sample:
        owners, values = layout.gene_of_place[batch.rows.cells], _values(batch)
        squares += np.bincount(owners, values**2, genes)
        counts += np.bincount(owners, values != 0, genes)
    return np.asarray(np.sqrt(squares / np.maximum(counts, 1)))


def calibrate(sample: Sequence[Batch], start: Weights, genes: Sequence[Gene], is_learnt: NDArray[np.bool_]) -> Scales:
    """A player's moves don't depend on the scale, so choose one at which the weights fit their ranges."""
    features = typical_features(sample, start.layout)
    is_whole = is_learnt & [gene.kind == "integer" for gene in genes]
    fine_enough = float(features[is_whole].max(initial=0)) * _WHOLE_STEPS
    scale = max(scale_within_ranges(genes, features, is_learnt), fine_enough, typical_sum(sample, start))
    rows = sum(len(batch.by_row) for batch in sample)
    crowd = sum(np.count_nonzero(_values(batch)) for batch in sample) / (rows + 1)
    return Scales(scale, scale, features, max(float(crowd) / _CROWD, 1.0))


def scale_within_ranges(genes: Sequence[Gene], features: Vector, is_learnt: NDArray[np.bool_]) -> float:
    """Return the largest scale at which every gene that learns has its reach."""
    reaches = features * is_learnt * [max(abs(gene.low), abs(gene.high)) for gene in genes]
    return float(reaches[reaches > 0].min()) / _REACH if reaches.any() else 1.0


def typical_sum(sample: Sequence[Batch], weights: Weights) -> float:
    sums = np.concatenate([[0.0], *(_sums(batch, weights.vector) for batch in sample)])
    return float(np.sqrt(np.mean(sums**2)))


def fitted_scale(sample: Sequence[Batch], start: Weights, guess: float) -> float:
    valued = ((batch, np.diff(batch.group_starts)) for batch in sample if batch.kind == VALUE)
    return likeliest_scale(
        ((b.by_row * _sums(b, start.vector), np.repeat(b.results, n), np.repeat(n, n)) for b, n in valued), guess
    )


def likeliest_scale(sample: Iterable[tuple[Vector, Vector, NDArray[np.int64]]], guess: float) -> float:
    """Return the scale at which sums best foretell results, as Texel tuning first fits its K.

    At any other, learning would bend the weights to make up for it. Each position comes with its game's length, since
    a game counts as one observation. The guess is a prior that is good to a factor of two.
    """
    scales, losses = guess * 2**_OCTAVES, _OCTAVES**2 / 2
    for sums, results, lengths in sample:
        logits = np.outer(1 / scales, sums)
        losses = losses + ((np.logaddexp(logits, -logits) - results * logits) / lengths).sum(axis=1)
    return float(scales[np.argmin(losses)])


def _values(batch: Batch) -> Vector:
    return batch.rows.values.astype(np.float64) if len(batch.rows.values) else np.ones(len(batch.rows.cells))


def _sums(batch: Batch, weights: Vector) -> Vector:
    running = np.concatenate([[0.0], np.cumsum(weights[batch.rows.cells] * _values(batch))])
    return np.diff(running[batch.rows.starts]) + batch.rows.offsets
