"""Why the static player likes its best moves."""

from collections import Counter
from typing import NamedTuple

from engine.genes import Gene
from engine.go.board import Board
from engine.go.contest import format_move
from engine.go.genes import GO_GENES, PASS_SCORE
from engine.go.static import NEVER, Mind, rank_move
from engine.go.terms import Table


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


def rated_moves(mind: Mind, board: Board, table: Table) -> list[RatedMove]:
    """Return the moves that the player would consider, best first. `mind` has just moved on `board`."""
    ranked = {}
    for point in board.empties[: board.empty_count]:
        rank = rank_move(mind, board, table, point)
        if rank != NEVER:
            amounts: Counter[int] = Counter()
            for place in range(mind.terms.count):
                amounts[mind.terms.genes[place]] += mind.terms.amounts[place]
            terms = [Term(GO_GENES[gene], table.weights[gene], amount) for gene, amount in amounts.items() if amount]
            ranked[rank] = RatedMove(point, sorted(terms, key=lambda term: -abs(term.weight * term.amount)))
    return [ranked[rank] for rank in sorted(ranked, reverse=True)]


def explain(mind: Mind, board: Board, table: Table, most: int = 5) -> str:
    """Describe the best moves, each with the terms that add up to its score."""
    moves = rated_moves(mind, board, table)[:most]
    if not moves:
        return f"pass: no useful move is left, and no optional one scores over {table.weights[PASS_SCORE]}"
    lines = []
    for move in moves:
        lines.append(f"{format_move(move.point)}: score {move.score}")
        lines += [
            f"  {weight * amount:+6} = {weight:5} x {amount:<2} {gene.name:<27} {gene.meaning}"
            for gene, weight, amount in move.terms
            if weight
        ]
    return "\n".join(lines)
