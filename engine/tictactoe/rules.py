"""The rules, the win-or-block filter and the symmetries. A board is nine of X, O and ".", in reading order."""

from functools import cache

from engine.errors import InputError, shown

EMPTY_BOARD = "." * 9
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

# A turned board's square n holds what the original's square `symmetry[n]` does.
_QUARTER_TURN, _MIRROR = (6, 3, 0, 7, 4, 1, 8, 5, 2), (2, 1, 0, 5, 4, 3, 8, 7, 6)
SYMMETRIES = [tuple(range(9)), _MIRROR]
while len(SYMMETRIES) < 8:
    SYMMETRIES.append(tuple(SYMMETRIES[-2][square] for square in _QUARTER_TURN))


def mover(board: str) -> str:
    return "X" if board.count("X") == board.count("O") else "O"


def other(mark: str) -> str:
    return "O" if mark == "X" else "X"


def free_squares(board: str) -> list[int]:
    return [square for square, mark in enumerate(board) if mark == "."]


def marked(board: str, square: int, mark: str | None = None) -> str:
    """Return the board after a move, by default the mover's."""
    return board[:square] + (mark or mover(board)) + board[square + 1 :]


@cache
def winner(board: str) -> str | None:
    return next((board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != "."), None)


def is_over(board: str) -> bool:
    return winner(board) is not None or "." not in board


@cache
def winning_squares(board: str, mark: str) -> tuple[int, ...]:
    """Return the free squares that would give `mark` a line."""
    ready = [line for line in LINES if [board[square] for square in line].count(mark) == 2]
    return tuple(sorted({square for line in ready for square in line if board[square] == "."}))


def forced_squares(board: str) -> tuple[int, ...]:
    """The filter: the moves that win, or else those that block a win. If there are none, the player chooses."""
    return winning_squares(board, mover(board)) or winning_squares(board, other(mover(board)))


@cache
def canonical(board: str) -> tuple[str, tuple[int, ...]]:
    """Return the one board that stands for all of this one's turns and mirrors, and the symmetry that gives it."""
    return max(("".join(board[square] for square in symmetry), symmetry) for symmetry in SYMMETRIES)


@cache
def all_boards() -> list[str]:
    """Return every board that a game can reach, with fewer marks first."""
    boards, latest = [], [EMPTY_BOARD]
    while latest:
        boards += latest
        unfinished = [board for board in latest if not is_over(board)]
        latest = sorted({marked(board, square) for board in unfinished for square in free_squares(board)})
    return boards


def read_board(text: str) -> str:
    """Return a board on which there is a move to make. Rows may be parted by spaces, slashes or bars."""
    board = "".join(text.upper().split()).translate(str.maketrans("-_0", "..O", "/|,"))
    if len(board) != 9 or board.strip("XO."):
        raise InputError(f"found {shown(text.strip())}. A board is nine of X, O and '.', as in X...O....")
    if board.count("X") - board.count("O") not in (0, 1):
        raise InputError(f"{board} can't come up. X moves first, so give it as many marks as O, or one more.")
    if is_over(board):
        raise InputError(f"{board} is a finished game. Give a board with a move to make.")
    return board
