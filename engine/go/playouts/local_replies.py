"""A playout's local replies to the last move, as in MoGo: captures, escapes, capturing races, nakade, 3x3 patterns.

Evolved odds decide among most of them. A reply that settles a ladder, an even race or a nakade is urgent whatever its
odds: a playout that missed it only half of the time would misjudge every such fight.
"""

from engine.go.genes.fights import RACES, VITAL_POINTS
from engine.go.genes.playouts import (
    ATARI_LAST,
    CAPTURE_KO,
    CAPTURE_LAST,
    EXTEND,
    FOLLOW_UP,
    NEAR_PATTERN,
    RACE,
    RESCUE,
    RUN,
    TOUCH,
)
from engine.go.playouts.candidates import CandidateMoves, LocalReplies, add_reply
from engine.go.playouts.liberty_set import PLENTY, LibertySet, count_liberties, holds, liberties_after
from engine.go.playouts.nakade import add_life_or_death, add_vital_point, may_be_in_an_eye, may_be_in_an_eye_at_stake
from engine.go.playouts.odds import ODDS_BITS, Policy
from engine.go.playouts.races import add_race_moves, touches_racer
from engine.go.playouts.stakes import has_stakes
from engine.go.rules.board import (
    CORNER_BITS,
    EMPTY,
    NOWHERE,
    PASS,
    RING_BITS,
    SIDES,
    Board,
    are_adjacent,
    first_step,
    in_atari,
    is_enclosed,
    last_liberty,
    matching,
    opponent,
    pseudo_liberties,
    touches_atari,
)
from engine.go.tactics.ladders import atari_catches, is_doomed
from engine.go.tactics.patterns import pattern_at
from engine.kernels.bits import first_bit, without_first
from engine.kernels.jit import kernel

_FEW_PSEUDO_LIBERTIES = 7  # A chain with more is taken to have plenty of liberties.
_WORTH_SAVING, _WORTH_A_FIGHT = 2, 3  # Stones in a chain.
_CAUGHT, _CHASED, _FREE = range(3)  # What becomes of a chain that runs from atari.


@kernel
def list_replies(replies: LocalReplies, policy: Policy, board: Board, last: int, own_last: int) -> None:
    """List the tactical replies to the last two moves, either of which may be PASS."""
    replies.urgent.count = replies.urgent.total = replies.optional.count = replies.optional.total = 0
    replies.vital = PASS
    if own_last != PASS and touches_atari(board, own_last, opponent(board.to_move)):
        _add_follow_ups(replies, policy, board, own_last)
    if last != PASS:
        _add_answers(replies, policy, board, last)
        if has_stakes(policy):
            _add_fights(replies, policy, board, last)


@kernel
def _add_answers(replies: LocalReplies, policy: Policy, board: Board, last: int) -> None:
    if pseudo_liberties(board, board.chain[last]) <= min(max(board.chain_size[board.chain[last]], 2), PLENTY):
        _add_attacks(replies, policy, board, board.chain[last])
    previous = NOWHERE
    for step in SIDES:
        chain = board.chain[last + step]
        is_short = pseudo_liberties(board, chain) <= min(board.chain_size[chain] + 1, _FEW_PSEUDO_LIBERTIES)
        if (board.stone[last + step] == board.to_move) & is_short & (chain != previous):
            _add_defences(replies, policy, board, chain)
            previous = chain
        if may_be_in_an_eye(board, last + step):
            add_vital_point(replies, policy, board, last + step, board.chain[last])


@kernel
def _add_fights(replies: LocalReplies, policy: Policy, board: Board, last: int) -> None:
    """Add the urgent replies of the rules that are switched on, unless something is more urgent still."""
    if policy.follows[VITAL_POINTS]:
        for step in SIDES:
            if may_be_in_an_eye_at_stake(replies, board, last + step) & (replies.urgent.total == 0):
                add_life_or_death(replies, board, last + step)
    if policy.follows[RACES] and touches_racer(replies, board, last):
        previous = NOWHERE
        for step in SIDES:
            chain = board.chain[last + step]
            is_racer = (replies.stakes.racer[chain] == board.to_move) & (board.stone[last + step] == board.to_move)
            if is_racer & (chain != previous) & (replies.urgent.total == 0):
                add_race_moves(replies, board, chain)
                previous = chain


@kernel
def _add_follow_ups(replies: LocalReplies, policy: Policy, board: Board, own_last: int) -> None:
    for step in SIDES:
        chain = board.chain[own_last + step]
        if board.atari[chain] == opponent(board.to_move):
            _add_capture(replies, policy, board, chain, FOLLOW_UP)


@kernel
def list_neighbours(candidates: CandidateMoves, policy: Policy, board: Board, last: int) -> None:
    """Replace the candidates with the empty points around `last`."""
    count, total, places = 0, 0, matching(board.shape[last], EMPTY) & RING_BITS
    while places:
        point, is_corner = last + first_step(places), CORNER_BITS >> first_bit(places) & 1
        odds = policy.odds[TOUCH + is_corner] * policy.odds[NEAR_PATTERN + pattern_at(board, point)] >> ODDS_BITS
        candidates.points[count], candidates.odds[count] = point, odds
        count, total, places = count + 1, total + odds, without_first(places)
    candidates.count, candidates.total = count, total


