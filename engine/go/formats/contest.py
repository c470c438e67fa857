"""The contest's text format: a position in, a move out."""

import re

from engine.errors import InputError, shown
from engine.go.rules.board import (
    BLACK,
    EMPTY,
    MAX_SIZE,
    MIN_SIZE,
    PASS,
    STRIDE,
    WHITE,
    Board,
    add_stone,
    empty_board,
    has_liberty,
    point_at,
)

_SIDES_TO_MOVE = {"1": BLACK, "2": WHITE, "b": BLACK, "w": WHITE, "black": BLACK, "white": WHITE}
_LAST_LINE = "the stones that Black and White have captured and the side to move (1 or 2), as in '0 0 1'"

_Line = tuple[int, str]


def read_position(text: str, name: str) -> Board:
    """Return the board that `text` describes, without a ko rule. Errors say that it came from `name`."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f"{name}: no position. Give 19 lines of 19 digits, then {_LAST_LINE}.")
    rows = lines[:-1]
    captures, to_move = _read_last_line(lines[-1], name)
    board = _read_rows(rows or lines, name)
    board.captures[BLACK], board.captures[WHITE] = captures
    board.to_move = to_move
    for row, (number, _) in enumerate(rows, 1):
        for column in range(1, board.size + 1):
            point = point_at(row, column)
            if board.stone[point] != EMPTY and not has_liberty(board, board.chain[point]):
                raise InputError(
                    f"{name}, line {number}: the chain at row {row}, column {column} has no liberty. "
                    "Take captured stones off the board."
                )
    return board


def _read_last_line(line: _Line, name: str) -> tuple[list[int], int]:
    *captures, side = line[1].lower().split()
    counts_are_sound = all(count.isascii() and count.isdigit() and len(count) < 16 for count in captures)
    if len(captures) != 2 or not counts_are_sound or side not in _SIDES_TO_MOVE:
        raise InputError(f"{name}, line {line[0]}: found {shown(line[1])}. The last line must be {_LAST_LINE}.")
    return [int(count) for count in captures], _SIDES_TO_MOVE[side]


def _read_rows(lines: list[_Line], name: str) -> Board:
    rows = [(number, "".join(line.split())) for number, line in lines]
    size = len(rows)
    for number, digits in rows:
        if wrong := digits.strip("012")[:1]:
            raise InputError(f"{name}, line {number}: found {wrong!r}. Use 0 (empty), 1 (black) and 2 (white).")
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise InputError(f"{name}, line {rows[-1][0]}: the board has {size} rows. Give {MIN_SIZE} to {MAX_SIZE}.")
    board = empty_board(size, has_ko_rule=False)
    for row, (number, digits) in enumerate(rows, 1):
        if len(digits) != size:
            raise InputError(
                f"{name}, line {number}: {len(digits)} digits, but the board has {size} rows. Make it square."
            )
        for column, digit in enumerate(digits, 1):
            if digit != "0":
                add_stone(board, point_at(row, column), int(digit))
    return board


def format_position(board: Board) -> str:
    rows = [board.stone[point_at(row, 1) : point_at(row, board.size) + 1] for row in range(1, board.size + 1)]
    last = f"{board.captures[BLACK]} {board.captures[WHITE]} {board.to_move}\n"
    return "".join("".join(map(str, row)) + "\n" for row in rows) + last


def format_move(point: int) -> str:
    return "pass" if point == PASS else "{} {}".format(*divmod(point, STRIDE))


def read_move(text: str, size: int) -> int | None:
    """Return the move in a program's output, or None if it is not one point of the board or a pass."""
    words = text.lower().split()
    if words == ["pass"]:
        return PASS
    if len(words) == 2 and all(re.fullmatch("[0-9]{1,2}", word) and 1 <= int(word) <= size for word in words):
        return point_at(*map(int, words))
    return None
