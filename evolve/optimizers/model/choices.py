"""Choices and flags, whose values have no order: a normal posterior over what each value is worth."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from engine.genes import Vector
from evolve.optimizers.base import State
from evolve.optimizers.model.surface import Findings, Noise

_USUAL_WORTH = 0.5  # The prior's standard deviation, in those of one pair's result.
_BOLDNESS = 2.0  # Twins draw from a posterior that is so much wider, which keeps close rivals in play.
_FALSE_CHANGES = 0.1  # The share of the values that replace a start which may be no better than it.


class Choices:
    """Genes that all have `count` values. A value is known by its place, and `starts` has each gene's first."""

    def __init__(self, starts: NDArray[np.int64], count: int, state: State) -> None:
        self._starts, self._count, genes = starts, count, len(starts)
        self.state = {
            "games.precision": np.zeros((genes, count, count)),
            "games.pull": np.zeros((genes, count)),
            "games.worth": np.zeros((genes, count)),
            "games.covariance": np.tile(np.eye(count), (genes, 1, 1)),
        } | state

    def breed(self, pairs: int, bred: int, rng: np.random.Generator) -> Vector:
        """Thompson sampling: each twin takes the best values of its own draw from the posterior."""
        luck = rng.standard_normal((2, pairs, len(self._starts), self._count))
        root = np.linalg.cholesky(self.state["games.covariance"])
        drawn = self.state["games.worth"] + _BOLDNESS * np.einsum("gvw,tpgw->tpgv", root, luck)
        return np.asarray(drawn.argmax(axis=-1) - self._starts, np.float64)

    def explained(self, twins: Vector) -> Vector:
        return np.asarray(np.einsum("pgv,gv->p", self._features(twins), self.state["games.worth"]))

    def learn(self, twins: Vector, leads: Vector, noise: Noise, bred: int) -> None:
        state, features = self.state, self._features(twins)
        precision = np.einsum("pgv,pgw->gvw", features, features) / noise.variance
        pull = np.einsum("pgv,p->gv", features, leads - self.explained(twins)) / noise.variance
        pull += np.einsum("gvw,gw->gv", precision, state["games.worth"])
        state["games.precision"] = noise.fade * state["games.precision"] + precision
        state["games.pull"] = noise.fade * state["games.pull"] + pull
        counted = noise.worth * state["games.precision"]
        # Where the noise has all but gone, a prior in proportion to the evidence keeps the inverse sound.
        prior = 1 / (_USUAL_WORTH**2 * noise.variance * noise.rounds) + 1e-9 * counted.max(axis=(1, 2), keepdims=True)
        state["games.covariance"] = np.linalg.inv(counted + prior * np.eye(self._count))
        state["games.worth"] = np.einsum("gvw,gw->gv", state["games.covariance"], noise.worth * state["games.pull"])

    def findings(self) -> Findings:
        """The doubt is 0 where a new value is beyond luck, and otherwise 1. A step is a change to any other value."""
        worth, covariance, starts = self.state["games.worth"], self.state["games.covariance"], self._starts
        genes, variances = np.arange(len(starts)), covariance.diagonal(axis1=1, axis2=2)
        variances = variances + variances[genes, starts, np.newaxis] - 2 * covariance[genes, starts]
        scores = (worth - worth[genes, starts, np.newaxis]) / np.sqrt(variances.clip(1e-300))
        chances: Vector = np.vectorize(NormalDist().cdf)(-scores)  # Of so large a lead over the start by luck.
        # Among many values some lead by luck, so Benjamini and Hochberg's rule says which leads count.
        ranked = np.sort(chances[np.arange(self._count) != starts[:, np.newaxis]])
        counting = ranked[ranked <= _FALSE_CHANGES * np.arange(1, len(ranked) + 1) / max(len(ranked), 1)]
        counts = chances <= counting.max(initial=-1)
        best = np.where(counts.any(axis=1), np.where(counts, worth, -np.inf).argmax(axis=1), starts)
        cost = (worth.max(axis=1) - worth.mean(axis=1)) * self._count / max(self._count - 1, 1)
        is_doubtful = chances[genes, best] * (self._count - 1) > 0.025
        return Findings((best - starts).astype(np.float64), is_doubtful.astype(np.float64), 2 * cost)

    def _features(self, twins: Vector) -> Vector:
        first, second = np.eye(self._count)[np.rint(twins).astype(np.int64) + self._starts]
        return np.asarray(first - second)
