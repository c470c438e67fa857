"""The move that a set of weights makes."""

from engine.genes import Weights
from engine.tictactoe.genes import USE_HEURISTIC, gene_name
from engine.tictactoe.heuristic import FEATURES, feature_amounts
from engine.tictactoe.rules import canonical, forced_squares, free_squares


def chosen_square(board: str, weights: Weights) -> int:
    """The lowest square wins a tie."""
    if weights[USE_HEURISTIC]:
        return max(free_squares(board), key=lambda square: _score(board, square, weights))
    if forced := forced_squares(board):
        return forced[0]
    turned, symmetry = canonical(board)
    return symmetry[int(weights[gene_name(turned)])]


def _score(board: str, square: int, weights: Weights) -> float:
    return sum(weights[name] * amount for name, amount in zip(FEATURES, feature_amounts(board, square), strict=True))
