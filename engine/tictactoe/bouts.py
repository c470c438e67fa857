"""Games between two policies, sampled or summed exactly. The first `opening` moves are any free square."""

import math

import numpy as np
from numpy.typing import NDArray

from engine.dice import Dice, roll, seed_dice
from engine.game import DRAW, LOSS, WIN
from engine.genes import Vector
from engine.jit import compiled, kernel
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

# Any number of choices at each move divides this, so the odds are sums of whole numbers.
_CERTAIN = math.prod(math.lcm(*range(1, squares + 1)) for squares in range(1, 10))


def sampled_odds(x: Policy, o: Policy, longest_opening: int, seed: int, games: int) -> Vector:
    """Return X's shares of wins, draws and losses. Each game's opening has a random length."""
    counts = np.zeros(3, np.int64)
    compiled(_play_games)(counts, x, o, longest_opening, Dice(), seed, games)
    return counts / games


def exact_odds(x: Policy, o: Policy, longest_opening: int) -> Vector:
    """Return what `sampled_odds` tends to."""
    counts, reach = np.zeros(3, np.int64), np.zeros(len(x), np.int64)
    for opening in range(longest_opening + 1):
        compiled(_spread_odds)(counts, reach, x, o, opening)
    return counts / counts.sum()


@kernel
def _choices(board: int, x: Policy, o: Policy, opening: int) -> int:
    return int(_FREE[board] if _MARKS[board] < opening else o[board] if _MARKS[board] & 1 else x[board])


def _play_games(
    counts: NDArray[np.int64], x: Policy, o: Policy, longest_opening: int, dice: Dice, seed: int, games: int
) -> None:
    seed_dice(dice, seed)
    for _ in range(games):
        board, opening = 0, roll(dice, longest_opening + 1)
        while _OUTCOME[board] == _UNFINISHED:
            choices = _choices(board, x, o, opening)
            board = _NEXT[board, _NTH_BIT[choices, roll(dice, _BIT_COUNT[choices])]]
        counts[_OUTCOME[board]] += 1


def _spread_odds(counts: NDArray[np.int64], reach: NDArray[np.int64], x: Policy, o: Policy, opening: int) -> None:
    """Hand each board's chance of being reached on to the boards after it. `reach` starts and ends at zero."""
    reach[0] = _CERTAIN
    for board in range(len(reach)):
        chance, reach[board] = reach[board], 0
        if chance and _OUTCOME[board] != _UNFINISHED:
            counts[_OUTCOME[board]] += chance
        elif chance:
            choices = _choices(board, x, o, opening)
            for nth in range(_BIT_COUNT[choices]):
                reach[_NEXT[board, _NTH_BIT[choices, nth]]] += chance // _BIT_COUNT[choices]
