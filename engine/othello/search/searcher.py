"""Choosing a move by search."""

from typing import NamedTuple

from engine.genes import Weights
from engine.kernels.jit import compiled, reserve
from engine.othello.board import Board
from engine.othello.evaluation.evaluate import tables_of
from engine.othello.options import Lookahead
from engine.othello.rules import PASS
from engine.othello.search.endgame import solve_position
from engine.othello.search.midgame import search_position
from engine.othello.search.stack import Search
from engine.othello.search.transpositions import forget


class SearchResult(NamedTuple):
    square: int
    value: int  # The minimax value of the evaluation or, if the game was solved, the final lead.
    is_solved: bool
    nodes: int


class Searcher:
    """It holds a search's memory, and serves any weights. A result never depends on earlier searches."""

    def __init__(self) -> None:
        self._search = reserve(Search, large_pages=True)

    def move(self, board: Board, weights: Weights, lookahead: Lookahead) -> int:
        """Return a square, or PASS."""
        legal = board.legal_squares()
        return self.search(board, weights, lookahead).square if len(legal) > 1 else legal[0] if legal else PASS

    def search(self, board: Board, weights: Weights, lookahead: Lookahead) -> SearchResult:
        search, tables, is_solved = self._search, tables_of(weights), board.empties <= lookahead.solve
        forget(search.table)
        search.nodes, search.plies[0].best_move = 0, PASS
        if is_solved:
            value = compiled(solve_position)(search, tables, board.player, board.opponent)
        else:
            value = compiled(search_position)(search, tables, *board, min(lookahead.depth, board.empties) or 1)
        return SearchResult(search.plies[0].best_move, value, is_solved, search.nodes)