@kernel
def _add_attacks(replies: LocalReplies, policy: Policy, board: Board, prey: int) -> None:
    if in_atari(board, prey):
        _add_capture(replies, policy, board, prey, CAPTURE_LAST)
    elif count_liberties(replies.rival, board, prey) == 2:
        for place in range(2):
            atari, way_out = replies.rival.points[place], replies.rival.points[1 - place]
            left = min(max(liberties_after(board, prey, way_out) - are_adjacent(atari, way_out), 1), 3)
            is_ladder = left == 2 and board.chain_size[prey] >= _WORTH_A_FIGHT
            catches = is_ladder and atari_catches(replies.ladder, board, prey, atari, way_out)
            add_reply(replies, atari, policy.odds[ATARI_LAST + _stones_class(board, prey) * 3 + left - 1], catches)


@kernel
def _add_capture(replies: LocalReplies, policy: Policy, board: Board, prey: int, family: int) -> None:
    point = last_liberty(board, prey)
    is_ko = (board.chain_size[prey] == 1) & is_enclosed(board, point, board.stone[prey])
    left = min(max(liberties_after(board, prey, point), 1), 3)
    odds = policy.odds[CAPTURE_KO if is_ko else family + _stones_class(board, prey) * 3 + left - 1]
    add_reply(replies, point, odds, (left > 1) & (board.chain_size[prey] >= _WORTH_A_FIGHT))


@kernel
def _add_defences(replies: LocalReplies, policy: Policy, board: Board, chain: int) -> None:
    if in_atari(board, chain):
        count, is_urgent = 1, board.chain_size[chain] >= _WORTH_SAVING
        _add_run(replies, policy, board, chain)
    else:
        count = count_liberties(replies.pressed, board, chain)
        if count >= PLENTY:
            return
        can_gain = _add_extensions(replies, policy, board, chain)
        is_urgent = (board.chain_size[chain] >= _WORTH_A_FIGHT) & (not can_gain)
    for place in range(_list_rivals(replies, board, chain, count)):
        rival = replies.rivals[place]
        if in_atari(board, rival):
            gene = RESCUE + _stones_class(board, chain) if count == 1 else RACE + (count - 2) * 5
            add_reply(replies, last_liberty(board, rival), policy.odds[gene], is_urgent & (count == 1))
        elif count_liberties(replies.rival, board, rival) <= count:
            _add_race(replies, policy, board, rival, is_urgent)


@kernel
def _list_rivals(replies: LocalReplies, board: Board, chain: int, liberties: int) -> int:
    """List the neighbours of a pressed chain that may have no more liberties than it has. Return how many."""
    stone, previous, count = chain, NOWHERE, 0
    for _ in range(board.chain_size[chain]):
        for step in SIDES:
            rival = board.chain[stone + step]
            is_short = pseudo_liberties(board, rival) <= liberties + min(board.chain_size[rival] - 1, 4)
            is_next = (board.stone[stone + step] == opponent(board.to_move)) & is_short & (rival != previous)
            replies.rivals[count], previous = rival, rival if is_next else previous
            count += is_next & ((liberties > 1) | in_atari(board, rival))
        stone = board.next_stone[stone]
    return count


@kernel
def _add_run(replies: LocalReplies, policy: Policy, board: Board, chain: int) -> None:
    way_out = last_liberty(board, chain)
    left = liberties_after(board, chain, way_out)
    if left > 1:
        fate = _FREE if left > 2 else _CAUGHT if is_doomed(replies.ladder, board, chain) else _CHASED
        is_urgent = (fate != _CAUGHT) & (board.chain_size[chain] >= _WORTH_SAVING)
        add_reply(replies, way_out, policy.odds[RUN + _stones_class(board, chain) * 3 + fate], is_urgent)


@kernel
def _add_extensions(replies: LocalReplies, policy: Policy, board: Board, chain: int) -> bool:
    """Return whether one of them gains a liberty."""
    pressed, can_gain = replies.pressed, False
    for place in range(pressed.count):
        gain = _gain(pressed, board, chain, place)
        gene = EXTEND + _stones_class(board, chain) * 4 + (pressed.count - 2) * 2 + (gain > 0)
        add_reply(replies, pressed.points[place], policy.odds[gene] * (gain >= 0), False)
        can_gain |= gain > 0
    return can_gain


@kernel
def _add_race(replies: LocalReplies, policy: Policy, board: Board, rival: int, has_to_fight: bool) -> None:
    """An even capturing race, which neither chain can leave, goes to whoever fills the outside liberties first."""
    ours, theirs = replies.pressed, replies.rival
    vital = 0  # A bit for each liberty on which the rival would gain.
    for place in range(theirs.count):
        vital |= (_gain(theirs, board, rival, place) > 0) << place
    is_even = has_to_fight & (theirs.count == ours.count) & (vital == 0)
    for place in range(theirs.count):
        point, is_vital = theirs.points[place], vital >> place & 1
        gene = RACE + (ours.count - 2) * 5 + (theirs.count - 1) * 2 - 1 + is_vital
        add_reply(replies, point, policy.odds[gene], is_even & (not holds(ours, point)))


@kernel
def _gain(liberties: LibertySet, board: Board, chain: int, place: int) -> int:
    """Estimate the liberties that a chain of two or three gains by a stone on one of them."""
    point, shared = liberties.points[place], 0
    for other in range(PLENTY - 1):
        shared += (other < liberties.count) & are_adjacent(point, liberties.points[other])
    return liberties_after(board, chain, point) - shared - 1


@kernel
def _stones_class(board: Board, chain: int) -> int:
    return min(board.chain_size[chain], 3) - 1
