"""A weights file as a player: static with no playouts, and else searching."""

from collections.abc import Container
from functools import cached_property

from engine.genes import Weights
from engine.go.player.choice import best_move, dead_stones, is_finished, may_pass
from engine.go.player.explain import explain_search, explain_static, rated_moves
from engine.go.rules.board import PASS, Board
from engine.go.rules.moves import after_move, would_repeat
from engine.go.search.searcher import Searcher, SearchRequest, SearchResult
from engine.go.static.evaluator import Evaluator, static_move
from engine.go.static.score import static_weights_of
from engine.kernels.jit import compiled

_PLAYOUTS_TO_JUDGE = 2_000
_DECIDED = 0.7  # A win rate.


class GoPlayer:
    """It plays on one size of board. `result` is that of the search that chose its last move."""

    def __init__(self, weights: Weights, size: int, threads: int = 1) -> None:
        self._weights, self._size, self._threads = weights, size, threads
        self._static_weights = static_weights_of(weights)
        self._evaluator = Evaluator()
        self.result: SearchResult | None = None

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self._weights, self._size, self._threads)

    def move(self, request: SearchRequest, playouts: int, seen: Container[bytes] = ()) -> int:
        """Return a legal move that brings back none of the `seen` boards, or PASS."""
        if playouts == 0:
            return self._static_move(request.board, seen)
        while True:
            self.result = self.search(request, playouts)
            point = best_move(request, self.result)
            if point != PASS and self._has_nothing_to_gain(request, self.result, playouts):
                return PASS
            if not would_repeat(request.board, point, seen):
                return point
            request = request._replace(banned=[*request.banned, point])

    def search(self, request: SearchRequest, playouts: int) -> SearchResult:
        return self._searcher.search(request, playouts)

    def dead_stones(self, request: SearchRequest) -> list[int]:
        """Each side moves first in one search, so that a finished board has one verdict."""
        turned = after_move(request.board, PASS)
        moving, waiting = (
            self.search(SearchRequest(board, request.komi), _PLAYOUTS_TO_JUDGE).ownership
            for board in (after_move(turned, PASS), turned)
        )
        return dead_stones(request.board, [(first - second) / 2 for first, second in zip(moving, waiting, strict=True)])

    def is_decided(self, request: SearchRequest) -> bool:
        """Does the side to move win most of the playouts?"""
        return self.search(request, _PLAYOUTS_TO_JUDGE).win_rate > _DECIDED

    def explain(self, board: Board, chosen: int) -> str:
        """Describe how it came to its last move."""
        if self.result is None:
            return explain_static(self._evaluator, board)
        return explain_search(self.result, chosen, board, self._static_weights)

    def _has_nothing_to_gain(self, request: SearchRequest, result: SearchResult, playouts: int) -> bool:
        """Is the game over, whoever moves next? A weakness looks safe to playouts in which its owner moves first."""
        if not (is_finished(request.board, result.ownership) and may_pass(request, result)):
            return False
        after_pass = self.search(
            SearchRequest(after_move(request.board, PASS), request.komi, PASS, request.last), playouts
        )
        pairs = zip(result.ownership, after_pass.ownership, strict=True)
        return is_finished(request.board, [max(min(ours, -theirs), 0) if ours > 0 else ours for ours, theirs in pairs])

    def _static_move(self, board: Board, seen: Container[bytes]) -> int:
        point = compiled(static_move)(self._evaluator, board, self._static_weights)
        if not would_repeat(board, point, seen):
            return point
        others = (move.point for move in rated_moves(self._evaluator, board))
        return next((other for other in others if not would_repeat(board, other, seen)), PASS)
