"""What is true of a player over every game that it could play, in whole numbers and fractions."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from engine.tictactoe.rules import EMPTY_BOARD, canonical, forced_squares, free_squares, is_over, marked, mover, winner

Strategy = Callable[[str], Sequence[int]]  # The squares among which it picks uniformly.


def careful_random(board: str) -> Sequence[int]:
    return forced_squares(board) or free_squares(board)


def odds_of_winning(x: Strategy, o: Strategy, mark: str) -> Fraction:
    @cache
    def odds(board: str) -> Fraction:
        if is_over(board):
            return Fraction(winner(board) == mark)
        squares = (x if mover(board) == "X" else o)(board)
        return sum((odds(marked(board, square)) for square in squares), Fraction()) / len(squares)

    return odds(EMPTY_BOARD)


def reachable_boards(strategy: Strategy, mark: str, opponent: Strategy = free_squares) -> set[str]:
    """Return the boards that can come up, by default against any opponent at all."""
    found, waiting = set(), [EMPTY_BOARD]
    while waiting:
        board = waiting.pop()
        if board not in found and not is_over(board):
            waiting += [marked(board, square) for square in (strategy if mover(board) == mark else opponent)(board)]
        found.add(board)
    return found


def ways_to_lose(strategy: Strategy, mark: str) -> int:
    """Count the final boards on which some opponent has won. With none, the player can't be beaten."""
    return sum(winner(board) not in (None, mark) for board in reachable_boards(strategy, mark))


def boards_met(strategy: Strategy, mark: str) -> int:
    """Count the boards, up to symmetry, that pass the filter and so put a question to the player."""
    own_turns = [board for board in reachable_boards(strategy, mark) if mover(board) == mark and not is_over(board)]
    return len({canonical(board)[0] for board in own_turns if not forced_squares(board)})
