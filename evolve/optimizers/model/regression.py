"""Turning the results of pairs of twins into evidence on each axis, and finding the axes of correlated genes."""

from typing import NamedTuple

import numpy as np

from engine.genes import Vector
from evolve.optimizers.model.posterior import CURVATURE, USUAL_LEAN, Evidence

_USUAL_CORRELATION = 0.5
_LEAST_LOG_ODDS = 1.5  # In favour of correlation, before the axes turn.


class Pairs(NamedTuple):
    """A row for each pair of twins."""

    first: Vector
    second: Vector
    centres: Vector  # Of the populations that they were bred in.
    leads: Vector  # Of the first twin over the second.
    trust: Vector  # One over the variance of each lead.

    def along(self, axes: Vector) -> "Pairs":
        return self._replace(first=self.first @ axes, second=self.second @ axes, centres=self.centres @ axes)

    def features(self) -> Vector:
        """Return what each axis's slope, curvature and lean are multiplied by in each lead."""
        gaps, ours, theirs = self.first - self.second, self.first - self.centres, self.second - self.centres
        return np.array([gaps, gaps * (self.first + self.second) / -2, ours * abs(ours) - theirs * abs(theirs)])


def predicted(features: Vector, terms: Vector) -> Vector:
    return np.asarray(np.einsum("tpa,ta->p", features, terms))


def evidence_of(features: Vector, surprises: Vector, trust: Vector, terms: Vector) -> Evidence:
    """Regress on each axis alone, once the `terms` of the others have explained what they can of the leads."""
    weighted = features * trust[:, np.newaxis]
    precision = np.einsum("spa,tpa->sta", weighted, features)
    return Evidence(precision, surprises @ weighted + np.einsum("sta,ta->sa", precision, terms))


def turned_axes(pairs: Pairs, curvatures: Vector, centre: Vector) -> tuple[Vector, Vector] | None:
    """Fit a full quadratic. If the axes prove to interact, return its eigenvectors and the terms along those."""
    count, features = len(centre), pairs.features()
    gaps, middles = features[0], (pairs.first + pairs.second) / 2 - centre
    rows, columns = np.triu_indices(count, 1)
    crossed = gaps[:, rows] * middles[:, columns] + gaps[:, columns] * middles[:, rows]
    design = np.hstack([gaps, -gaps * middles, features[2], -crossed])
    coupling = _USUAL_CORRELATION * np.sqrt(curvatures[rows] * curvatures[columns])
    deviations = np.concatenate([3 * curvatures, 0.7 * curvatures, USUAL_LEAN * curvatures, coupling])
    means = np.zeros(len(deviations))
    means[count : 2 * count] = curvatures
    scaled = design * deviations * np.sqrt(pairs.trust)[:, np.newaxis]
    root = np.linalg.cholesky(scaled.T @ scaled + np.eye(len(means)))
    whitened = np.linalg.solve(root, scaled.T @ ((pairs.leads - design @ means) * np.sqrt(pairs.trust)))
    if (whitened**2 / 2 - np.log(root.diagonal()))[3 * count :].sum() < _LEAST_LOG_ODDS:
        return None
    fitted = means + deviations * np.linalg.solve(root.T, whitened)
    hessian = np.diag(fitted[count : 2 * count])
    hessian[rows, columns] = hessian[columns, rows] = fitted[3 * count :]
    terms = np.zeros((3, count))
    terms[CURVATURE], turn = np.linalg.eigh(hessian)
    turn *= np.sign(turn[abs(turn).argmax(axis=0), range(count)])  # A library may return either sign.
    terms[0] = (fitted[:count] + hessian @ centre) @ turn
    return turn, terms
