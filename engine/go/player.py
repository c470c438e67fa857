"""A weights file as a player: static with no playouts, and else searching."""

from collections.abc import Container
from functools import cached_property

from engine.genes import Weights
from engine.go.board import PASS, Board
from engine.go.chases import vain_chases
from engine.go.explain import explain_search, explain_static, rated_moves
from engine.go.rules import play
from engine.go.search.choice import best_move, can_only_win_by_count, dead_stones, harmless_move, loses_ground
from engine.go.search.genes import GO_GENES, KILLING_SACRIFICES, POLICY_TABLE
from engine.go.search.searcher import Findings, Question, Searcher
from engine.go.static import Mind, static_move
from engine.go.tally import table_of
from engine.kernels.jit import compiled

_PLAYOUTS_TO_JUDGE = 2_000
_DECIDED = 0.7  # A win rate.


def after_move(board: Board, point: int) -> Board:
    after = Board.from_buffer_copy(board)
    play(after, point)
    return after


def would_repeat(board: Board, point: int, seen: Container[bytes]) -> bool:
    """Would a legal move bring back an arrangement of stones, which positional superko forbids?"""
    return point != PASS and bytes(after_move(board, point).stone) in seen


class GoPlayer:
    """It plays on one size of board. `findings` are those that chose its last move.

    If it is `thorough`, it chases no broken ladder, and looks again for work before it passes. An adjudicated game does
    without both.
    """

    def __init__(self, weights: Weights, size: int, threads: int = 1, thorough: bool = True) -> None:
        self._weights, self._size, self._threads, self._thorough = weights, size, threads, thorough
        self._table = table_of(weights)
        self._mind = Mind()
        self.findings: Findings | None = None

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self._weights, self._size, self._threads)

    @cached_property
    def _judge(self) -> Searcher:
        """Playouts that shy from a killing sacrifice take a dead group for a seki, so these never do."""
        bold = dict.fromkeys(KILLING_SACRIFICES, POLICY_TABLE.limit)
        return Searcher(Weights.of(GO_GENES, {**self._weights, **bold}), self._size, self._threads)

    def move(self, question: Question, playouts: int, seen: Container[bytes] = ()) -> int:
        """Return a legal move that brings back none of the `seen` boards, or PASS."""
        if playouts == 0:
            return self._static_move(question.board, seen)
        if self._thorough:
            question = question._replace(banned=[*question.banned, *vain_chases(question.board)])
        while True:
            self.findings = self.findings_on(question, playouts)
            point = best_move(question, self.findings)
            if point == PASS and self._thorough and (spare := harmless_move(self.findings)) != PASS:
                point = spare if self._has_work_left(question, self.findings, playouts) else PASS
            if not would_repeat(question.board, point, seen):
                return point
            question = question._replace(banned=[*question.banned, point])

    def findings_on(self, question: Question, playouts: int) -> Findings:
        return self._searcher.search(question, playouts)

    def dead_stones(self, question: Question) -> list[int]:
        """Each side moves first in one search, so that a finished board has one verdict."""
        turned = after_move(question.board, PASS)
        own, other = (
            self._judge.search(Question(board, question.komi), _PLAYOUTS_TO_JUDGE).ownership
            for board in (after_move(turned, PASS), turned)
        )
        return dead_stones(question.board, [(first - second) / 2 for first, second in zip(own, other, strict=True)])

    def is_decided(self, question: Question) -> bool:
        """Does the side to move win most of the playouts?"""
        return self.findings_on(question, _PLAYOUTS_TO_JUDGE).win_rate > _DECIDED

    def explain(self, board: Board, chosen: int) -> str:
        """Describe how it came to its last move."""
        if self.findings is None:
            return explain_static(self._mind, board)
        return explain_search(self.findings, chosen, board, self._table, vain_chases(board) if self._thorough else [])

    def _has_work_left(self, question: Question, findings: Findings, playouts: int) -> bool:
        """Is there an enemy stone to capture, or a weakness to mend?"""
        board = question.board
        if any(board.stone[stone] != board.to_move for stone in self.dead_stones(question)):
            return True
        if can_only_win_by_count(question, findings):
            return False
        after_pass = Question(after_move(board, PASS), question.komi, own_last=question.last)
        return loses_ground(findings, self.findings_on(after_pass, playouts))

    def _static_move(self, board: Board, seen: Container[bytes]) -> int:
        point = compiled(static_move)(self._mind, board, self._table)
        if not would_repeat(board, point, seen):
            return point
        others = (move.point for move in rated_moves(self._mind, board))
        return next((other for other in others if not would_repeat(board, other, seen)), PASS)
