"""Does the engine use its tables as the job says? Change them by a known pattern, and see how its scores move."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from engine.genes import Gene, Vector, Weights
from evolve.chess.learning.meanings import ANY_PHASE, ANYWHERE, CORNERS, KING, PHASES, PIECES, Cells
from evolve.chess.learning.tables import Bitboards, Tables, bitboards_of, stacked, terms_of, terms_of_cells


class Leaf(NamedTuple):
    board: chess.Board  # At the end of a search's best line.
    score: int | None  # For White.


Survey = Callable[[Weights, Sequence[chess.Board]], list[Leaf]]  # Asks the engine that has these weights.

_POSITIONS = 400
_PATTERN, _MATERIAL_STEP, _PHASE_STEP = 40, 30, 12  # In the tables' units.
_CLEAR = 5.0  # Standard errors, for an effect to count as found.
_OUTLYING = 3.0  # Times the upper quartile of the scores' changes.
_ROUNDS = 3


class _Reading(NamedTuple):
    """One way in which the engine might use a part of a table."""

    piece: int
    phase: int
    turn: int  # What its squares are XORed with, beyond the job's `first_square`.


class _Part(NamedTuple):
    """The cells of one table that the job gives to one piece, phase and side."""

    name: str
    cells: Cells
    change: Vector
    stated: _Reading

    def terms(self, reading: _Reading) -> Vector:
        """Return how the change would alter each term of the evaluation."""
        cells, ones = self.cells, np.ones_like(self.cells.piece)
        square = np.where(cells.square == ANYWHERE, ANYWHERE, cells.square ^ reading.turn)
        read = cells._replace(piece=reading.piece * ones, phase=reading.phase * ones, square=square)
        return np.asarray(terms_of_cells(read) @ self.change)


def table_problems(
    tables: Tables, meanings: Mapping[str, Mapping[str, str]], genes: Sequence[Gene], start: Weights, survey: Survey
) -> Iterator[str]:
    """It takes one more build for all the piece-square tables, and one for all the material."""
    boards = _quiet_positions()
    before = survey(start, boards)
    for is_material in (False, True):
        names = [name for name in tables.cells if ("first_square" not in meanings[name]) == is_material]
        if not names:
            continue
        changed = _changed(start, [gene for gene in genes if gene.name in names], tables, is_material)
        leaves, moved = _score_changes(before, survey(changed, boards))
        terms, parts = terms_of(leaves).toarray(), list(_parts(names, tables, changed, start))
        found = (_material_readings if is_material else _square_readings)(parts, terms, moved)
        for name in names:
            readings = [(part.stated, read) for part, read in zip(parts, found, strict=True) if part.name == name]
            if problem := _problem(readings, meanings[name].get("first_square", "a1")):
                yield f"options.tables.{name}: {problem}"


@cache
def _quiet_positions() -> list[chess.Board]:
    rng = Random(0)
    return [_quiet_position(rng) for _ in range(_POSITIONS)]


def _quiet_position(rng: Random) -> chess.Board:
    """Scatter men so that none attacks an enemy. The sides differ by a man or two, and the phase varies widely."""
    full, share = "PPPPPPNNBBRRQ", rng.choice((0.25, 0.5, 0.95))
    men = "KkPPpp" + "".join(man + man.lower() for man in full[2:] if rng.random() < share)
    board = chess.Board.empty()
    for place, man in enumerate(men):
        if place > 5 and rng.random() < 0.12:
            continue
        for square in rng.sample(range(8, 56) if man in "Pp" else range(64), 24):
            if board.piece_at(square) is None:
                board.set_piece_at(square, piece := chess.Piece.from_symbol(man))
                enemy = not piece.color
                if not (board.attacks_mask(square) & board.occupied_co[enemy] or board.is_attacked_by(enemy, square)):
                    break
                board.remove_piece_at(square)
    board.turn = rng.random() < 0.5
    promotes = board.pawns & board.occupied_co[board.turn] & (chess.BB_RANK_7 if board.turn else chess.BB_RANK_2)
    return board if board.is_valid() and any(board.legal_moves) and not promotes else _quiet_position(rng)


def _changed(start: Weights, genes: Sequence[Gene], tables: Tables, is_material: bool) -> Weights:
    """Give squares random signs, and each piece's material a rise of its own. A gene's range may cut them short."""
    vector, rng = start.vector.copy(), np.random.default_rng(0)
    for gene in genes:
        cells, span = tables.cells[gene.name], start.layout.span(gene.name)
        rises = _MATERIAL_STEP * (cells.piece + 1) + _PHASE_STEP * np.array([1, -1, 0])[cells.phase]
        change = rises * cells.signs if is_material else rng.choice([-_PATTERN, _PATTERN], gene.size)
        vector[span] = np.where(cells.is_used, np.clip(vector[span] + change, gene.low, gene.high), vector[span])
    return Weights(start.layout, vector)


def _score_changes(before: Sequence[Leaf], after: Sequence[Leaf]) -> tuple[Bitboards, Vector]:
    """Leave out outliers, which a tactic decides."""
    leaves, moved = [], []
    for old, new in zip(before, after, strict=True):
        if old.score is not None and new.score is not None:
            leaves.append(bitboards_of(new.board))
            moved.append(new.score - old.score)
    sizes = np.abs(moved)
    is_usual = sizes <= _OUTLYING * np.quantile([0, *sizes], 0.75)
    return stacked(leaves)[is_usual], np.array(moved, dtype=np.float64)[is_usual]


def _parts(names: Sequence[str], tables: Tables, changed: Weights, start: Weights) -> Iterator[_Part]:
    for name in names:
        cells, change = tables.cells[name], np.ravel(changed[name] - start[name])
        kinds = np.stack([cells.piece, cells.phase, cells.side], axis=1)
        for kind in np.unique(kinds[change != 0], axis=0):
            mask = (kinds == kind).all(axis=1) & (change != 0)
            part = Cells(cells.phase[mask], cells.side[mask], cells.piece[mask], cells.square[mask], cells.is_half)
            yield _Part(name, part, change[mask], _Reading(int(kind[0]), int(kind[1]), 0))


def _square_readings(parts: Sequence[_Part], terms: Vector, moved: Vector) -> list[_Reading | None]:
    """Find each part's best reading by backfitting: it must explain what the others leave. None if none does."""
    choices = []
    for part in parts:
        turns = (0, 56) if part.cells.is_half else CORNERS.values()
        readings = [_Reading(*numbers) for numbers in itertools.product(range(6), _phases(part, parts), turns)]
        choices.append((readings, terms @ np.array([part.terms(reading) for reading in readings]).T))
    found: list[_Reading | None] = [None] * len(parts)
    effects = np.zeros((len(moved), len(parts)))
    for _, (number, part) in itertools.product(range(_ROUNDS), enumerate(parts)):
        readings, predicted = choices[number]
        effects[:, number] = 0
        strengths = _strengths(predicted, moved, effects)
        best, stated = int(strengths.argmax()), readings.index(part.stated)
        best = best if strengths[best] ** 2 - max(strengths[stated], 0) ** 2 > _CLEAR**2 else stated
        effects[:, number] = predicted[:, best]
        found[number] = readings[best] if strengths[best] > _CLEAR / 2 else None
    return found


