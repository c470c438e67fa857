"""The playout policy: it answers the last move by evolved odds, or else plays elsewhere."""

from engine.go.board import (
    EMPTY,
    PASS,
    SIDES,
    Board,
    are_adjacent,
    in_atari,
    is_enclosed,
    joins_into_atari,
    leaves_in_atari,
    liberty_contacts,
    opponent,
    sides_holding,
    swap_empties,
    touches_earlier,
)
from engine.go.patterns import pattern_at
from engine.go.rules import can_breathe, is_eye, is_legal, is_one_eye_shape
from engine.go.search.answers import Offers, offer, offer_answers, offer_follow_ups, offer_ring
from engine.go.search.genes import FAR_PATTERN, FAR_TACTIC, SACRIFICE
from engine.go.search.settings import EVEN_ODDS, ODDS_BITS, Policy
from engine.kernels.jit import kernel
from engine.kernels.rng import Rng, random_below

_ODDS_OF_NONE = 8 * EVEN_ODDS
_MOST_DRAWS = 4  # Then the best of them is played, so that no weights can make a playout slow.
_LUMPED, _STRUNG = 3, 4


@kernel
def draw_move(offers: Offers, policy: Policy, board: Board, rng: Rng, last: int, own_last: int, reply: int) -> int:
    """Return a legal move that fills no own eye, or PASS. `reply` is what last won against `last`, or PASS."""
    offers.count = offers.total = 0
    if own_last != PASS:
        offer_follow_ups(offers, policy, board, own_last)
    if last != PASS:
        offer_answers(offers, policy, board, last)
        offer(offers, reply, policy.reply_odds * (board.stone[reply] == EMPTY))
    point = _draw_offer(offers, policy, board, rng)
    if point == PASS and last != PASS:
        offer_ring(offers, policy, board, last)
        point = _draw_offer(offers, policy, board, rng)
    if point == PASS:
        point = _draw_elsewhere(policy, board, rng)
    if point == PASS and policy.sacrifice_percent > 0 and random_below(rng, 100) < policy.sacrifice_percent:
        point = _killing_sacrifice(board)
    return point


@kernel
def _draw_offer(offers: Offers, policy: Policy, board: Board, rng: Rng) -> int:
    while offers.total:
        ticket = random_below(rng, 1 << 20) * (offers.total + _ODDS_OF_NONE) >> 20  # The dice have too few sides.
        if ticket >= offers.total:
            break
        place = 0
        while ticket >= offers.odds[place]:
            ticket -= offers.odds[place]
            place += 1
        if _is_playable(policy, board, rng, offers.points[place]):
            return offers.points[place]
        offers.total -= offers.odds[place]
        offers.odds[place] = 0
    return PASS


@kernel
def _draw_elsewhere(policy: Policy, board: Board, rng: Rng) -> int:
    best, best_odds, draws, enemy = PASS, -1, 0, opponent(board.to_move)
    for untried in range(board.empty_count, 0, -1):
        slot = random_below(rng, untried)
        point = board.empties[slot]
        captures = _touches_atari(board, point, enemy)
        is_suicide = is_enclosed(board, point, enemy) & (not captures)
        if not (is_suicide | is_eye(board, point, board.to_move)):  # Late in a game, most points are one or the other.
            runs = _touches_atari(board, point, board.to_move)
            tactic = policy.odds[FAR_TACTIC + (not captures)] if captures | runs else EVEN_ODDS
            odds = tactic * policy.odds[FAR_PATTERN + pattern_at(board, point)] >> ODDS_BITS
            is_taken = _comes_up(rng, odds)
            if (is_taken | (odds > best_odds)) and _is_playable(policy, board, rng, point):
                best, best_odds = point, odds
                draws += _MOST_DRAWS * is_taken
            draws += best != PASS
            if draws >= _MOST_DRAWS:
                break
        swap_empties(board, slot, untried - 1)
    return best


@kernel
def _killing_sacrifice(board: Board) -> int:
    """With only self-ataris left, return one that gives atari and leaves room for a single eye, or else PASS."""
    for slot in range(board.empty_count):
        point = board.empties[slot]
        is_contested = sides_holding(board, point, opponent(board.to_move)) > 0 and is_legal(board, point)
        if is_contested and _threatens(board, point) and _sacrifice_class(board, point) != _STRUNG:
            return point
    return PASS


@kernel
def _comes_up(rng: Rng, odds: int) -> bool:
    return random_below(rng, 1 << 16) * (odds + EVEN_ODDS) < odds << 16


@kernel
def _is_playable(policy: Policy, board: Board, rng: Rng, point: int) -> bool:
    if sides_holding(board, point, EMPTY) > 1:
        return True
    colour = board.to_move
    if is_eye(board, point, colour) | (point == board.ko):
        return False
    if not joins_into_atari(board, point, colour) or _touches_atari(board, point, opponent(colour)):
        return True
    return can_breathe(board, point, colour) and _comes_up(
        rng, policy.odds[SACRIFICE + _sacrifice_class(board, point) * 2 + _threatens(board, point)]
    )


@kernel
def _touches_atari(board: Board, point: int, colour: int) -> bool:
    found = False
    for step in SIDES:
        found |= in_atari(board, board.chain[point + step]) & (board.stone[point + step] == colour)
    return found


@kernel
def _threatens(board: Board, point: int) -> bool:
    """Would a stone here put an enemy chain in atari?"""
    for step in SIDES:
        chain = board.chain[point + step]
        is_short_enemy = board.stone[point + step] == opponent(board.to_move) and liberty_contacts(board, chain) <= 8
        if is_short_enemy and leaves_in_atari(board, chain, point):
            return True
    return False


@kernel
def _sacrifice_class(board: Board, point: int) -> int:
    """One to three stones, or more: lumped if their capture leaves room for one eye only, and else strung out."""
    size, joints = 1, sides_holding(board, point, board.to_move)
    busiest = joints
    for side in range(4):
        stone = board.chain[point + SIDES[side]]
        if board.stone[stone] != board.to_move or touches_earlier(board, point, side):
            continue
        size += board.chain_size[stone]
        if size > 6:
            return _STRUNG
        for _ in range(board.chain_size[stone]):
            neighbours = sides_holding(board, stone, board.to_move) + are_adjacent(stone, point)
            joints, busiest = joints + neighbours, max(busiest, neighbours)
            stone = board.next_stone[stone]
    if size <= 3:
        return size - 1
    return _LUMPED if is_one_eye_shape(size, joints, busiest) else _STRUNG
