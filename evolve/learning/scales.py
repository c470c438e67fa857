"""Finding the scales of a game that states none, so that one learning rate suits features and genes of any size."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.genes import Gene, Layout, Vector, Weights
from evolve.learning.batches import Batch
from evolve.learning.state import Scales

_REACH = 3.0  # At the end of its range, each gene can move the scaled sum at least so far.
_WHOLE_STEPS = 8.0  # An integer gene has at least so many values to each unit of the scaled sum.
_CROWD = 64.0  # Features in a row. With more, their steps together would overshoot.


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
    seen = [(gene, size) for gene, size, learns in zip(genes, features, is_learnt, strict=True) if learns and size]
    within_range = min((max(abs(gene.low), abs(gene.high)) * size / _REACH for gene, size in seen), default=1.0)
    fine_enough = max((size * _WHOLE_STEPS for gene, size in seen if gene.kind == "integer"), default=0.0)
    sums = np.concatenate([[0.0], *(_sums(batch, start.vector) for batch in sample)])
    scale = float(max(within_range, fine_enough, np.sqrt(np.mean(sums**2))))
    crowd = sum(np.count_nonzero(_values(batch)) for batch in sample) / len(sums)
    return Scales(scale, scale, features, max(float(crowd) / _CROWD, 1.0))


def _values(batch: Batch) -> Vector:
    return batch.rows.values.astype(np.float64) if len(batch.rows.values) else np.ones(len(batch.rows.cells))


def _sums(batch: Batch, weights: Vector) -> Vector:
    running = np.concatenate([[0.0], np.cumsum(weights[batch.rows.cells] * _values(batch))])
    return np.diff(running[batch.rows.starts]) + batch.rows.offsets
