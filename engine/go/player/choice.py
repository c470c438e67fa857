"""Choosing the move from a search's result: when to pass, and when to offer a draw."""

from engine.go.rules.board import BLACK, EDGE, EMPTY, FIRST_POINT, PASS, SIDES, Board, opponent
from engine.go.rules.moves import Flood, black_lead
from engine.go.search.searcher import Candidate, SearchRequest, SearchResult
from engine.go.search.tree import DRAW_VALUE

_SURE = 0.8  # Ownership beyond this is settled.
_LIKELY = 0.3
_BEHIND = 0.35  # With a lower value than this, a draw is welcome.


def best_move(request: SearchRequest, result: SearchResult) -> int:
    """Return the most visited move that is neither a hasty pass nor an unwanted offer of a draw."""
    draw_offers = [candidate for candidate in result.candidates if candidate.offers_draw]
    others = [candidate for candidate in result.candidates if not candidate.offers_draw]
    if all(candidate.move == PASS for candidate in others) and _counted_lead(request) > 0:
        return PASS  # The stone in a ko looks dead, but to take it would only offer a draw.
    if others and others[0].move == PASS and not may_pass(request, result):
        del others[0]
    if draw_offers and (not others or _wants_draw(draw_offers[0], others[0])):
        return draw_offers[0].move
    return others[0].move if others else PASS


def dead_stones(board: Board, ownership: list[float]) -> list[int]:
    """Return the stones, of both colours, of the chains whose ground mostly goes to their enemy."""
    chains: dict[int, list[int]] = {}
    for point in range(FIRST_POINT, board.end):
        if board.stone[point] not in (EMPTY, EDGE):
            chains.setdefault(board.chain[point], []).append(point)
    dead = []
    for chain, stones in chains.items():
        held = sum(ownership[stone] for stone in stones) / len(stones)
        if (held if board.stone[chain] == board.to_move else -held) < -_LIKELY:
            dead += stones
    return sorted(dead)


def _wants_draw(draw_offer: Candidate, other: Candidate) -> bool:
    """The ko may be the enemy's last move, so even a capture that the search dislikes may draw at once."""
    return other.value < _BEHIND or (other.value < DRAW_VALUE and draw_offer.visits > other.visits)


def is_finished(board: Board, ownership: list[float]) -> bool:
    """Is every point settled, and does a plain count give the mover all that it owns?"""
    enemy = opponent(board.to_move)
    for point in range(FIRST_POINT, board.end):
        if board.stone[point] == EDGE or ownership[point] < -_SURE:
            continue
        if ownership[point] < _SURE or board.stone[point] == enemy:
            return False
        if board.stone[point] == EMPTY and any(ownership[point + step] < 0 for step in SIDES):
            return False
    return True


def may_pass(request: SearchRequest, result: SearchResult) -> bool:
    """A pass may end the game with every stone counted as alive. So dead ones go first, and a win must stand."""
    board = request.board
    if any(board.stone[stone] != board.to_move for stone in dead_stones(board, result.ownership)):
        return False
    return _counted_lead(request) > 0 or all(
        candidate.value <= DRAW_VALUE for candidate in result.candidates[:2] if candidate.visits
    )


def _counted_lead(request: SearchRequest) -> float:
    """Return the mover's, with every stone counted as alive."""
    return (black_lead(request.board, Flood()) - request.komi) * (1 if request.board.to_move == BLACK else -1)
