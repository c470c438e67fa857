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
from engine.go.playouts.nakade import add_life_or_death, add_vital_point, may_be_in_an_eye
from engine.go.playouts.odds import ODDS_BITS, Policy
from engine.go.playouts.races import add_race_moves, may_be_in_a_race
from engine.go.rules.board import (
    EMPTY,
    NOWHERE,
    PASS,
    RING,
    SIDES,
    Board,
    are_adjacent,
    in_atari,
    is_enclosed,
    last_liberty,
    opponent,
    pseudo_liberties,
)
from engine.go.tactics.ladders import atari_catches, is_doomed
from engine.go.tactics.patterns import pattern_at
from engine.kernels.jit import kernel

_FEW_PSEUDO_LIBERTIES = 7  # A chain with more is taken to have plenty of liberties.
_WORTH_SAVING, _WORTH_A_FIGHT = 2, 3  # Stones in a chain.
_CAUGHT, _CHASED, _FREE = range(3)  # What becomes of a chain that runs from atari.


@kernel
def list_replies(replies: LocalReplies, policy: Policy, board: Board, last: int, own_last: int) -> None:
    """List the tactical replies to the last two moves, either of which may be PASS."""
    replies.urgent.count = replies.urgent.total = replies.optional.count = replies.optional.total = 0
    replies.vital = PASS
    if own_last != PASS:
        _add_follow_ups(replies, policy, board, own_last)
    if last != PASS:
        _add_answers(replies, policy, board, last)
        if policy.follows[VITAL_POINTS] | policy.follows[RACES]:
            _add_fights(replies, policy, board, last)


@kernel
def _add_answers(replies: LocalReplies, policy: Policy, board: Board, last: int) -> None:
    if pseudo_liberties(board, board.chain[last]) <= PLENTY:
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
    previous = NOWHERE
    for step in SIDES:
        if replies.urgent.total:
            return
        point, chain = last + step, board.chain[last + step]
        if policy.follows[VITAL_POINTS]:
            add_life_or_death(replies, board, point)
        is_own = (board.stone[point] == board.to_move) & (chain != previous)
        if policy.follows[RACES] and is_own & may_be_in_a_race(board, chain):
            add_race_moves(replies, board, chain)
            previous = chain


@kernel
def _add_follow_ups(replies: LocalReplies, policy: Policy, board: Board, own_last: int) -> None:
    for step in SIDES:
        chain = board.chain[own_last + step]
        if (board.stone[own_last + step] == opponent(board.to_move)) & in_atari(board, chain):
            _add_capture(replies, policy, board, chain, FOLLOW_UP)


@kernel
def list_neighbours(candidates: CandidateMoves, policy: Policy, board: Board, last: int) -> None:
    """Replace the candidates with the empty points around `last`."""
    count = total = 0
    for step in RING:
        candidates.points[count] = last + step
        count += board.stone[last + step] == EMPTY
    for place in range(count):
        point = candidates.points[place]
        touch = policy.odds[TOUCH + (not are_adjacent(point, last))]
        candidates.odds[place] = touch * policy.odds[NEAR_PATTERN + pattern_at(board, point)] >> ODDS_BITS
        total += candidates.odds[place]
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
    count = count_liberties(replies.pressed, board, chain)
    if count >= PLENTY:
        return
    if count == 1:
        _add_run(replies, policy, board, chain)
        is_urgent = board.chain_size[chain] >= _WORTH_SAVING
    else:
        can_gain = _add_extensions(replies, policy, board, chain)
        is_urgent = board.chain_size[chain] >= _WORTH_A_FIGHT and not can_gain
    stone, previous = chain, NOWHERE
    for _ in range(board.chain_size[chain]):
        for step in SIDES:
            rival = board.chain[stone + step]
            is_short = pseudo_liberties(board, rival) <= count + min(board.chain_size[rival] - 1, 4)
            if (board.stone[stone + step] == opponent(board.to_move)) & is_short & (rival != previous):
                _add_counterattacks(replies, policy, board, chain, rival, is_urgent)
                previous = rival
        stone = board.next_stone[stone]


@kernel
def _add_run(replies: LocalReplies, policy: Policy, board: Board, chain: int) -> None:
    way_out = replies.pressed.points[0]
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
def _add_counterattacks(
    replies: LocalReplies, policy: Policy, board: Board, chain: int, rival: int, has_to_fight: bool
) -> None:
    """Save a pressed chain by attacking a neighbour that has no more liberties."""
    liberties = replies.pressed.count
    if in_atari(board, rival):
        gene = RESCUE + _stones_class(board, chain) if liberties == 1 else RACE + (liberties - 2) * 5
        add_reply(replies, last_liberty(board, rival), policy.odds[gene], has_to_fight & (liberties == 1))
    elif liberties > 1 and count_liberties(replies.rival, board, rival) <= liberties:
        _add_race(replies, policy, board, rival, has_to_fight)


@kernel
def _add_race(replies: LocalReplies, policy: Policy, board: Board, rival: int, has_to_fight: bool) -> None:
    """An even capturing race, which neither chain can leave, goes to whoever fills the outside liberties first."""
    ours, theirs = replies.pressed, replies.rival
    is_even = has_to_fight & (theirs.count == ours.count)
    for place in range(theirs.count):
        is_even &= _gain(theirs, board, rival, place) <= 0
    for place in range(theirs.count):
        point, is_vital = theirs.points[place], _gain(theirs, board, rival, place) > 0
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
