"""The answers to the last move that a playout chooses among: captures, escapes, races, vital points and shapes."""

from ctypes import Structure, c_int16, c_int64
from typing import Annotated

from engine.go.board import (
    CORNER_BITS,
    EDGE,
    EMPTY,
    NOWHERE,
    RING,
    SIDE_BITS,
    SIDES,
    Board,
    are_adjacent,
    count_places,
    in_atari,
    is_enclosed,
    last_liberty,
    liberty_contacts,
    matching,
    opponent,
    sides_holding,
)
from engine.go.ladders import Ladder, is_doomed
from engine.go.patterns import pattern_at
from engine.go.search.breath import PLENTY, Breath, begin_count, count_liberties, count_sides, liberties_after
from engine.go.search.genes import (
    CHASE,
    FOLLOW_UP,
    NAKADE,
    NEAR_PATTERN,
    RACE,
    RESCUE,
    RUN,
    STRETCH,
    TAKE,
    TAKE_KO,
    TOUCH,
)
from engine.go.search.settings import ODDS_BITS, Policy
from engine.kernels.jit import kernel, struct

_MOST_OFFERS = 48
_FEW_CONTACTS = 5  # A chain whose stones touch empty points more often is taken to have plenty.
_LARGEST_EYE = 6


@struct
class Offers(Structure):
    """Moves with their odds. A move that is offered twice has the sum of both."""

    count: int
    total: int
    points: Annotated[list[int], c_int16 * (_MOST_OFFERS + 1)]
    odds: Annotated[list[int], c_int64 * (_MOST_OFFERS + 1)]
    pressed: Breath  # The rest is working space.
    rival: Breath
    eye: Breath
    ladder: Ladder


@kernel
def offer(offers: Offers, point: int, odds: int) -> None:
    """Odds of 0 offer nothing, which is quicker than a branch that can't be foreseen."""
    odds *= offers.count < _MOST_OFFERS
    offers.points[offers.count], offers.odds[offers.count] = point, odds
    offers.total += odds
    offers.count += odds > 0


@kernel
def offer_answers(offers: Offers, policy: Policy, board: Board, last: int) -> None:
    """Add the tactical answers. `last` is the stone that the enemy has just played."""
    if liberty_contacts(board, board.chain[last]) <= PLENTY:
        _offer_attacks(offers, policy, board, board.chain[last])
    previous = NOWHERE
    for step in SIDES:
        chain = board.chain[last + step]
        is_short = liberty_contacts(board, chain) <= min(board.chain_size[chain] + 1, _FEW_CONTACTS)
        if (board.stone[last + step] == board.to_move) & is_short & (chain != previous):
            _offer_defences(offers, policy, board, chain)
            previous = chain
        if _may_be_in_an_eye(board, last + step):
            _offer_vital_point(offers, policy, board, last + step)


@kernel
def offer_follow_ups(offers: Offers, policy: Policy, board: Board, own_last: int) -> None:
    for step in SIDES:
        chain = board.chain[own_last + step]
        if (board.stone[own_last + step] == opponent(board.to_move)) & in_atari(board, chain):
            _offer_capture(offers, policy, board, chain, FOLLOW_UP)


@kernel
def offer_ring(offers: Offers, policy: Policy, board: Board, last: int) -> None:
    """Replace the offers with the empty points around `last`."""
    count = total = 0
    for step in RING:
        offers.points[count] = last + step
        count += board.stone[last + step] == EMPTY
    for place in range(count):
        point = offers.points[place]
        touch = policy.odds[TOUCH + (not are_adjacent(point, last))]
        offers.odds[place] = touch * policy.odds[NEAR_PATTERN + pattern_at(board, point)] >> ODDS_BITS
        total += offers.odds[place]
    offers.count, offers.total = count, total


@kernel
def _offer_attacks(offers: Offers, policy: Policy, board: Board, prey: int) -> None:
    if in_atari(board, prey):
        _offer_capture(offers, policy, board, prey, TAKE)
    elif count_liberties(offers.rival, board, prey) == 2:
        for place in range(2):
            atari, way_out = offers.rival.points[place], offers.rival.points[1 - place]
            left = liberties_after(board, prey, way_out) - are_adjacent(atari, way_out)
            offer(offers, atari, policy.odds[CHASE + _stones_class(board, prey) * 3 + min(max(left, 1), 3) - 1])


