"""A playout's local replies to the last move, as in MoGo: captures, escapes, capturing races, nakade, 3x3 patterns."""

from ctypes import Structure, c_int16, c_int64
from typing import Annotated

from engine.go.genes.playouts import (
    ATARI_LAST,
    CAPTURE_KO,
    CAPTURE_LAST,
    EXTEND,
    FOLLOW_UP,
    NAKADE,
    NEAR_PATTERN,
    RACE,
    RESCUE,
    RUN,
    TOUCH,
)
from engine.go.playouts.liberty_set import (
    PLENTY,
    LibertySet,
    begin_count,
    count_liberties,
    count_sides,
    liberties_after,
)
from engine.go.playouts.odds import ODDS_BITS, Policy
from engine.go.rules.board import (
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
    matching,
    opponent,
    pseudo_liberties,
    sides_holding,
)
from engine.go.tactics.ladders import Ladder, is_doomed
from engine.go.tactics.patterns import pattern_at
from engine.kernels.jit import kernel, struct

_MOST_CANDIDATES = 48
_FEW_PSEUDO_LIBERTIES = 5  # A chain with more is taken to have plenty of liberties.
_LARGEST_EYE = 6


@struct
class CandidateMoves(Structure):
    """Moves with their odds. A move that is added twice has the sum of both."""

    count: int
    total: int
    points: Annotated[list[int], c_int16 * (_MOST_CANDIDATES + 1)]
    odds: Annotated[list[int], c_int64 * (_MOST_CANDIDATES + 1)]
    pressed: LibertySet  # The rest is working space.
    rival: LibertySet
    eye: LibertySet
    ladder: Ladder


@kernel
def add_candidate(candidates: CandidateMoves, point: int, odds: int) -> None:
    """Odds of 0 add nothing, which is quicker than an unpredictable branch."""
    odds *= candidates.count < _MOST_CANDIDATES
    candidates.points[candidates.count], candidates.odds[candidates.count] = point, odds
    candidates.total += odds
    candidates.count += odds > 0


@kernel
def add_local_replies(candidates: CandidateMoves, policy: Policy, board: Board, last: int) -> None:
    """Add the tactical replies. `last` is the stone that the enemy has just played."""
    if pseudo_liberties(board, board.chain[last]) <= PLENTY:
        _add_attacks(candidates, policy, board, board.chain[last])
    previous = NOWHERE
    for step in SIDES:
        chain = board.chain[last + step]
        is_short = pseudo_liberties(board, chain) <= min(board.chain_size[chain] + 1, _FEW_PSEUDO_LIBERTIES)
        if (board.stone[last + step] == board.to_move) & is_short & (chain != previous):
            _add_defences(candidates, policy, board, chain)
            previous = chain
        if _may_be_in_an_eye(board, last + step):
            _add_vital_point(candidates, policy, board, last + step)


@kernel
def add_follow_ups(candidates: CandidateMoves, policy: Policy, board: Board, own_last: int) -> None:
    for step in SIDES:
        chain = board.chain[own_last + step]
        if (board.stone[own_last + step] == opponent(board.to_move)) & in_atari(board, chain):
            _add_capture_moves(candidates, policy, board, chain, FOLLOW_UP)


@kernel
def add_neighbours(candidates: CandidateMoves, policy: Policy, board: Board, last: int) -> None:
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
def _add_attacks(candidates: CandidateMoves, policy: Policy, board: Board, prey: int) -> None:
    if in_atari(board, prey):
        _add_capture_moves(candidates, policy, board, prey, CAPTURE_LAST)
    elif count_liberties(candidates.rival, board, prey) == 2:
        for place in range(2):
            atari, way_out = candidates.rival.points[place], candidates.rival.points[1 - place]
            left = liberties_after(board, prey, way_out) - are_adjacent(atari, way_out)
            add_candidate(
                candidates, atari, policy.odds[ATARI_LAST + _stones_class(board, prey) * 3 + min(max(left, 1), 3) - 1]
            )


@kernel
def _add_capture_moves(candidates: CandidateMoves, policy: Policy, board: Board, prey: int, family: int) -> None:
    point = last_liberty(board, prey)
    is_ko = (board.chain_size[prey] == 1) & is_enclosed(board, point, board.stone[prey])
    left = min(max(liberties_after(board, prey, point), 1), 3)
    add_candidate(
        candidates, point, policy.odds[CAPTURE_KO if is_ko else family + _stones_class(board, prey) * 3 + left - 1]
    )