def _phases(part: _Part, parts: Sequence[_Part]) -> range:
    """Engines change phase at different points, so one of a piece's two tables may seem to serve nearly always."""
    piece, phase, _ = part.stated
    has_twin = any(other.stated == (piece, 1 - phase, 0) for other in parts)
    return range(ANY_PHASE if has_twin else len(PHASES))


def _strengths(predicted: Vector, moved: Vector, others: Vector) -> Vector:
    """Return the t statistic of each column of `predicted`, in a regression that also has the `others`."""
    both = np.column_stack([predicted, moved])
    left = both - others @ np.linalg.lstsq(others, both)[0]
    sizes = np.maximum(np.linalg.norm(left, axis=0), 1e-6)
    correlations = np.clip(left[:, -1] @ left[:, :-1] / (sizes[-1] * sizes[:-1]), -0.9999, 0.9999)
    return np.asarray(correlations * np.sqrt(len(moved) / (1 - correlations**2)))


def _material_readings(parts: Sequence[_Part], terms: Vector, moved: Vector) -> list[_Reading | None]:
    """Measure how each piece's worth changed in each phase, and see whose rise each has had."""
    counts = terms.reshape(-1, 2, 2, 6, 64).sum(axis=(2, 4))[:, :, :KING].reshape(len(moved), -1)
    # A robust loss, since a fork or a promotion decides the score of one position in four.
    fit = least_squares(lambda worths: counts @ worths - moved, np.zeros(2 * KING), lambda _: counts, loss="soft_l1")
    measured = fit.x.reshape(2, KING)
    expected = _worths(sum(part.terms(part.stated) for part in parts))
    measured *= np.linalg.norm(expected) / max(float(np.linalg.norm(measured)), np.linalg.norm(expected) / 10)
    measured_gap, expected_gap = (np.diff(worths, axis=0).sum() for worths in (measured, expected))
    is_reversed = measured_gap * expected_gap < -(expected_gap**2) / 3
    found: list[_Reading | None] = []
    for piece, phase, _ in (part.stated for part in parts):
        gaps = np.abs(measured.mean(axis=0) - expected.mean(axis=0)[piece])
        nearest = piece if gaps[piece] < _MATERIAL_STEP / 2 else int(gaps.argmin())
        phase = 1 - phase if is_reversed and phase != ANY_PHASE else phase
        found.append(_Reading(nearest, phase, 0) if gaps[nearest] < _MATERIAL_STEP / 2 else None)
    return found


def _worths(terms: NDArray[np.float64] | int) -> Vector:
    return np.asarray(np.reshape(terms, (2, 2, 6, 64))[:, :, :KING, 8:56].mean(axis=(1, 3)))


def _problem(readings: Sequence[tuple[_Reading, _Reading | None]], first_square: str) -> str | None:
    """Say how the engine's use of a table's parts differs from the job's word."""
    found = [(stated, reading) for stated, reading in readings if reading]
    sentences = []
    if turns := [reading.turn for _, reading in found if reading.turn]:
        turn = max(turns, key=turns.count)
        corner = next(name for name, square in CORNERS.items() if square == CORNERS[first_square] ^ turn)
        way = "the wrong way up" if turn & 56 else "the wrong way round"
        sentences.append(f"it is declared {way}. The engine reads it with `first_square: {corner}`.")
    for key, words, axis in (("piece", PIECES, 0), ("phase", PHASES, 1)):
        if wrong := {words[stated[axis]]: words[read[axis]] for stated, read in found if stated[axis] != read[axis]}:
            uses = ", and ".join(f"the {said} numbers for {used!r}" for said, used in wrong.items())
            sentences.append(f"it is declared for the wrong {key}. The engine uses {uses}. Mend its `{key}`.")
    if lost := sorted({PIECES[stated.piece] for stated, reading in readings if not reading}):
        cure = "Check its meaning, and that the engine's evaluation uses it."
        sentences.append(f"a change to its {', '.join(lost)} numbers doesn't move the scores as it should. {cure}")
    return " Also, ".join(sentences) or None
