"""Minimax search to a fixed depth, with alpha-beta pruning and the killer heuristic."""

import math
from collections.abc import Callable, Sequence
from typing import Generic

from engine.turns.rules import Move, Rules, State, first_seats_lead, legal_moves

# Values compare as tuples, so that a win or a loss outranks any evaluation, however large:
#   a win is (its margin, the depth left), so that of equal wins the sooner is better;
#   a loss is (minus its margin, minus the depth left);
#   an unfinished game is (0, its evaluation), and a draw is (0, 0).
Value = tuple[float, float]

_WORST, _BEST = (-math.inf, -math.inf), (math.inf, math.inf)


class Search(Generic[State, Move]):
    """Every value is for one seat, which maximises it while the other minimises it. So either may move twice."""

    def __init__(self, rules: Rules[State, Move], seat: int, evaluate: Callable[[State], float]) -> None:
        self._rules, self._seat, self._evaluate = rules, seat, evaluate
        self._killers: dict[int, Move] = {}  # The move that last caused a cutoff, by the depth left.

    def best_index(self, state: State, moves: Sequence[Move], depth: int) -> int:
        """Return the place of the seat's best move. Of equal moves, it is the first."""
        best, alpha = 0, _WORST
        for index, move in enumerate(moves if len(moves) > 1 else ()):
            value = self.value(self._rules.after(state, move), depth - 1, alpha)
            if value > alpha:
                best, alpha = index, value
        return best

    def value(self, state: State, depth: int, alpha: Value = _WORST, beta: Value = _BEST) -> Value:
        """Return the minimax value, clamped between alpha and beta unless the search stops here."""
        rules = self._rules
        lead = first_seats_lead(rules, state)
        if lead is not None:
            margin = -lead if self._seat else lead
            return margin, math.copysign(depth, margin) if margin else 0
        if not depth:
            return 0, self._evaluate(state)
        is_maximising = rules.to_move(state) == self._seat
        for move in self._killer_first(legal_moves(rules, state), depth):
            value = self.value(rules.after(state, move), depth - 1, alpha, beta)
            if is_maximising:
                if value > alpha:
                    alpha = value
            elif value < beta:
                beta = value
            if alpha >= beta:
                self._killers[depth] = move
                return beta if is_maximising else alpha
        return alpha if is_maximising else beta

    def principal_variation(self, state: State, depth: int) -> tuple[list[Move], State]:
        """Return the best moves of both seats as far as the search looks, and the state that they reach."""
        rules, line = self._rules, []
        while depth and rules.scores(state) is None:
            depth -= 1
            moves = legal_moves(rules, state)
            values = [self.value(rules.after(state, move), depth) for move in moves]
            line.append(moves[values.index(max(values) if rules.to_move(state) == self._seat else min(values))])
            state = rules.after(state, line[-1])
        return line, state

    def _killer_first(self, moves: list[Move], depth: int) -> list[Move]:
        """The order changes how soon a search ends, and never its result."""
        try:
            place = moves.index(self._killers[depth])
        except (KeyError, ValueError):
            return moves
        moves.insert(0, moves.pop(place))
        return moves
