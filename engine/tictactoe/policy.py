"""Players as tables: for each board, in the order of `all_boards`, a bit for each square that it may pick."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.game import Player
from engine.tictactoe.exact import Strategy, careful_random
from engine.tictactoe.genes import OPEN_BOARDS
from engine.tictactoe.heuristic import FEATURES, feature_amounts
from engine.tictactoe.rules import all_boards, canonical, forced_squares, free_squares, is_over

Policy = NDArray[np.int64]

FIXED_STRATEGIES: dict[str, Strategy] = {"careful": careful_random, "random": free_squares}

_BOARDS = all_boards()
_OPEN = [number for number, board in enumerate(_BOARDS) if not is_over(board) and not forced_squares(board)]
_OPEN_NUMBERS = np.array(_OPEN)
_OPEN_GENES = np.array([OPEN_BOARDS.index(canonical(_BOARDS[number])[0]) for number in _OPEN])
_OPEN_BITS = 1 << np.array([canonical(_BOARDS[number])[1] for number in _OPEN])


def policy_of(player: Player) -> Policy:
    if player.weights is None:
        return tabulate(FIXED_STRATEGIES[str(player.fixed)])
    return _policy(player.weights.vector.tobytes())


@lru_cache(maxsize=256)  # A player plays many games, and its table takes longer to make than any of them.
def _policy(vector: bytes) -> Policy:
    *_, use_heuristic = values = np.frombuffer(vector).astype(np.int64)
    if use_heuristic:
        kinds, amounts = _kinds_of_move()
        scores = np.append(amounts @ values[len(OPEN_BOARDS) :][: len(FEATURES)], np.iinfo(np.int64).min)
        best: Policy = 1 << scores[kinds].argmax(axis=1)
        return best
    policy = tabulate(_first_forced).copy()
    policy[_OPEN_NUMBERS] = _OPEN_BITS[np.arange(len(_OPEN)), values[_OPEN_GENES]]
    return policy


@cache
def tabulate(strategy: Strategy) -> Policy:
    return np.array([0 if is_over(board) else sum(1 << square for square in strategy(board)) for board in _BOARDS])


def _first_forced(board: str) -> tuple[int, ...]:
    return forced_squares(board)[:1]


@cache
def _kinds_of_move() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Number each board's moves by their features, with -1 for no move, and give the features of each number."""
    kinds, numbers = np.full((len(_BOARDS), 9), -1), dict[tuple[int, ...], int]()
    for row, board in enumerate(_BOARDS):
        for square in () if is_over(board) else free_squares(board):
            kinds[row, square] = numbers.setdefault(tuple(feature_amounts(board, square)), len(numbers))
    return kinds, np.array(list(numbers), dtype=np.int64)
