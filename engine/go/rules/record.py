"""A game as people and clients play it: either colour may move, stones may be set up, and moves taken back."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from engine.errors import InputError
from engine.go.rules.board import (
    BLACK,
    EMPTY,
    NOWHERE,
    PASS,
    WHITE,
    Board,
    add_stone,
    board_points,
    empty_board,
    has_liberty,
)
from engine.go.rules.handicap import compensation
from engine.go.rules.moves import is_legal, play
from engine.go.rules.vertex import format_vertex
from engine.kernels.jit import compiled

_MAX_MOVES = 10_000


class Step(NamedTuple):
    board: Board  # After the move. It is never changed.
    colour: int = EMPTY
    move: int = PASS


class GameRecord:
    """Under standard rules. A method that raises InputError changes nothing."""

    def __init__(self, size: int, komi: float, rules: str | None = None) -> None:
        self.size, self.komi, self.rules = size, komi, rules  # The rules only say what a handicap is worth.
        self._steps = [Step(empty_board(size))]

    @property
    def board(self) -> Board:
        return self._steps[-1].board

    @property
    def steps(self) -> Sequence[Step]:
        """The position that was set up, and then each move."""
        return self._steps

    @property
    def full_komi(self) -> float:
        """The komi, and White's points for a handicap. Its stones are set up, or else played in a row."""
        opening = list(takewhile(lambda step: step.colour != WHITE, self._steps))
        stones = opening[0 if BLACK in opening[0].board.stone else -1].board.stone[:]
        return self.komi + compensation(self.rules, 0 if WHITE in stones else stones.count(BLACK))

    @property
    def is_empty(self) -> bool:
        return self.board.empty_count == self.size**2

    @property
    def move_count(self) -> int:
        return len(self._steps) - 1

    def seen(self) -> set[bytes]:
        return {bytes(step.board.stone) for step in self._steps}

    def has_just_passed(self, colour: int) -> bool:
        return self._steps[-1][1:] == (colour, PASS)

    def last_moves(self, colour: int) -> tuple[int, int]:
        """Return the enemy's move that `colour` answers, and its own before that. PASS stands for none."""
        last, *before = self._steps[:-3:-1]
        is_reply = last.colour != colour
        own_last = before[0].move if is_reply and before and before[0].colour == colour else PASS
        return last.move if is_reply else PASS, own_last

    def play(self, colour: int, point: int, superko: bool = False) -> None:
        """Only a simple ko is illegal, unless `superko` bars every repeated position."""
        board, name = self.with_turn(colour), format_vertex(point, self.size)
        if point != PASS and not is_legal(board, point):
            why = "is taken" if board.stone[point] != EMPTY else "retakes a ko" if point == board.ko else "is a suicide"
            raise InputError(f"{name} {why}.")
        compiled(play)(board, point)
        if superko and point != PASS and bytes(board.stone) in self.seen():
            raise InputError(f"{name} repeats an earlier position.")
        if self.move_count == _MAX_MOVES:
            raise InputError(f"a game has at most {_MAX_MOVES:,} moves.")
        self._steps.append(Step(board, colour, point))

    def undo(self) -> None:
        if not self.move_count:
            raise InputError("there is no move to take back.")
        self._steps.pop()

    def give_turn(self, colour: int) -> None:
        self._steps[-1] = self._steps[-1]._replace(board=self.with_turn(colour))

    def set_up(self, changes: Mapping[int, int], to_move: int) -> None:
        """Put stones on the board, or take them off with EMPTY. The game begins anew from there."""
        board, points = empty_board(self.size), board_points(self.size)
        for point in points:
            if (colour := changes.get(point, self.board.stone[point])) in (BLACK, WHITE):
                add_stone(board, point, colour)
        for point in points:
            if board.stone[point] != EMPTY and not has_liberty(board, board.chain[point]):
                raise InputError(f"the chain at {format_vertex(point, self.size)} has no liberty.")
        board.to_move = to_move
        self._steps = [Step(board)]

    def with_turn(self, colour: int) -> Board:
        """Return a copy of the board with `colour` to move."""
        board = Board.from_buffer_copy(self.board)
        if board.to_move != colour:
            board.to_move, board.ko = colour, NOWHERE
        return board
