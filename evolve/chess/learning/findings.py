"""What a survey found of an engine's evaluation, and the features that follow from it."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.genes import Vector
from evolve.chess.learning.questions import Question, question_for
from evolve.chess.learning.recovery import Posterior, Spread
from evolve.chess.learning.terms import PLACEMENTS, Bitboards, stacked, terms_of

Ask = Callable[[Vector, Sequence[Question]], Vector]  # White's scores, or NaN, from the engine with these weights.

FORMAT = 2

_FIRST_TRIES = 3
_AT_ONCE = 2_000_000  # Numbers in an array.


@dataclass(frozen=True)
class Probes:
    """Weights near a centre. In each, a weight lies one move above it or below it, or else at it."""

    centre: Vector
    moves: Vector  # By place.
    cell_of_place: NDArray[np.int64]  # Its row of `signs`, or -1. Places that the job ties share one.
    signs: NDArray[np.int8]  # By cell and probe.

    @property
    def count(self) -> int:
        return int(self.signs.shape[1])

    @cached_property
    def places(self) -> NDArray[np.int64]:
        """The first place of each cell."""
        cells, firsts = np.unique(self.cell_of_place, return_index=True)
        return firsts[cells >= 0]

    def scores(self, ask: Ask, questions: Sequence[Question]) -> Vector:
        """Return a row for each question. Those that the first probes all leave unanswered are given up."""
        scores, asked = np.full((len(questions), self.count), np.nan), np.arange(len(questions))
        for number, signs in enumerate(self.signs.T):
            asked = asked[~np.isnan(scores[asked]).all(axis=1)] if number == _FIRST_TRIES else asked
            weights = self.centre + self.moves * np.append(signs, 0)[self.cell_of_place]
            scores[asked, number] = ask(weights, [questions[place] for place in asked.tolist()]) if len(asked) else []
        return scores

    def per_unit(self, features: Any) -> sparse.csr_array:
        """Turn features by cell, in centipawns for a probe's move, into features by place."""
        entries = (1 / self.moves[self.places], (np.arange(len(self.places)), self.places))
        return sparse.csr_array(
            sparse.csr_array(features) @ sparse.csr_array(entries, (len(self.places), len(self.centre)))
        )


def is_answered(scores: Vector) -> NDArray[np.bool_]:
    return np.asarray(np.isnan(scores).mean(axis=1) < 0.2)


def men_on_placements(terms: sparse.csr_array, by_term: sparse.csr_array) -> sparse.csr_array:
    """Count, for each position and cell, the men that stand on its placements."""
    men, uses = (
        abs(terms[:, :PLACEMENTS] + terms[:, PLACEMENTS:]),
        abs(by_term[:PLACEMENTS]) + abs(by_term[PLACEMENTS:]),
    )
    return sparse.csr_array(men @ (uses > 0).astype(np.float64))


@dataclass(frozen=True)
class Findings:
    depth: int  # The least at which the engine tells its score.
    genes: Sequence[str]  # Those that don't evolve by games: they learn, or else they change no score.
    probes: Probes  # As many as each position needs, which is one if its men and squares tell all its features.
    by_term: sparse.csr_array  # Each cell's feature, for each of the TERMS.
    bias: Vector  # What each probe adds to every score.
    spread: Spread
    folds: sparse.csr_array  # For each place, the one that learns for it.
    sizes: Vector  # Of each place's feature.

    @cached_property
    def folded_terms(self) -> sparse.csr_array:
        return sparse.csr_array(self.probes.per_unit(self.by_term) @ self.folds)

    def features(self, positions: Bitboards, probed: sparse.csr_array) -> sparse.csr_array:
        """Return a row over the places for each position. What both sides have alike cancels."""
        features = sparse.csr_array(terms_of(positions) @ self.folded_terms + probed)
        features.eliminate_zeros()
        features.sort_indices()
        return features

    def probe(self, boards: Sequence[chess.Board], ask: Ask) -> tuple[NDArray[np.int64], sparse.csr_array, Vector]:
        """Return the boards whose features were found, and the part of those that their men and squares don't tell.

        Last comes what the features leave of each board's static evaluation.
        """
        questions = {n: question for n, board in enumerate(boards) if (question := question_for(board, self.depth))}
        scores = self.probes.scores(ask, list(questions.values()))
        numbers, scores = np.array(list(questions), dtype=np.int64)[is_answered(scores)], scores[is_answered(scores)]
        men = stacked([boards[number] for number in numbers])
        size = _AT_ONCE // (len(self.probes.signs) + self.probes.count**2)
        if not len(men):
            return numbers, sparse.csr_array((0, len(self.sizes))), np.zeros(0)
        parts = [self._recovered(men[n : n + size], scores[n : n + size]) for n in range(0, len(men), size)]
        probed, levels = sparse.vstack([part[0] for part in parts], "csr"), np.hstack([part[1] for part in parts])
        found = np.flatnonzero(~np.isnan(levels))
        return numbers[found], probed[found], (levels - self.features(men, probed) @ self.probes.centre)[found]

    def _recovered(self, positions: Bitboards, scores: Vector) -> tuple[sparse.csr_array, Vector]:
        """Return the probed features, and the scores at the probes' centre, or NaN where no features fit."""
        terms, signs = terms_of(positions), self.probes.signs.astype(np.float64)
        left = scores - terms @ (self.by_term @ signs) - self.bias
        posterior = Posterior(left, men_on_placements(terms, self.by_term), signs, self.spread)
        features = sparse.csr_array(posterior.sparse_features((self.probes.moves * self.sizes)[self.probes.places]))
        levels = np.where(posterior.fits, np.nanmean(left - features @ signs, axis=1), np.nan)
        return sparse.csr_array(self.probes.per_unit(features) @ self.folds), levels

    def as_bytes(self) -> bytes:
        arrays: dict[str, Any] = {"format": FORMAT, "depth": self.depth, "genes": list(self.genes)}
        arrays |= {"bias": self.bias, "sizes": self.sizes, **self.spread._asdict()}
        arrays |= {field.name: getattr(self.probes, field.name) for field in fields(Probes)}
        for name, matrix in (("by_term", self.by_term.tocoo()), ("folds", self.folds.tocoo())):
            arrays |= {name: matrix.data, f"{name}_at": matrix.coords, f"{name}_shape": matrix.shape}
        np.savez_compressed(stream := io.BytesIO(), **arrays)
        return stream.getvalue()

    @classmethod
    def read(cls, data: bytes) -> "Findings":
        arrays = dict(np.load(io.BytesIO(data)))
        if arrays["format"] != FORMAT:
            raise ValueError("this survey was kept by a later release. Upgrade Yenilmez")
        by_term, folds = (
            sparse.csr_array((arrays[name], tuple(arrays[f"{name}_at"])), tuple(arrays[f"{name}_shape"]))
            for name in ("by_term", "folds")
        )
        probes = Probes(*(arrays[field.name] for field in fields(Probes)))
        spread = Spread(arrays["by_man"], arrays["anywhere"], float(arrays["noise"]))
        return cls(
            int(arrays["depth"]),
            arrays["genes"].tolist(),
            probes,
            by_term,
            arrays["bias"],
            spread,
            folds,
            arrays["sizes"],
        )
