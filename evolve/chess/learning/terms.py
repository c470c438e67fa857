"""Positions as bitboards, and as the terms of a tapered piece-square evaluation."""

from collections.abc import Sequence

import chess
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.genes import Vector

Bitboards = NDArray[np.uint64]  # For each position: its pawns, knights, bishops, rooks, queens, kings and White's men.

TERMS = (2, 2, 6, 64)  # Middlegame or endgame, White or Black, the piece, and its square.
PLACEMENTS = 2 * 6 * 64  # The terms of one phase.

_PHASE_WEIGHTS, _FULL_PHASE = np.array([0, 1, 1, 2, 4, 0]), 24


def bitboards_of(board: chess.Board) -> tuple[int, ...]:
    men = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return (*men, board.occupied_co[chess.WHITE])


def set_up(men: Sequence[int], castling_rights: int, turn: bool) -> chess.Board:
    """Return the board that has these `bitboards_of`."""
    board = chess.Board.empty()
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings, white = map(int, men)
    board.occupied = board.pawns | board.knights | board.bishops | board.rooks | board.queens | board.kings
    board.occupied_co, board.castling_rights, board.turn = [board.occupied & ~white, white], castling_rights, turn
    return board


def stacked(boards: Sequence[chess.Board]) -> Bitboards:
    return np.array(list(map(bitboards_of, boards)), dtype=np.uint64).reshape(-1, 7)


def phases_of(positions: Bitboards) -> Vector:
    """Return the share of the middlegame, by the usual count of 24."""
    return np.asarray(np.minimum(np.bitwise_count(positions[:, :6]) @ _PHASE_WEIGHTS, _FULL_PHASE) / _FULL_PHASE)


def terms_of(positions: Bitboards) -> sparse.csr_array:
    """Return a row over the TERMS for each position, as White sees it."""
    bits = np.unpackbits(positions.astype("<u8").view(np.uint8), bitorder="little").reshape(-1, 7, 64)
    rows, pieces, squares = np.nonzero(bits[:, :6])
    is_black = 1 - bits[rows, 6, squares].astype(np.int64)
    middlegame = phases_of(positions)[rows]
    values = np.stack([middlegame, 1 - middlegame]) * (1 - 2 * is_black)
    columns = np.ravel_multi_index((np.arange(2)[:, np.newaxis], is_black, pieces, squares), TERMS)
    return sparse.csr_array((values.ravel(), (np.tile(rows, 2), columns.ravel())), (len(bits), np.prod(TERMS)))
