"""Why a player likes its best moves."""

from collections import Counter
from typing import NamedTuple

from engine.genes import Gene
from engine.go.formats.contest import format_move
from engine.go.genes.static import PASS_SCORE, STATIC_GENES
from engine.go.rules.board import PASS, Board
from engine.go.search.searcher import SearchResult
from engine.go.static.evaluator import NEVER, Evaluator, rank_move, score_move
from engine.go.static.score import StaticWeights
from engine.go.tactics.analysis import analyse_position

_MOVES_SHOWN = 5


class Term(NamedTuple):
    gene: Gene
    weight: int
    amount: int


class RatedMove(NamedTuple):
    point: int
    terms: list[Term]

    @property
    def score(self) -> int:
        return sum(term.weight * term.amount for term in self.terms)


def rated_moves(evaluator: Evaluator, board: Board) -> list[RatedMove]:
    """Return the moves that the static player would consider, best first. `evaluator` has just moved on `board`."""
    ranks = {rank_move(evaluator, board, point, NEVER): point for point in board.empties[: board.empty_count]}
    return [_rated(evaluator, board, ranks[rank]) for rank in sorted(ranks, reverse=True) if rank != NEVER]


def explain_static(evaluator: Evaluator, board: Board) -> str:
    """Describe the best moves, each with the terms that add up to its score."""
    moves = rated_moves(evaluator, board)[:_MOVES_SHOWN]
    if not moves:
        pass_score = evaluator.score.weights.values[PASS_SCORE]
        return f"pass: no useful move is left, and no optional one scores over {pass_score}"
    return "\n".join(_describe(move) for move in moves)


def explain_search(result: SearchResult, chosen: int, board: Board, weights: StaticWeights) -> str:
    """Describe the chosen move and the most visited, each with the terms of its static score."""
    evaluator = Evaluator()
    evaluator.score.weights = weights
    analyse_position(evaluator.analysis, board)
    lines = [f"{result.playouts:,} playouts, of which the side to move won {result.win_rate:.0%}"]
    if chosen == PASS:
        lines.append("it passes: nothing is left to gain")
    for candidate in sorted(result.candidates, key=lambda candidate: candidate.move != chosen)[:_MOVES_SHOWN]:
        facts = f"{candidate.visits:,} visits, value {candidate.value:.2f}, prior {candidate.prior:.1%}"
        if candidate.move == PASS:
            lines.append(f"pass: {facts}")
        else:
            facts += ", offers a draw" * candidate.offers_draw
            lines.append(_describe(_rated(evaluator, board, candidate.move), f", {facts}"))
    return "\n".join(lines)


def _rated(evaluator: Evaluator, board: Board, point: int) -> RatedMove:
    score, amounts = evaluator.score, Counter[int]()
    score.is_itemised = True
    score_move(evaluator, board, point, NEVER)
    score.is_itemised = False
    for place in range(score.feature_count):
        amounts[score.genes[place]] += score.amounts[place]
    terms = [Term(STATIC_GENES.genes[gene], score.weights.values[gene], amounts[gene]) for gene in sorted(amounts)]
    return RatedMove(point, sorted(terms, key=lambda term: -abs(term.weight * term.amount)))


def _describe(move: RatedMove, facts: str = "") -> str:
    terms = [
        f"  {weight * amount:+6} = {weight:5} x {amount:<2} {gene.name:<27} {gene.meaning}"
        for gene, weight, amount in move.terms
        if weight
    ]
    return "\n".join([f"{format_move(move.point)}: score {move.score}{facts}", *terms])
