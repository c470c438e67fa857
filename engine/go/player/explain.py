"""Why a player likes its best moves."""

from typing import NamedTuple

from engine.genes import Gene
from engine.go.formats.contest import format_move
from engine.go.genes.static import PASS_SCORE, STATIC_GENE_COUNT, STATIC_GENES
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


def explain_search(result: SearchResult, chosen: int, board: Board, weights: StaticWeights, chases: list[int]) -> str:
    """Describe the chosen move and the most visited, each with the terms of its static score."""
    evaluator = Evaluator()
    evaluator.score.weights = weights
    analyse_position(evaluator.analysis, board)
    lines = [f"{result.playouts:,} playouts, of which the side to move won {result.win_rate:.0%}"]
    if chosen == PASS:
        lines.append("it passes: nothing is left to gain")
    lines += [f"it leaves out {format_move(point)}, which chases a ladder that fails" for point in chases]
    for candidate in sorted(result.candidates, key=lambda candidate: candidate.move != chosen)[:_MOVES_SHOWN]:
        facts = f"{candidate.visits:,} visits, value {candidate.value:.2f}, prior {candidate.prior:.1%}"
        if candidate.move == PASS:
            lines.append(f"pass: {facts}")
        else:
            lines.append(
                _describe(
                    _rated(evaluator, board, candidate.move), f", {facts}" + ", offers a draw" * candidate.offers_draw
                )
            )
    return "\n".join(lines)


def _rated(evaluator: Evaluator, board: Board, point: int) -> RatedMove:
    score = evaluator.score
    score.is_itemised, score.amounts[:] = True, [0] * STATIC_GENE_COUNT
    score_move(evaluator, board, point, NEVER)
    score.is_itemised = False
    features = zip(STATIC_GENES.genes, score.weights.values[:], score.amounts[:], strict=True)
    terms = [Term(*term) for term in features if term[2]]
    return RatedMove(point, sorted(terms, key=lambda term: -abs(term.weight * term.amount)))


def _describe(move: RatedMove, facts: str = "") -> str:
    terms = [
        f"  {weight * amount:+6} = {weight:5} x {amount:<2} {gene.name:<27} {gene.meaning}"
        for gene, weight, amount in move.terms
        if weight
    ]
    return "\n".join([f"{format_move(move.point)}: score {move.score}{facts}", *terms])
