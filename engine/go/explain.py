"""Why a player likes its best moves."""

from typing import NamedTuple

from engine.genes import Gene
from engine.go.board import PASS, Board
from engine.go.contest import format_move
from engine.go.genes import GENE_COUNT, PASS_SCORE, STATIC_TABLE
from engine.go.search.searcher import Findings
from engine.go.static import NEVER, Mind, rank_move, score_move
from engine.go.survey import survey_position
from engine.go.tally import Table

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


def rated_moves(mind: Mind, board: Board) -> list[RatedMove]:
    """Return the moves that the static player would consider, best first. `mind` has just moved on `board`."""
    ranks = {rank_move(mind, board, point, NEVER): point for point in board.empties[: board.empty_count]}
    return [_rated(mind, board, ranks[rank]) for rank in sorted(ranks, reverse=True) if rank != NEVER]


def explain_static(mind: Mind, board: Board) -> str:
    """Describe the best moves, each with the terms that add up to its score."""
    moves = rated_moves(mind, board)[:_MOVES_SHOWN]
    if not moves:
        return f"pass: no useful move is left, and no optional one scores over {mind.tally.table.weights[PASS_SCORE]}"
    return "\n".join(_describe(move) for move in moves)


def explain_search(findings: Findings, chosen: int, board: Board, table: Table, chases: list[int]) -> str:
    """Describe the chosen move and the most visited, each with the terms of its static score."""
    mind = Mind()
    mind.tally.table = table
    survey_position(mind.survey, board)
    lines = [f"{findings.playouts:,} playouts, of which the side to move won {findings.win_rate:.0%}"]
    if chosen == PASS:
        lines.append("it passes: nothing is left to gain")
    lines += [f"it leaves out {format_move(point)}, which chases a ladder that fails" for point in chases]
    for own in sorted(findings.candidates, key=lambda own: own.move != chosen)[:_MOVES_SHOWN]:
        facts = f"{own.visits:,} visits, value {own.value:.2f}, prior {own.prior:.1%}"
        if own.move == PASS:
            lines.append(f"pass: {facts}")
        else:
            lines.append(_describe(_rated(mind, board, own.move), f", {facts}" + ", offers a draw" * own.offers_draw))
    return "\n".join(lines)


def _rated(mind: Mind, board: Board, point: int) -> RatedMove:
    tally = mind.tally
    tally.is_itemised, tally.amounts[:] = True, [0] * GENE_COUNT
    score_move(mind, board, point, NEVER)
    tally.is_itemised = False
    noted = zip(STATIC_TABLE.genes, tally.table.weights[:], tally.amounts[:], strict=True)
    terms = [Term(*term) for term in noted if term[2]]
    return RatedMove(point, sorted(terms, key=lambda term: -abs(term.weight * term.amount)))


def _describe(move: RatedMove, facts: str = "") -> str:
    terms = [
        f"  {weight * amount:+6} = {weight:5} x {amount:<2} {gene.name:<27} {gene.meaning}"
        for gene, weight, amount in move.terms
        if weight
    ]
    return "\n".join([f"{format_move(move.point)}: score {move.score}{facts}", *terms])
