"""The playout policy: it answers the last move by evolved odds, or else plays elsewhere."""

from engine.dice import Dice, roll
from engine.go.board import (
    EMPTY,
    PASS,
    SIDES,
    Board,
    are_adjacent,
    in_atari,
    joins_into_atari,
    leaves_in_atari,
    liberty_contacts,
    opponent,
    sides_holding,
    swap_empties,
    touches_earlier,
)
from engine.go.patterns import pattern_at
from engine.go.rules import can_breathe, is_eye, is_one_eye_shape
from engine.go.search.answers import Offers
from engine.go.search.genes import FAR_PATTERN, SACRIFICE
from engine.go.search.settings import EVEN_ODDS, Policy
from engine.jit import kernel

_ELSEWHERE_ODDS = 32 * EVEN_ODDS
_MOST_DRAWS = 4  # Then the best of them is played, so that no weights can make a playout slow.
_LUMPED, _STRUNG = 3, 4


@kernel
def draw_move(offers: Offers, policy: Policy, board: Board, dice: Dice) -> int:
    """Return a legal move that fills no own eye, or PASS."""
    while offers.count:
        ticket = roll(dice, (offers.total + _ELSEWHERE_ODDS) >> 10) << 10  # The dice have fewer sides than the odds.
        if ticket >= offers.total:
            break
        place = 0
        while ticket >= offers.odds[place]:
            ticket -= offers.odds[place]
            place += 1
        if _is_playable(policy, board, dice, offers.points[place]):
            return offers.points[place]
        offers.total -= offers.odds[place]
        offers.odds[place] = 0
    return _draw_elsewhere(policy, board, dice)


@kernel
def _draw_elsewhere(policy: Policy, board: Board, dice: Dice) -> int:
    best, best_odds, draws = PASS, -1, 0
    for untried in range(board.empty_count, 0, -1):
        slot = roll(dice, untried)
        point = board.empties[slot]
        if not is_eye(board, point, board.to_move):
            odds = policy.odds[FAR_PATTERN + pattern_at(board, point)]
            is_taken = _comes_up(dice, odds)
            if (is_taken | (odds > best_odds)) and _is_playable(policy, board, dice, point):
                best, best_odds = point, odds
                draws += _MOST_DRAWS * is_taken
            draws += best != PASS
            if draws >= _MOST_DRAWS:
                break
        swap_empties(board, slot, untried - 1)
    return best


@kernel
def _comes_up(dice: Dice, odds: int) -> bool:
    return roll(dice, 1 << 16) * (odds + EVEN_ODDS) < odds << 16


@kernel
def _is_playable(policy: Policy, board: Board, dice: Dice, point: int) -> bool:
    if sides_holding(board, point, EMPTY) > 1:
        return True
    colour = board.to_move
    if is_eye(board, point, colour) | (point == board.ko):
        return False
    if not joins_into_atari(board, point, colour) or _captures(board, point):
        return True
    return can_breathe(board, point, colour) and _comes_up(
        dice, policy.odds[SACRIFICE + _sacrifice_class(board, point) * 2 + _threatens(board, point)]
    )


@kernel
def _captures(board: Board, point: int) -> bool:
    captures = False
    for step in SIDES:
        captures |= in_atari(board, board.chain[point + step]) & (board.stone[point + step] == opponent(board.to_move))
    return captures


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
