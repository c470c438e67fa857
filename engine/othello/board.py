"""A board as Python code holds it, and as people write it."""

import re
from typing import NamedTuple

from engine.errors import InputError, shown
from engine.kernels.bits import bitboard, popcount, shift_up, squares_of
from engine.othello.rules import BLACK, BLACK_START, PASS, WHITE, WHITE_START, final_lead, flips, legal_moves

COLUMNS = "abcdefgh"
MARKS = {BLACK: "X", WHITE: "O"}
COLOUR_NAMES = {BLACK: "Black", WHITE: "White"}

_SQUARE_NAMES = [f"{column}{row}" for row in range(1, 9) for column in COLUMNS] + ["pass"]
_SQUARES = {name: square for square, name in enumerate(_SQUARE_NAMES)}
_OTHER_SPELLINGS = str.maketrans("xo*.", "XOX-")


class Board(NamedTuple):
    player: int = BLACK_START  # The discs of the side to move.
    opponent: int = WHITE_START
    colour: int = BLACK

    @property
    def empties(self) -> int:
        return 64 - popcount(self.player | self.opponent)

    @property
    def must_pass(self) -> bool:
        return not legal_moves(self.player, self.opponent)

    @property
    def is_over(self) -> bool:
        return self.must_pass and self.after(PASS).must_pass

    @property
    def black_lead(self) -> int:
        """As if the game ended here."""
        return self.colour * final_lead(self.player, self.opponent)

    def legal_squares(self) -> list[int]:
        return squares_of(legal_moves(self.player, self.opponent))

    def is_legal(self, square: int) -> bool:
        if square == PASS:
            return self.must_pass
        return not (self.player | self.opponent) >> square & 1 and flips(self.player, self.opponent, square) != 0

    def after(self, square: int) -> "Board":
        """Return the board after a move or a pass. It is not checked."""
        turned = 0 if square == PASS else flips(self.player, self.opponent, square) | shift_up(1, square)
        return Board(self.opponent & ~turned, self.player | turned, -self.colour)

    def for_next_move(self) -> "Board":
        """Return the board after a forced pass, or else this one."""
        return self.after(PASS) if self.must_pass else self

    def marks(self) -> str:
        """Return X, O or `-` for each square."""
        ours, theirs = MARKS[self.colour], MARKS[-self.colour]
        return "".join(
            ours if self.player >> square & 1 else theirs if self.opponent >> square & 1 else "-"
            for square in range(64)
        )

    def __str__(self) -> str:
        return f"{self.marks()} {MARKS[self.colour]}"


def read_board(text: str) -> Board:
    """Read 64 squares and the side to move. What follows a semicolon is a comment, as in OBF. Raises InputError."""
    marks = "".join(text.partition(";")[0].split()).translate(_OTHER_SPELLINGS)
    cure = "Give 64 of X, O and -, from a1 row by row, then a space, and X or O to move."
    if stray := re.search(r"[^-XO]", marks):
        raise InputError(f"{shown(stray[0])} is not a square of a board. {cure}")
    if len(marks) != 65:
        raise InputError(f"the board and the side to move are {len(marks)} characters, and should be 65. {cure}")
    if marks[64] == "-":
        raise InputError(f"the side to move is missing. {cure}")
    colour = BLACK if marks[64] == "X" else WHITE
    player, opponent = (
        bitboard(square for square in range(64) if marks[square] == MARKS[side]) for side in (colour, -colour)
    )
    return Board(player, opponent, colour)


def square_name(square: int) -> str:
    return _SQUARE_NAMES[square]


def read_square(text: str) -> int | None:
    """Return a square or PASS, or None if the text names neither."""
    return _SQUARES.get(text.lower())


def drawing(board: Board, hints: bool = False) -> str:
    """With `hints`, a star marks each legal move."""
    cells = list(board.marks().replace("-", "."))
    for square in board.legal_squares() if hints else ():
        cells[square] = "*"
    rows = [f"{row + 1} {' '.join(cells[8 * row : 8 * row + 8])}" for row in range(8)]
    return "\n".join([f"  {' '.join(COLUMNS)}", *rows])


def final_score(black_lead: int) -> str:
    """Return a result as GTP and SGF write it."""
    return f"{'B' if black_lead > 0 else 'W'}+{abs(black_lead)}" if black_lead else "0"
