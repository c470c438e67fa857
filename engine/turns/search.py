"""Minimax search with alpha-beta pruning and the killer heuristic, to a fixed depth or by iterative deepening."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, NamedTuple

from engine.turns.rules import Move, Rules, State, first_seats_lead, legal_moves

MAX_DEPTH, MAX_NODES = 200, 10**9

# Values compare as tuples, so that a win or a loss outranks any evaluation, however large:
#   a win is (its margin, the depth left), so that of equal wins the sooner is better;
#   a loss is (minus its margin, minus the depth left);
#   an unfinished game is (0, its evaluation), and a draw is (0, 0).
Value = tuple[float, float]
Line = tuple[int, ...]  # The way from the root to a node: each move's place among the legal moves.

_WORST, _BEST = (-math.inf, -math.inf), (math.inf, math.inf)


class Limits(NamedTuple):
    """A search ends at the first that it reaches. With `nodes` or `ms` it deepens by steps."""

    depth: int | None = None
    nodes: int | None = None  # States that it may visit, in all its steps together.
    ms: float | None = None


class _LimitReached(Exception):
    pass


class Search(Generic[State, Move]):
    """Every value is for one seat, which maximises it while the other minimises it. So either may move twice."""

    def __init__(self, rules: Rules[State, Move], seat: int, evaluate: Callable[[State], float]) -> None:
        self._rules, self._seat, self._evaluate = rules, seat, evaluate
        self._begin(Limits())

    def _begin(self, limits: Limits) -> None:
        """Nothing is kept from an earlier move, so a move depends on its position alone."""
        self._nodes_left = limits.nodes or math.inf
        self._deadline = limits.ms and time.perf_counter() + limits.ms / 1000
        self._killers: dict[int, Move] = {}  # The move that last caused a cutoff, by ply.
        self._best: dict[Line, int] = {}  # The place of each node's best move, as the last step found it.

    def choose(self, state: State, moves: Sequence[Move], limits: Limits) -> tuple[int, int]:
        """Return the place of the seat's best move, and the depth that chose it. Of equal moves, it is the first.

        Each step begins with the last one's choice, so a step that is cut short can still improve on it.
        """
        self._begin(limits)
        last = int(limits.depth or MAX_DEPTH)
        first = 1 if limits.nodes or limits.ms else last
        order, choice = list(range(len(moves))), (0, first)
        with suppress(_LimitReached):
            for depth in range(first, last + 1) if len(moves) > 1 else ():
                alpha, self._is_solved = _WORST, True
                for place in order.copy():
                    value = self.value(self._rules.after(state, moves[place]), depth - 1, alpha, _BEST, (place,))
                    if value > alpha:
                        alpha, choice = value, (place, depth)
                        order.remove(place)
                        order.insert(0, place)
                if self._is_solved:
                    break
        return choice

    def value(self, state: State, depth: int, alpha: Value = _WORST, beta: Value = _BEST, line: Line = ()) -> Value:
        """Return the minimax value, clamped between alpha and beta unless the search stops here."""
        self._nodes_left -= 1
        if self._nodes_left < 0 or (self._deadline and time.perf_counter() > self._deadline):
            raise _LimitReached
        rules = self._rules
        lead = first_seats_lead(rules, state)
        if lead is not None:
            margin = -lead if self._seat else lead
            return margin, math.copysign(depth, margin) if margin else 0
        if not depth:
            self._is_solved = False
            return 0, self._evaluate(state)
        is_maximising, moves = rules.to_move(state) == self._seat, legal_moves(rules, state)
        for place in self._likely_first(moves, line):
            value = self.value(rules.after(state, moves[place]), depth - 1, alpha, beta, (*line, place))
            if value > alpha if is_maximising else value < beta:
                self._best[line] = place
                if value >= beta if is_maximising else value <= alpha:
                    self._killers[len(line)] = moves[place]
                    return beta if is_maximising else alpha
                alpha, beta = (value, beta) if is_maximising else (alpha, value)
        return alpha if is_maximising else beta

    def _likely_first(self, moves: list[Move], line: Line) -> list[int]:
        """The order changes how soon a depth is searched, and never its value."""
        order = list(range(len(moves)))
        with suppress(KeyError, ValueError):
            order.insert(0, order.pop(moves.index(self._killers[len(line)])))
        if (best := self._best.get(line)) in order:
            order.insert(0, order.pop(order.index(best)))
        return order
