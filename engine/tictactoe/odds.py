"""Games between two policies, sampled or summed exactly."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.game import DRAW, LOSS, WIN
from engine.genes import Vector
from engine.kernels.jit import compiled, kernel
from engine.kernels.rng import Rng, random_below, seed_rng
from engine.tictactoe.policy import Policy, tabulate
from engine.tictactoe.rules import all_boards, free_squares, is_over, marked, winner

_UNFINISHED = -1
_NUMBERS = {board: number for number, board in enumerate(all_boards())}
_NEXT = np.array([[_NUMBERS.get(marked(board, square), 0) for square in range(9)] for board in _NUMBERS], np.int16)
_MARKS = np.array([9 - board.count(".") for board in _NUMBERS], np.int8)
_OUTCOME = np.array(
    [{"X": WIN, "O": LOSS, None: DRAW}[winner(board)] if is_over(board) else _UNFINISHED for board in _NUMBERS], np.int8
)
_FREE = tabulate(free_squares)
_BIT_COUNT = np.array([bits.bit_count() for bits in range(512)], np.int8)
_NTH_BIT = np.array([sorted(range(9), key=lambda square: not bits >> square & 1) for bits in range(512)], np.int8)

_SLIP_SIDES = 1 << 30


class Chance(NamedTuple):
    """The moves that go to any free square, whatever the players want."""

    longest_opening: int  # A game begins with up to so many, each length as likely as the others.
    slips: float  # The odds of one at each later move.


def sampled_odds(x: Policy, o: Policy, chance: Chance, seed: int, games: int) -> Vector:
    """Return X's shares of wins, draws and losses."""
    counts, rng = np.zeros(3), Rng()
    seed_rng(rng, seed)
    compiled(_play_games)(counts, x, o, chance.longest_opening, round(chance.slips * _SLIP_SIDES), rng, games)
    return counts / games


def exact_odds(x: Policy, o: Policy, chance: Chance) -> Vector:
    """Return what `sampled_odds` tends to, rounded so that equal odds come out equal."""
    odds = np.zeros(3)
    compiled(_spread_odds)(odds, _after_opening(chance.longest_opening).copy(), x, o, chance.slips)
    return np.round(odds, 14)


@cache
def _after_opening(longest: int) -> Vector:
    """Return each board's odds of being the one on which the opening ends."""
    reach, ends = np.zeros(len(_OUTCOME)), np.zeros(len(_OUTCOME))
    reach[0] = 1
    for board in np.flatnonzero(longest >= _MARKS).tolist():
        lengths = 1 if _OUTCOME[board] == _UNFINISHED else longest + 1 - _MARKS[board]
        ends[board] = reach[board] * lengths / (longest + 1)
        _share_out(reach, board, _FREE[board], reach[board])
    return ends


def _play_games(counts: Vector, x: Policy, o: Policy, longest_opening: int, slips: int, rng: Rng, games: int) -> None:
    for _ in range(games):
        board, opening = 0, random_below(rng, longest_opening + 1)
        while _OUTCOME[board] == _UNFINISHED:
            is_chance = _MARKS[board] < opening or (slips > 0 and random_below(rng, _SLIP_SIDES) < slips)
            choices = _FREE[board] if is_chance else o[board] if _MARKS[board] & 1 else x[board]
            board = _NEXT[board, _NTH_BIT[choices, random_below(rng, _BIT_COUNT[choices])]]
        counts[_OUTCOME[board]] += 1


def _spread_odds(odds: Vector, reach: Vector, x: Policy, o: Policy, slips: float) -> None:
    """Hand each board's odds of being reached on to the boards after it."""
    for board in range(len(reach)):
        if _OUTCOME[board] != _UNFINISHED:
            odds[_OUTCOME[board]] += reach[board]
        elif reach[board]:
            _share_out(reach, board, _FREE[board], reach[board] * slips)
            _share_out(reach, board, o[board] if _MARKS[board] & 1 else x[board], reach[board] * (1 - slips))


@kernel
def _share_out(reach: Vector, board: int, choices: int, odds: float) -> None:
    for nth in range(_BIT_COUNT[choices] if odds else 0):
        reach[_NEXT[board, _NTH_BIT[choices, nth]]] += odds / _BIT_COUNT[choices]
