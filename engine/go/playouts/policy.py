"""The playout policy: it replies to the last move by evolved odds, or else plays elsewhere."""

from engine.go.genes.fights import RACES, VITAL_POINTS
from engine.go.genes.playouts import FAR_PATTERN, FAR_TACTIC, SACRIFICE
from engine.go.playouts.candidates import CandidateMoves, LocalReplies, add_reply
from engine.go.playouts.local_replies import list_neighbours, list_replies
from engine.go.playouts.nakade import class_in_playouts, killing_sacrifice, moved_to_vital_point, threatens
from engine.go.playouts.odds import EVEN_ODDS, ODDS_BITS, Policy
from engine.go.playouts.races import touches_racer, wastes_a_liberty
from engine.go.rules.board import (
    EMPTY,
    PASS,
    Board,
    is_enclosed,
    joins_into_atari,
    opponent,
    sides_holding,
    swap_empties,
    touches_atari,
)
from engine.go.rules.moves import is_eye, would_have_liberty
from engine.go.tactics.patterns import pattern_at
from engine.go.tactics.sacrifices import FUTILE
from engine.kernels.jit import kernel
from engine.kernels.rng import Rng, random_below

_ODDS_OF_NONE = 8 * EVEN_ODDS
_MOST_DRAWS = 4  # Then the best of them is played, so that no weights can make a playout slow.


@kernel
def draw_move(
    replies: LocalReplies, policy: Policy, board: Board, rng: Rng, last: int, own_last: int, good_reply: int
) -> int:
    """Return a legal move that fills no own eye, or PASS. `good_reply` is the last good reply to `last`, or PASS."""
    urgent, optional = replies.urgent, replies.optional
    list_replies(replies, policy, board, last, own_last)
    if last != PASS:
        add_reply(replies, good_reply, policy.reply_odds * (board.stone[good_reply] == EMPTY), False)
    point = _draw_candidate(replies, urgent, policy, board, rng, False) if urgent.total else PASS
    if point == PASS:
        point = _draw_candidate(replies, optional, policy, board, rng, True)
    if point != PASS:
        return point
    if last != PASS:
        list_neighbours(optional, policy, board, last)
        point = _draw_candidate(replies, optional, policy, board, rng, True)
    if point == PASS:
        point = _draw_elsewhere(replies, policy, board, rng)
    if point == PASS:
        point = killing_sacrifice(replies, policy, board)
    return moved_to_vital_point(replies, board, point) if policy.follows[VITAL_POINTS] else point


@kernel
def _draw_candidate(
    replies: LocalReplies, candidates: CandidateMoves, policy: Policy, board: Board, rng: Rng, may_ignore: bool
) -> int:
    while candidates.total:
        total = candidates.total + _ODDS_OF_NONE * may_ignore
        ticket = random_below(rng, 1 << 20) * total >> 20  # The RNG has only 32 bits.
        if ticket >= candidates.total:
            break
        place = 0
        while ticket >= candidates.odds[place]:
            ticket -= candidates.odds[place]
            place += 1
        point = candidates.points[place]
        if point == replies.vital or _is_playable(replies, policy, board, rng, point):
            return point
        candidates.total -= candidates.odds[place]
        candidates.odds[place] = 0
    return PASS


@kernel
def _draw_elsewhere(replies: LocalReplies, policy: Policy, board: Board, rng: Rng) -> int:
    best, best_odds, draws, enemy = PASS, -1, 0, opponent(board.to_move)
    for untried in range(board.empty_count, 0, -1):
        slot = random_below(rng, untried)
        point = board.empties[slot]
        captures = touches_atari(board, point, enemy)
        is_suicide = is_enclosed(board, point, enemy) & (not captures)
        if not (is_suicide | is_eye(board, point, board.to_move)):  # Late in a game, most points are one or the other.
            runs = touches_atari(board, point, board.to_move)
            tactic = policy.odds[FAR_TACTIC + (not captures)] if captures | runs else EVEN_ODDS
            odds = tactic * policy.odds[FAR_PATTERN + pattern_at(board, point)] >> ODDS_BITS
            is_taken = _comes_up(rng, odds)
            if (is_taken | (odds > best_odds)) and _is_playable(replies, policy, board, rng, point):
                best, best_odds = point, odds
                draws += _MOST_DRAWS * is_taken
            draws += best != PASS
            if draws >= _MOST_DRAWS:
                break
        swap_empties(board, slot, untried - 1)
    return best


@kernel
def _comes_up(rng: Rng, odds: int) -> bool:
    return random_below(rng, 1 << 16) * (odds + EVEN_ODDS) < odds << 16


@kernel
def _is_playable(replies: LocalReplies, policy: Policy, board: Board, rng: Rng, point: int) -> bool:
    if policy.follows[RACES] and touches_racer(replies, board, point) and wastes_a_liberty(replies, board, point):
        return False
    if sides_holding(board, point, EMPTY) > 1:
        return True
    colour = board.to_move
    if is_eye(board, point, colour) | (point == board.ko):
        return False
    if not joins_into_atari(board, point, colour) or touches_atari(board, point, opponent(colour)):
        return True
    if not would_have_liberty(board, point, colour):
        return False
    sacrifice = class_in_playouts(replies, policy, board, point)
    if sacrifice == FUTILE and not touches_atari(board, point, colour):
        return False  # It can kill nothing, and it would throw away a seki.
    return _comes_up(rng, policy.odds[SACRIFICE + sacrifice * 2 + threatens(board, point)])
