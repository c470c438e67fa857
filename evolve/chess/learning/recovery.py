"""Recovering features from probes. A probe moves every weight up or down at random, so the probes' scores for a
position are random projections of its features, as in compressed sensing.

Most features belong to a man on a square. Those are found once, by regression and matching pursuit. What they leave
unexplained in a position is shared out by sparse Bayesian learning, and then narrowed down to a few features.
All features here are in centipawns for one probe's move.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse, special

from engine.genes import Vector
from evolve.chess.learning.terms import PLACEMENTS, TERMS

ROUNDING = 0.1  # The variance that whole centipawns leave in a score.

_RIDGE, _PASSES = 0.002, 3
_MOST_CELLS = 6  # That one man on one square can add up.
_CLEAR, _DOUBTFUL = 28.0, 9.0  # Squared standard errors.
_SLIGHT = 0.5  # Centipawns.
_ROUNDS = 12
_FREE = 1e7  # The variance of what may be anything: a missing answer, and the level of a position's scores.
_SPARSE_STEPS, _DAMPING = 10, 0.4
_LEAST_CHANCE, _UNLIKELY = 0.003, 0.25  # That a position has some feature.
_MOST_SURPRISES, _LEAST_KEPT = 0.2, 0.85  # Unlikely features for each probe, and the share of the positions.
_MISFIT = 4.0  # Times the expected square of a position's residual.


def placement_features(terms: sparse.csr_array, scores: Vector, signs: Vector, moves: Vector) -> sparse.csr_array:
    """Return each weight's feature for each of the terms. `scores` has a row a position, and `signs` a row a weight."""
    scores, signs = (values - values.mean(axis=1, keepdims=True) for values in (scores, signs))
    design = sparse.hstack([terms, np.full((len(scores), 1), 10.0)], format="csr")  # The last takes what never varies.
    features, is_usual = np.zeros((2 * PLACEMENTS, len(signs))), np.ones(len(scores), np.bool_)
    for _ in range(_PASSES):
        rows, left = design[is_usual], scores - terms @ (features @ signs)
        inverse = linalg.inv((rows.T @ rows).toarray() + _RIDGE * np.eye(design.shape[1]))
        change = inverse @ (rows.T @ left[is_usual])
        left, effects = left - design @ change, features @ signs + change[:-1]
        # The other features make the noise, and along few directions, so whitening removes most of it.
        freedom = max(is_usual.sum() - 2 * PLACEMENTS, is_usual.sum() / 4)
        noise = left[is_usual].T @ left[is_usual] / freedom + ROUNDING * np.eye(left.shape[1])
        whitening = linalg.inv(linalg.cholesky(noise))
        atoms, features = signs @ whitening, np.zeros_like(features)
        for phases in np.arange(2 * PLACEMENTS).reshape(2, -1).T:
            precision = linalg.inv(inverse[np.ix_(phases, phases)])
            for cell, pair, certainty in _pursuit(effects[phases] @ whitening, atoms, precision):
                features[phases, cell] = _plainest(pair, precision * certainty, moves[cell])
        features = _with_material(features)
        misfits = np.square(left @ whitening).sum(axis=1)
        is_usual = misfits < _MISFIT * left.shape[1] / 2
    return sparse.csr_array(features)


def _pursuit(effects: Vector, atoms: Vector, precision: Vector) -> Iterable[tuple[int, Vector, float]]:
    """Explain a placement's effects in both phases by a few weights (simultaneous orthogonal matching pursuit)."""
    left, others, cells = linalg.cholesky(precision) @ effects, atoms, list[int]()
    while len(cells) < _MOST_CELLS:
        gains = np.square(others @ left.T).sum(axis=1) / (np.square(others).sum(axis=1) + 1e-6)
        if gains[best := int(gains.argmax())] < _CLEAR:
            break
        cells.append(best)
        unit = others[best] / linalg.norm(others[best])
        left, others = left - np.outer(left @ unit, unit), others - np.outer(others @ unit, unit)
    covariance = np.linalg.inv(atoms[cells] @ atoms[cells].T)
    return zip(cells, covariance @ atoms[cells] @ effects.T, 1 / np.diag(covariance), strict=True)


def _plainest(pair: Vector, precision: Vector, move: float) -> Vector:
    """A weight mostly counts once, and in both phases alike or in one alone. Return such a pair, if one fits."""
    shapes = np.array([[1.0, 1], [1, 0], [0, 1]])
    sizes = shapes @ precision @ pair / np.einsum("ij,jk,ik->i", shapes, precision, shapes)
    for plain in (shapes * move * np.sign(sizes)[:, np.newaxis], shapes * sizes[:, np.newaxis]):
        misfits = np.einsum("ij,jk,ik->i", plain - pair, precision, plain - pair)
        if misfits.min() < _DOUBTFUL or np.abs(plain[misfits.argmin()] - pair).max() < _SLIGHT:
            pair = plain[misfits.argmin()]
            break
    return pair if np.abs(pair).max() > _SLIGHT else np.zeros(2)


def _with_material(features: Vector) -> Vector:
    """A weight that counts alike on most of a man's squares is its material, and counts so on the rare ones too."""
    by_square = features.reshape(*TERMS, -1)
    usual = np.median(by_square, axis=3, keepdims=True)
    is_alike = (np.abs(by_square - usual) < _SLIGHT).all(axis=0, keepdims=True)
    is_material = usual.any(axis=0) & (is_alike.mean(axis=3, keepdims=True) > 0.6)
    return np.where(is_material, usual, by_square).reshape(features.shape)


