"""What an engine's tables add to its evaluation of a position, as features over their cells."""

from collections.abc import Mapping, Sequence

import chess
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.errors import SettingError, suggest
from engine.genes import Layout, Vector
from engine.options import Options
from evolve.chess.learning.meanings import ANY_PHASE, ANYWHERE, BOTH, Cells, cells_of

Bitboards = NDArray[np.uint64]  # For each position: its pawns, knights, bishops, rooks, queens, kings and White's men.

TERMS = (2, 2, 6, 64)  # Of a tapered evaluation: middlegame or endgame, White or Black, the piece, and its square.

_PHASE_WEIGHTS, _FULL_PHASE = np.array([0, 1, 1, 2, 4, 0]), 24
_REACH = 1.25  # In squares, of a change to its neighbours.
_RANK_SHARE, _FILE_SHARE, _MIRROR_SHARE, _PHASE_SHARE, _ITSELF = 0.12, 0.08, 0.6, 0.25, 2.0


def bitboards_of(board: chess.Board) -> tuple[int, ...]:
    men = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return (*men, board.occupied_co[chess.WHITE])


def terms_of(positions: Bitboards) -> sparse.csr_array:
    """Return a row over the TERMS for each position, as White sees it. The phase is the usual count of 24."""
    bits = np.unpackbits(positions.astype("<u8").view(np.uint8), bitorder="little").reshape(-1, 7, 64)
    rows, pieces, squares = np.nonzero(bits[:, :6])
    is_black = 1 - bits[rows, 6, squares].astype(np.int64)
    middlegame = np.minimum(np.bincount(rows, _PHASE_WEIGHTS[pieces], len(bits)), _FULL_PHASE)[rows] / _FULL_PHASE
    values = np.stack([middlegame, 1 - middlegame]) * (1 - 2 * is_black)
    columns = np.ravel_multi_index((np.arange(2)[:, np.newaxis], is_black, pieces, squares), TERMS)
    return sparse.csr_array((values.ravel(), (np.tile(rows, 2), columns.ravel())), (len(bits), np.prod(TERMS)))


def terms_of_cells(cells: Cells) -> sparse.csr_array:
    """Return, for each of the TERMS, the cells that the engine adds up for it."""
    phase, is_black, piece, square = (axis.reshape(-1, 1) for axis in np.indices(TERMS))
    seen = np.where((cells.side == BOTH) & (is_black == 1), square ^ 56, square)
    seen = np.where(cells.is_half & (seen % 8 > 3), seen ^ 7, seen)
    counts = (
        cells.is_used
        & (cells.piece == piece)
        & ((cells.phase == ANY_PHASE) | (cells.phase == phase))
        & ((cells.side == BOTH) | ((cells.side > 1) == is_black))
        & ((cells.square == ANYWHERE) | (cells.square == seen))
    )
    return sparse.csr_array(counts * cells.signs.astype(np.float64))


class Tables:
    """The tables that a job has given meanings, at their places in a layout. Raises SettingError, keyed as in a job."""

    def __init__(self, meanings: Mapping[str, Options], layout: Layout) -> None:
        self.cells: dict[str, Cells] = {}
        for name, meaning in meanings.items():
            try:
                if name not in layout.shapes:
                    raise SettingError((), f"is not among the job's genes. {suggest(name, layout.names)}")
                self.cells[name] = cells_of(meaning, layout.shapes[name])
            except SettingError as error:
                raise SettingError(("options", "tables", name, *error.key), error.problem) from None
        self._layout = layout
        nothing = {
            name: sparse.csr_array((np.prod(TERMS), size))
            for name, size in zip(layout.names, layout.sizes, strict=True)
        }
        parts = nothing | {name: terms_of_cells(cells) for name, cells in self.cells.items()}
        self._terms = sparse.hstack(list(parts.values()), format="csr")

    def features(self, positions: Bitboards) -> sparse.csr_array:
        """Return a row over the layout's places for each position. What both sides have alike cancels."""
        features = terms_of(positions) @ self._terms
        features.eliminate_zeros()
        features.sort_indices()
        return features

    def values(self, positions: Bitboards, weights: Vector) -> Vector:
        """Return what the tables add to each position, for White."""
        return np.asarray(terms_of(positions) @ (self._terms @ weights))

    def smoothing(self) -> sparse.csr_array:
        """Return, for each place, the shares in which it takes its change from those of the cells that are like it.

        Those are for the same piece: either side's, in either phase, and on squares nearby or in the mirror.
        """
        used = [(self._layout.starts[name] + np.flatnonzero(c.is_used), c, c.is_used) for name, c in self.cells.items()]
        places = np.concatenate([at for at, _, _ in used])
        phase, side, piece, square = (
            np.concatenate([np.asarray(c[axis])[mask] for _, c, mask in used]) for axis in range(4)
        )
        signs = np.concatenate([cells.signs[mask] for _, cells, mask in used])
        square = np.where((side > 1) & (square != ANYWHERE), square ^ 56, square)
        kinds = np.ravel_multi_index((piece, square == ANYWHERE), (6, 2))
        by_phase = np.where(np.equal.outer(phase, phase), 1, _PHASE_SHARE)
        likeness = _likeness()[np.ix_(square, square)] * by_phase * np.equal.outer(kinds, kinds)
        shares = sparse.coo_array(likeness / likeness.sum(axis=1, keepdims=True) * np.outer(signs, signs))
        size = sum(self._layout.sizes)
        return sparse.csr_array((shares.data, (places[shares.row], places[shares.col])), (size, size))


def _likeness() -> Vector:
    """Return how alike every two squares are, with ANYWHERE last. It is a covariance, so smoothing can't overshoot."""
    ranks, files = np.divmod(np.arange(64), 8)
    folded = np.minimum(files, 7 - files)
    rank_gaps, file_gaps = np.subtract.outer(ranks, ranks), np.subtract.outer(folded, folded)
    distances = (rank_gaps**2 + file_gaps**2) / _REACH**2
    alike = 1 / (1 + distances / 4) ** 2 + _RANK_SHARE * (rank_gaps == 0) + _FILE_SHARE * (file_gaps == 0)
    alike = (alike + _ITSELF * (distances == 0)) * np.where(np.equal.outer(files < 4, files < 4), 1, _MIRROR_SHARE)
    return np.pad(alike, (0, 1), constant_values=1)


def stacked(positions: Sequence[tuple[int, ...]]) -> Bitboards:
    return np.array(positions, dtype=np.uint64).reshape(-1, 7)