@kernel
def _offer_capture(offers: Offers, policy: Policy, board: Board, prey: int, family: int) -> None:
    point = last_liberty(board, prey)
    is_ko = (board.chain_size[prey] == 1) & is_enclosed(board, point, board.stone[prey])
    left = min(max(liberties_after(board, prey, point), 1), 3)
    offer(offers, point, policy.odds[TAKE_KO if is_ko else family + _stones_class(board, prey) * 3 + left - 1])


@kernel
def _offer_defences(offers: Offers, policy: Policy, board: Board, chain: int) -> None:
    pressed, stones = offers.pressed, _stones_class(board, chain)
    count = count_liberties(pressed, board, chain)
    if count >= PLENTY:
        return
    left = liberties_after(board, chain, pressed.points[0])
    if count > 1:
        for place in range(count):
            gain = _gain(pressed, board, chain, place)
            gene = STRETCH + stones * 4 + (count - 2) * 2 + (gain > 0)
            offer(offers, pressed.points[place], policy.odds[gene] * (gain >= 0))
    elif left > 1:
        fate = 2 if left > 2 else 0 if is_doomed(offers.ladder, board, chain) else 1
        offer(offers, pressed.points[0], policy.odds[RUN + stones * 3 + fate])
    stone, previous = chain, NOWHERE
    for _ in range(board.chain_size[chain]):
        for step in SIDES:
            rival = board.chain[stone + step]
            is_short = liberty_contacts(board, rival) <= count + min(board.chain_size[rival] - 1, 2)
            if (board.stone[stone + step] == opponent(board.to_move)) & is_short & (rival != previous):
                _offer_race(offers, policy, board, chain, rival)
                previous = rival
        stone = board.next_stone[stone]


@kernel
def _offer_race(offers: Offers, policy: Policy, board: Board, chain: int, rival: int) -> None:
    """Save a pressed chain by attacking a neighbour that has no more liberties."""
    own = offers.pressed.count
    if in_atari(board, rival):
        gene = RESCUE + _stones_class(board, chain) if own == 1 else RACE + (own - 2) * 5
        offer(offers, last_liberty(board, rival), policy.odds[gene])
    elif own > 1 and count_liberties(offers.rival, board, rival) <= own:
        count = offers.rival.count
        for place in range(count):
            gene = RACE + (own - 2) * 5 + (count - 1) * 2 - 1 + (_gain(offers.rival, board, rival, place) > 0)
            offer(offers, offers.rival.points[place], policy.odds[gene])


@kernel
def _gain(breath: Breath, board: Board, chain: int, place: int) -> int:
    """Estimate the liberties that a chain of two or three gains by a stone on one of them."""
    point, shared = breath.points[place], 0
    for other in range(PLENTY - 1):
        shared += (other < breath.count) & are_adjacent(point, breath.points[other])
    return liberties_after(board, chain, point) - shared - 1


@kernel
def _may_be_in_an_eye(board: Board, point: int) -> bool:
    shape = board.shape[point]
    walls = matching(shape, opponent(board.to_move)) | matching(shape, EDGE)
    is_walled = count_places(walls & (SIDE_BITS | CORNER_BITS)) >= 5
    is_open = (board.stone[point] == EMPTY) & (matching(shape, EMPTY) & SIDE_BITS != 0)
    return is_open & is_walled & (matching(shape, board.to_move) & SIDE_BITS == 0)


@kernel
def _offer_vital_point(offers: Offers, policy: Policy, board: Board, start: int) -> None:
    """If `start` is in a small empty eye of the enemy's, offer the point that touches most of it."""
    eye = offers.eye
    begin_count(eye)
    eye.points[0], eye.counted[start], eye.count = start, eye.round, 1
    done, heart, most = 0, start, 0
    while done < eye.count:
        point = eye.points[done]
        if (eye.count > _LARGEST_EYE) | (sides_holding(board, point, board.to_move) > 0):
            return
        if sides_holding(board, point, EMPTY) > most:
            heart, most = point, sides_holding(board, point, EMPTY)
        count_sides(eye, board, point)
        done += 1
    if eye.count >= 3:
        offer(offers, heart, policy.odds[NAKADE + (eye.count - 3) * 3 + most - 2])


@kernel
def _stones_class(board: Board, chain: int) -> int:
    return min(board.chain_size[chain], 3) - 1
