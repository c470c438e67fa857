"""Which weights move together: those that the source keeps equal, and by less those of squares nearby."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from engine.genes import Vector, Weights
from evolve.chess.learning.terms import TERMS

Places = NDArray[np.int64]
Pairs = tuple[Places, Places, Vector]  # Two places, and 1 if they are equal or -1 if they are opposite.

_SAME = 0.8  # The cosine of two features.
_ANYWHERE, _MOST_SQUARES, _NEARLY_ALL = 64, 4, 40
_REACH = 2.8  # In squares, of a change to its neighbours.
_NEARBY_SHARE, _RANK_SHARE, _FILE_SHARE, _OWN_SHARE = 0.55, 0.15, 0.08, 0.22  # Of a square's variance.
_MIRROR_SHARE, _TABLE_SHARE = 0.7, 0.4  # The correlations with the other wing, and with the piece's other tables.
_LEAST_RAMP, _RAMP_SHARE = 5, 0.95  # Cells, and the share of their variance that is smooth.
_CHANGE, _MATERIAL_CHANGE = 0.043, 0.08  # The standard deviation of a term's change, over the sigmoid's scale.


def colour_pairs(features: sparse.csr_array, mirrored: sparse.csr_array, weights: Vector) -> Pairs:
    """Find the weights that do for Black what others of the same size do for White.

    `mirrored` has the features of the same positions with the colours exchanged.
    """
    products = features.T @ mirrored
    sizes = np.sqrt((features**2).sum(axis=0) + (mirrored**2).sum(axis=0)) + 1e-9
    cosines = sparse.csr_array((products + products.T) / sizes / sizes[:, np.newaxis])
    places, partners = np.arange(len(weights)), np.ravel(abs(cosines).argmax(axis=1))
    best = cosines[places, partners]
    is_pair = (np.abs(best) > _SAME) & (partners != places) & (weights == -np.sign(best) * weights[partners])
    return places[is_pair], partners[is_pair], -np.sign(best[is_pair])


def mirror_pairs(weights: Weights) -> Iterator[Pairs]:
    """Find the boards whose left and right are alike. One that is all the same, as a blank one is, shows no wish."""
    for name, shape in weights.layout.tables.items():
        places = np.arange(len(weights.vector))[weights.layout.span(name)]
        pair = 2 if len(shape) > 1 and shape[-1] == 2 else 1  # A middlegame and an endgame value on each square.
        last = shape[-pair]
        cells = next((size for size in (64, 120) if len(places) % (size * pair) == 0 and last >= 8), last)
        if cells % 8 == 0:
            boards = np.moveaxis(places.reshape(-1, cells, pair), 2, 1)
            for board in boards.reshape(-1, *((12, 10) if cells == 120 else (cells // 8, 8))):
                if np.ptp(values := weights.vector[board]) and (values == values[:, ::-1]).all():
                    yield board.ravel(), board[:, ::-1].ravel(), np.ones(board.size)


def folding(pairs: list[Pairs], is_learnt: NDArray[np.bool_]) -> sparse.csr_array:
    """Return, for each place, the first of those that are tied to it, with 1 or -1."""
    size = len(is_learnt)
    first, second, signs = (np.concatenate(parts) for parts in zip(*pairs, strict=True))
    ends = np.stack([first, second + size * (signs < 0)])[:, is_learnt[first] & is_learnt[second]]
    ends = np.hstack([ends, (ends + size) % (2 * size)])  # Each place has a second node, for its opposite.
    _, labels = connected_components(sparse.coo_array((np.ones(ends.shape[1]), ends), (2 * size,) * 2), directed=False)
    _, leaders, groups = np.unique(np.minimum(labels[:size], labels[size:]), return_index=True, return_inverse=True)
    signs = np.where(labels[:size] == labels[leaders[groups]], 1.0, -1.0)
    return sparse.csr_array((signs * is_learnt, (np.arange(size), leaders[groups])), (size, size))


def _ramps(weights: Weights) -> Iterator[Places]:
    """Find the rows whose numbers only rise or only fall, as by mobility or by rank, but for any zeros at the end."""
    for name, shape in weights.layout.tables.items():
        places = np.arange(len(weights.vector))[weights.layout.span(name)].reshape(shape)
        places = np.swapaxes(places, -1, -2) if len(shape) > 1 and shape[-1] == 2 else places
        for row in places.reshape(-1, places.shape[-1]):
            steps = np.diff(np.trim_zeros(weights.vector[row], "b"))
            if len(row) >= _LEAST_RAMP and np.count_nonzero(steps) > 2 and (steps.min() >= 0 or steps.max() <= 0):
                yield row


def prior(by_term: sparse.csr_array, folds: sparse.csr_array, sizes: Vector, own: Weights) -> sparse.csr_array:
    """Return a square root of the covariance of the weights' likely changes, as of a Gaussian process over the board.

    Weights are alike if they are for the same piece: in any of its tables, and on squares nearby or in the mirror.
    So are neighbours on a ramp in the engine's `own` numbers. `by_term` is folded.
    """
    places = np.unique(by_term.indices)
    uses = by_term[:, places].toarray().reshape(*TERMS, len(places))
    uses[:, 1] = uses[:, 1][:, :, np.arange(64) ^ 56]
    by_square = np.abs(uses).max(axis=(0, 1))
    is_used = by_square > by_square.max(axis=(0, 1)) / 4
    counts, piece = is_used.sum(axis=(0, 1)), is_used.sum(axis=1).argmax(axis=0)
    is_placed = (is_used.any(axis=1).sum(axis=0) == 1) & ((counts <= _MOST_SQUARES) | (counts >= _NEARLY_ALL))
    square = np.where(counts <= _MOST_SQUARES, is_used.any(axis=0).argmax(axis=0), _ANYWHERE)
    by_phase = uses.sum(axis=(1, 2, 3))
    phase = np.rint(np.diff(np.abs(by_phase), axis=0)[0] / (np.abs(by_phase).max(axis=0) + 1e-9))
    signs, tables, seen = np.sign(by_phase.sum(axis=0)), np.zeros(len(places)), dict[object, int]()
    for number, key in enumerate(
        zip(piece, square, phase, strict=True)
    ):  # A square may have a cell for each king's side.
        seen[key] = seen.get(key, 0) + 1
        tables[number] = 3 * seen[key] + phase[number]
    root, changes = sparse.lil_array(sparse.eye_array(folds.shape[0])), _CHANGE / sizes
    changes[places[is_placed & (square == _ANYWHERE)]] *= _MATERIAL_CHANGE / _CHANGE
    for row in (row for row in _ramps(own) if np.isin(row, places[is_placed]).mean() < 0.5):
        gaps = np.subtract.outer(row, row) / (row[-1] - row[0])
        alike = _RAMP_SHARE / (1 + 4 * gaps**2) ** 2 + (1 - _RAMP_SHARE) * np.eye(len(row))
        root[np.ix_(row, row)], is_placed = np.linalg.cholesky(alike), is_placed & ~np.isin(places, row)
    kinds = np.where(is_placed, 2 * piece + (square == _ANYWHERE), -1)
    for kin in (np.flatnonzero(kinds == kind) for kind in np.unique(kinds[is_placed])):
        alike = _likeness()[np.ix_(square[kin], square[kin])] * np.outer(signs[kin], signs[kin])
        alike = alike * np.where(np.equal.outer(tables[kin], tables[kin]), 1, _TABLE_SHARE)
        root[np.ix_(places[kin], places[kin])] = np.linalg.cholesky(alike + 1e-6 * np.eye(len(kin)))
    return sparse.csr_array(folds @ sparse.diags_array(changes) @ root.tocsr())


def _likeness() -> Vector:
    """Return the correlation of every two squares, with anywhere last."""
    ranks, files = np.divmod(np.arange(64), 8)
    folded = np.minimum(files, 7 - files)
    rank_gaps, file_gaps = np.subtract.outer(ranks, ranks), np.subtract.outer(folded, folded)
    distances = (rank_gaps**2 + file_gaps**2) / _REACH**2
    alike = _NEARBY_SHARE / (1 + distances) ** 2 + _RANK_SHARE * (rank_gaps == 0) + _FILE_SHARE * (file_gaps == 0)
    alike = (alike + _OWN_SHARE * (distances == 0)) * np.where(np.equal.outer(files < 4, files < 4), 1, _MIRROR_SHARE)
    return np.pad(alike, (0, 1), constant_values=1)