@kernel
def _add_defences(candidates: CandidateMoves, policy: Policy, board: Board, chain: int) -> None:
    pressed, stones = candidates.pressed, _stones_class(board, chain)
    count = count_liberties(pressed, board, chain)
    if count >= PLENTY:
        return
    left = liberties_after(board, chain, pressed.points[0])
    if count > 1:
        for place in range(count):
            gain = _gain(pressed, board, chain, place)
            gene = EXTEND + stones * 4 + (count - 2) * 2 + (gain > 0)
            add_candidate(candidates, pressed.points[place], policy.odds[gene] * (gain >= 0))
    elif left > 1:
        fate = 2 if left > 2 else 0 if is_doomed(candidates.ladder, board, chain) else 1
        add_candidate(candidates, pressed.points[0], policy.odds[RUN + stones * 3 + fate])
    stone, previous = chain, NOWHERE
    for _ in range(board.chain_size[chain]):
        for step in SIDES:
            rival = board.chain[stone + step]
            is_short = pseudo_liberties(board, rival) <= count + min(board.chain_size[rival] - 1, 2)
            if (board.stone[stone + step] == opponent(board.to_move)) & is_short & (rival != previous):
                _add_race_moves(candidates, policy, board, chain, rival)
                previous = rival
        stone = board.next_stone[stone]


@kernel
def _add_race_moves(candidates: CandidateMoves, policy: Policy, board: Board, chain: int, rival: int) -> None:
    """Save a pressed chain by attacking a neighbour that has no more liberties."""
    liberties = candidates.pressed.count
    if in_atari(board, rival):
        gene = RESCUE + _stones_class(board, chain) if liberties == 1 else RACE + (liberties - 2) * 5
        add_candidate(candidates, last_liberty(board, rival), policy.odds[gene])
    elif liberties > 1 and count_liberties(candidates.rival, board, rival) <= liberties:
        count = candidates.rival.count
        for place in range(count):
            gene = RACE + (liberties - 2) * 5 + (count - 1) * 2 - 1 + (_gain(candidates.rival, board, rival, place) > 0)
            add_candidate(candidates, candidates.rival.points[place], policy.odds[gene])


@kernel
def _gain(liberties: LibertySet, board: Board, chain: int, place: int) -> int:
    """Estimate the liberties that a chain of two or three gains by a stone on one of them."""
    point, shared = liberties.points[place], 0
    for other in range(PLENTY - 1):
        shared += (other < liberties.count) & are_adjacent(point, liberties.points[other])
    return liberties_after(board, chain, point) - shared - 1


@kernel
def _may_be_in_an_eye(board: Board, point: int) -> bool:
    shape = board.shape[point]
    walls = matching(shape, opponent(board.to_move)) | matching(shape, EDGE)
    is_walled = count_places(walls & (SIDE_BITS | CORNER_BITS)) >= 5
    is_open = (board.stone[point] == EMPTY) & (matching(shape, EMPTY) & SIDE_BITS != 0)
    return is_open & is_walled & (matching(shape, board.to_move) & SIDE_BITS == 0)


@kernel
def _add_vital_point(candidates: CandidateMoves, policy: Policy, board: Board, start: int) -> None:
    """If `start` is in a small empty eye of the enemy's, add the nakade: the point that touches most of it."""
    eye = candidates.eye
    begin_count(eye)
    eye.points[0], eye.counted[start], eye.count = start, eye.round, 1
    done, vital, most = 0, start, 0
    while done < eye.count:
        point = eye.points[done]
        if (eye.count > _LARGEST_EYE) | (sides_holding(board, point, board.to_move) > 0):
            return
        if sides_holding(board, point, EMPTY) > most:
            vital, most = point, sides_holding(board, point, EMPTY)
        count_sides(eye, board, point)
        done += 1
    if eye.count >= 3:
        add_candidate(candidates, vital, policy.odds[NAKADE + (eye.count - 3) * 3 + most - 2])


@kernel
def _stones_class(board: Board, chain: int) -> int:
    return min(board.chain_size[chain], 3) - 1
