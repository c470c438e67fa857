"""Choosing the move from a search's findings: when to pass, and when to offer a draw."""

from engine.go.board import BLACK, EDGE, EMPTY, FIRST_POINT, PASS, SIDES, Board, opponent
from engine.go.rules import Flood, black_lead
from engine.go.search.searcher import Candidate, Findings, Question
from engine.go.search.tree import DRAW_VALUE

_SURE = 0.8  # Ownership beyond this is settled.
_LIKELY = 0.3
_TRIFLE = 0.05  # A difference in value.
_BEHIND = 0.35  # With a lower value than this, a draw is welcome.


def best_move(question: Question, findings: Findings) -> int:
    """Return the most visited move that is neither a hasty pass nor an unwanted offer of a draw."""
    offers = [own for own in findings.candidates if own.offers_draw]
    others = [own for own in findings.candidates if not own.offers_draw]
    if all(own.move == PASS for own in others) and _counted_lead(question) > 0:
        return PASS  # The stone in a ko looks dead, but to take it would only offer a draw.
    passing = not others or others[0].move == PASS or _is_finished(question.board, findings.ownership)
    if passing and not _may_pass(question, findings):
        others, passing = [own for own in others if own.move != PASS], False
    if offers and (not others or _wants_draw(offers[0], others[0])):
        return offers[0].move
    return PASS if passing or not others else others[0].move


def harmless_move(findings: Findings) -> int:
    """Return the most visited move that is about as good as the favourite and offers no draw, or else PASS."""
    least = findings.candidates[0].value - _TRIFLE
    moves = (own.move for own in findings.candidates if own.value >= least and not own.offers_draw)
    return next((move for move in moves if move != PASS), PASS)


def loses_ground(findings: Findings, after_pass: Findings) -> bool:
    """Is some of the mover's ground settled only because it has the move?"""
    return any(own > _SURE > -theirs for own, theirs in zip(findings.ownership, after_pass.ownership, strict=True))


def can_only_win_by_count(question: Question, findings: Findings) -> bool:
    """May a pass end, with a win, a game that is lost in play? A bare position may always follow a pass."""
    return question.last == PASS and findings.win_rate < _BEHIND and _counted_lead(question) > 0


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


def _wants_draw(offer: Candidate, other: Candidate) -> bool:
    """The ko may be the enemy's last move, so even a capture that the search dislikes may draw at once."""
    return other.value < _BEHIND or (other.value < DRAW_VALUE and offer.visits > other.visits)


def _is_finished(board: Board, ownership: list[float]) -> bool:
    """Is every point settled, and does a plain count give the mover all of its own?"""
    enemy = opponent(board.to_move)
    for point in range(FIRST_POINT, board.end):
        if board.stone[point] == EDGE or ownership[point] < -_SURE:
            continue
        if ownership[point] < _SURE or board.stone[point] == enemy:
            return False
        if board.stone[point] == EMPTY and any(ownership[point + step] < 0 for step in SIDES):
            return False
    return True


def _may_pass(question: Question, findings: Findings) -> bool:
    """A pass may end the game with every stone counted as alive. So dead ones go first, and a win must stand."""
    board = question.board
    if any(board.stone[stone] != board.to_move for stone in dead_stones(board, findings.ownership)):
        return False
    return _counted_lead(question) > 0 or all(own.value <= DRAW_VALUE for own in findings.candidates[:2] if own.visits)


def _counted_lead(question: Question) -> float:
    """Return the mover's, with every stone counted as alive."""
    return (black_lead(question.board, Flood()) - question.komi) * (1 if question.board.to_move == BLACK else -1)
