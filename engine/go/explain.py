"""Why the static player likes its best moves."""

from typing import NamedTuple

from engine.genes import Gene
from engine.go.board import Board
from engine.go.contest import format_move
from engine.go.genes import GENE_COUNT, GO_GENES, PASS_SCORE
from engine.go.static import NEVER, Mind, rank_move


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


def rated_moves(mind: Mind, board: Board) -> list[RatedMove]:
    """Return the moves that the player would consider, best first. `mind` has just moved on `board`."""
    tally, ranked = mind.tally, {}
    tally.is_itemised = True
    for point in board.empties[: board.empty_count]:
        tally.amounts[:] = [0] * GENE_COUNT
        rank = rank_move(mind, board, point, NEVER)
        if rank != NEVER:
            terms = [
                Term(*term) for term in zip(GO_GENES, tally.table.weights[:], tally.amounts[:], strict=True) if term[2]
            ]
            ranked[rank] = RatedMove(point, sorted(terms, key=lambda term: -abs(term.weight * term.amount)))
    tally.is_itemised = False
    return [ranked[rank] for rank in sorted(ranked, reverse=True)]


def explain(mind: Mind, board: Board, most: int = 5) -> str:
    """Describe the best moves, each with the terms that add up to its score."""
    moves = rated_moves(mind, board)[:most]
    if not moves:
        return f"pass: no useful move is left, and no optional one scores over {mind.tally.table.weights[PASS_SCORE]}"
    lines = []
    for move in moves:
        lines.append(f"{format_move(move.point)}: score {move.score}")
        lines += [
            f"  {weight * amount:+6} = {weight:5} x {amount:<2} {gene.name:<27} {gene.meaning}"
            for gene, weight, amount in move.terms
            if weight
        ]
    return "\n".join(lines)
