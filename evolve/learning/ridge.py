"""Fitting weights to many games at once: least-squares TD(λ) with a ridge, by Gauss-Newton steps.

The loss is the squared error of tanh(sum / scale), as in Texel tuning.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from engine.genes import Vector
from engine.learning import Features, SearchedExamples
from evolve.learning.batches import Loss
from evolve.learning.scales import likeliest_scale

_ROUNDS, _STEPS = 3, 7  # Each round finds the curvature anew, and the weights that have left their ranges.
_ASIDE = 3  # Terms that are fitted and then set aside.
_SCALE_DOUBT, _TEMPO_DOUBT = 0.3, 0.06  # Their prior standard deviations, as shares of the scale.
_STIFFNESS = 100.0  # Of a range's end, beside the curvature that the games and the prior give a weight.
_TRUST = 0.8  # A feature foretells more than it causes, since it comes with others that the evaluation lacks.


def matrix_of(features: Features, columns: int) -> sparse.csr_array:
    parts = (np.asarray(features.values), np.asarray(features.cells), np.asarray(features.starts))
    return sparse.csr_array(parts, (len(parts[2]) - 1, columns))


class Games:
    """Some games' positions, with their sums under the `centre`. The weights that `played` gave their scores."""

    def __init__(self, examples: SearchedExamples, centre: Vector, played: Vector) -> None:
        features, lengths = matrix_of(examples.features, len(centre)), np.diff(np.asarray(examples.game_starts))
        self._scores, self._rows = np.asarray(examples.scores), np.flatnonzero(examples.is_described)
        self.count = len(self._scores)
        self._results = np.repeat(np.asarray(examples.results, np.float64), lengths)
        self._is_last = np.isin(np.arange(len(self._scores)) + 1, examples.game_starts)
        self.sums = (features @ centre + np.asarray(examples.features.offsets))[self._rows]
        self._drift = (features @ (played - centre))[self._rows]
        games = np.repeat(np.arange(len(lengths)), lengths)
        self.results, self.lengths = self._results[self._rows], np.bincount(games[self._rows])[games[self._rows]]
        self._times = np.arange(self.count) + games * 1e6  # Games lie far apart.
        # The scale, its change with the phase, and having the move all foretell a result, and change no move.
        # Without terms of their own, the weights would bend to stand in for them.
        phases, movers = (np.asarray(each)[self._rows] for each in (examples.phases, examples.movers))
        aside = np.stack([self.sums, self.sums * phases, movers], axis=1)
        self.design = sparse.hstack([features[self._rows], sparse.csr_array(aside)], "csr", np.float32)

    def returns(self, changes: Vector, scale: float, decay: float) -> Vector:
        """Return each position's λ-return, from the scores of those after it and from its game's result.

        The scores move with the `changes` of the sums. Where features are unknown, they move as their neighbours do.
        """
        scores = self._scores + np.interp(self._times, self._times[self._rows], changes - self._drift)
        bands = np.ones((2, self.count))
        bands[0, 1:] = -decay * ~self._is_last[:-1]
        own = np.where(self._is_last, self._results, (1 - decay) * np.tanh(np.roll(scores, -1) / scale))
        return np.asarray(linalg.solve_banded((0, 1), bands, own)[self._rows])


class Fit(NamedTuple):
    terms: Vector  # The change of each weight, and then those that are set aside.
    scale: float

    @property
    def change(self) -> Vector:
        """What to add to the centre, whose scale it keeps."""
        return _TRUST * self.terms[:-_ASIDE] / max(1 + float(self.terms[-_ASIDE]), 0.5)

    def loss(self, sample: Iterable[Games]) -> Loss:
        """Measure the cross-entropy against the games' results."""
        loss = Loss()
        for games in sample:
            logits = (games.sums + games.design @ self.terms) / self.scale
            nats = np.logaddexp(logits, -logits) - games.results * logits
            loss += Loss(len(logits), float(nats.sum()), float(np.log(2) * len(logits)))
        return loss


def fit(sample: Sequence[Games], prior: sparse.csr_array, room: Vector, guess: float, decay: float) -> Fit:
    """Find the likeliest change to the centre. `room` has its least and its most, by place.

    Beforehand, that change is the scale times `prior` times independent standard normals. `guess` is at the scale.
    """
    scale = likeliest_scale(((games.sums, games.results, games.lengths) for games in sample), guess)
    # Where only some positions are described, each says more that the others don't.
    weight = math.sqrt(sum(games.count for games in sample) / max(sum(len(games.sums) for games in sample), 1))
    aside = np.diag([_SCALE_DOUBT, _SCALE_DOUBT, _TEMPO_DOUBT * scale])
    parts = sparse.csr_array(sparse.block_diag([scale * prior, sparse.csr_array(aside)]))
    least, most = np.hstack([room / _TRUST, np.outer([-np.inf, np.inf], np.ones(_ASIDE))])
    causes, variances = np.zeros(parts.shape[1]), (parts**2).sum(axis=1) + 1e-12
    for step in range(_ROUNDS * _STEPS):
        terms, is_new_round = parts @ causes, step % _STEPS == 0
        pull, curvature = np.zeros(len(terms)), sparse.csr_array((len(terms),) * 2)
        for games in (games for games in sample if len(games.sums)):
            values = np.tanh((games.sums + games.design @ terms) / scale)
            target = games.returns(games.design @ np.append(terms[:-1], 0), scale, decay)  # Without the move's worth.
            slopes = (1 - values**2) / scale
            pull += weight * (slopes * (target - values)) @ games.design
            if is_new_round:
                jacobian = sparse.diags_array(slopes) @ games.design
                curvature += weight * jacobian.T @ jacobian
        if is_new_round:
            ends = np.clip(terms, least, most)
            stiffness = _STIFFNESS * (ends != terms) * (curvature.diagonal() + 1 / variances)
            hessian = (parts.T @ (curvature + sparse.diags_array(stiffness)) @ parts).toarray()
            hessian[np.diag_indices_from(hessian)] += 1
            factors = linalg.cho_factor(hessian, overwrite_a=True)
        causes += linalg.cho_solve(factors, (pull + stiffness * (ends - terms)) @ parts - causes)
    return Fit(parts @ causes, scale)
