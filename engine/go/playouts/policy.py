"""The playout policy: it replies to the last move by evolved odds, or else plays elsewhere."""

from engine.go.genes.playouts import FAR_PATTERN, FAR_TACTIC, SACRIFICE
from engine.go.playouts.local_replies import (
    CandidateMoves,
    add_candidate,
    add_follow_ups,
    add_local_replies,
    add_neighbours,
)
from engine.go.playouts.odds import EVEN_ODDS, ODDS_BITS, Policy
from engine.go.rules.board import (
    EMPTY,
    PASS,
    SIDES,
    Board,
    are_adjacent,
    in_atari,
    is_enclosed,
    joins_into_atari,
    leaves_in_atari,
    opponent,
    pseudo_liberties,
    sides_holding,
    swap_empties,
    touches_earlier,
)
from engine.go.rules.moves import is_eye, is_legal, is_one_eye_shape, would_have_liberty
from engine.go.tactics.patterns import pattern_at
from engine.kernels.jit import kernel
from engine.kernels.rng import Rng, random_below

_ODDS_OF_NONE = 8 * EVEN_ODDS
_MOST_DRAWS = 4  # Then the best of them is played, so that no weights can make a playout slow.
_NAKADE_SHAPE, _LIVING_SHAPE = 3, 4


@kernel
def draw_move(
    candidates: CandidateMoves, policy: Policy, board: Board, rng: Rng, last: int, own_last: int, reply: int
) -> int:
    """Return a legal move that fills no own eye, or PASS. `reply` is the last good reply to `last`, or PASS."""
    candidates.count = candidates.total = 0
    if own_last != PASS:
        add_follow_ups(candidates, policy, board, own_last)
    if last != PASS:
        add_local_replies(candidates, policy, board, last)
        add_candidate(candidates, reply, policy.reply_odds * (board.stone[reply] == EMPTY))
    point = _draw_candidate(candidates, policy, board, rng)
    if point == PASS and last != PASS:
        add_neighbours(candidates, policy, board, last)
        point = _draw_candidate(candidates, policy, board, rng)
    if point == PASS:
        point = _draw_elsewhere(policy, board, rng)
    if point == PASS and policy.sacrifice_percent > 0 and random_below(rng, 100) < policy.sacrifice_percent:
        point = _killing_sacrifice(board)
    return point


@kernel
def _draw_candidate(candidates: CandidateMoves, policy: Policy, board: Board, rng: Rng) -> int:
    while candidates.total:
        ticket = random_below(rng, 1 << 20) * (candidates.total + _ODDS_OF_NONE) >> 20  # The RNG has 32 bits.
        if ticket >= candidates.total:
            break
        place = 0
        while ticket >= candidates.odds[place]:
            ticket -= candidates.odds[place]
            place += 1
        if _is_playable(policy, board, rng, candidates.points[place]):
            return candidates.points[place]
        candidates.total -= candidates.odds[place]
        candidates.odds[place] = 0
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
        if is_contested and _threatens(board, point) and _sacrifice_class(board, point) != _LIVING_SHAPE:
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
    return would_have_liberty(board, point, colour) and _comes_up(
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
        is_short_enemy = board.stone[point + step] == opponent(board.to_move) and pseudo_liberties(board, chain) <= 8
        if is_short_enemy and leaves_in_atari(board, chain, point):
            return True
    return False


@kernel
def _sacrifice_class(board: Board, point: int) -> int:
    """One to three stones, or more: a nakade shape if their capture leaves room for only one eye."""
    size, joints = 1, sides_holding(board, point, board.to_move)
    busiest = joints
    for side in range(4):
        stone = board.chain[point + SIDES[side]]
        if board.stone[stone] != board.to_move or touches_earlier(board, point, side):
            continue
        size += board.chain_size[stone]
        if size > 6:
            return _LIVING_SHAPE
        for _ in range(board.chain_size[stone]):
            neighbours = sides_holding(board, stone, board.to_move) + are_adjacent(stone, point)
            joints, busiest = joints + neighbours, max(busiest, neighbours)
            stone = board.next_stone[stone]
    if size <= 3:
        return size - 1
    return _NAKADE_SHAPE if is_one_eye_shape(size, joints, busiest) else _LIVING_SHAPE