class Spread(NamedTuple):
    """The variance of each weight's feature beyond what its placements foretell."""

    by_man: Vector  # For each man that stands on one of its placements.
    anywhere: Vector
    noise: float  # Of a score.


class Posterior:
    """What the probes' leftover scores say of the features. `men` counts, by position and weight, as Spread does."""

    def __init__(self, left: Vector, men: sparse.csr_array, signs: Vector, spread: Spread) -> None:
        self._men, self._spread, self._signs, self._is_missing = men, spread, signs, np.isnan(left)
        self._products = np.einsum("ci,cj->cij", signs, signs).reshape(len(signs), -1)
        self._left = np.nan_to_num(left - np.nanmean(left, axis=1, keepdims=True))
        self._solve((men * spread.by_man) @ self._products + spread.anywhere @ self._products)

    def _solve(self, covariances: Vector) -> None:
        count = self._signs.shape[1]
        covariances += _FREE
        covariances[:, :: count + 1] += self._spread.noise + _FREE * self._is_missing
        self._precisions = np.linalg.inv(covariances.reshape(-1, count, count))
        self._pulls = np.einsum("pij,pj->pi", self._precisions, self._left)
        self._cell_pulls = self._pulls @ self._signs.T
        self.fits: NDArray[np.bool_] = (self._pulls * self._left).sum(axis=1) < _MISFIT * count

    def features(self, variances: Vector | None = None) -> Vector:
        features = (self._variances() if variances is None else variances) * self._cell_pulls
        return np.where((np.abs(features) > _SLIGHT) & self.fits[:, np.newaxis], features, 0)

    def sparse_features(self, sizes: Vector) -> Vector:
        """A position has a feature whole, at about its size, or not at all: a spike-and-slab prior.

        Each step weighs that chance for every cell, given the others. Where the search went on past the position, only
        a crowd of unlikely features explains its answers, and it no longer `fits`.
        """
        variances = self._variances()
        slabs = np.maximum(variances, sizes**2)
        chances = np.clip(variances / slabs, _LEAST_CHANCE, 1 - 1e-6)
        variances = chances * slabs
        for step in range(_SPARSE_STEPS):
            self._solve(variances @ self._products)
            if step == _SPARSE_STEPS - 1:
                break
            overlaps = self._precisions.reshape(len(variances), -1) @ self._products.T
            others = np.maximum(1 - variances * overlaps, 1e-9)  # Dividing by this leaves a cell's own part out.
            widening = slabs * np.maximum(overlaps, 0) / others
            evidence = (self._cell_pulls / others) ** 2 * slabs / (1 + widening) - np.log1p(widening)
            variances += (1 - _DAMPING) * (slabs * special.expit(special.logit(chances) + evidence / 2) - variances)
        surprises = ((features := self.features(variances)).astype(np.bool_) & (chances < _UNLIKELY)).sum(axis=1)
        self.fits &= surprises <= max(_MOST_SURPRISES * self._signs.shape[1], np.quantile(surprises, _LEAST_KEPT))
        return features

    def _variances(self) -> Vector:
        return np.asarray((self._men * self._spread.by_man).toarray() + self._spread.anywhere)

    def unknowns(self) -> int:
        """Return how many features of some size the probes have to settle, in all but a few positions."""
        sample = self._precisions[:: max(len(self._precisions) // 200, 1)]
        variances = 1 / np.linalg.eigvalsh(sample) / sample.shape[1]
        return int(np.quantile(((variances > _SLIGHT) & (variances < _FREE / 1e3)).sum(axis=1), 0.9))

    def better_spread(self, gene_of_cell: NDArray[np.int32]) -> Spread:
        """Take one of MacKay's steps toward the likeliest variances. A rare cell leans on the others of its gene."""

        def step(variances: Vector, pulls: Vector, expected: Vector) -> Vector:
            sizes, counts = variances**2 * pulls, variances * expected
            usual = np.bincount(gene_of_cell, sizes) / (np.bincount(gene_of_cell, counts) + 1e-9)
            return np.asarray((sizes + usual[gene_of_cell] / 4) / (counts + 1 / 4))

        fits, spread = self.fits, self._spread
        men, squares = self._men[fits], self._cell_pulls[fits] ** 2
        precisions = self._precisions[fits].reshape(len(squares), -1)
        on_men = ((men.T @ precisions) * self._products).sum(axis=1)
        noise = spread.noise * np.square(self._pulls[fits]).sum() / np.einsum("pii->", self._precisions[fits])
        return Spread(
            step(spread.by_man, (men * squares).sum(axis=0), on_men),
            step(spread.anywhere, squares.sum(axis=0), self._products @ precisions.sum(axis=0)),
            max(noise, ROUNDING),
        )


def fitted_posterior(
    left: Vector, men: sparse.csr_array, signs: Vector, gene_of_cell: NDArray[np.int32]
) -> tuple[Spread, Posterior]:
    size = float(np.nanvar(left, axis=1).mean())
    by_gene = size / np.bincount(gene_of_cell)[gene_of_cell] / len(set(gene_of_cell))
    spread = Spread(np.full(len(signs), size / 30), by_gene, max(size / 100, ROUNDING))
    for _ in range(_ROUNDS):
        spread = Posterior(left, men, signs, spread).better_spread(gene_of_cell)
    return spread, Posterior(left, men, signs, spread)
