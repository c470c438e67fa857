"""Points as Go players and GTP name them: a column letter, with no I, and a row counted from the bottom."""

import re

from engine.go.rules.board import PASS, STRIDE, Board, point_at

COLUMNS = "ABCDEFGHJKLMNOPQRST"


def format_vertex(point: int, size: int) -> str:
    row, column = divmod(point, STRIDE)
    return "pass" if point == PASS else f"{COLUMNS[column - 1]}{size + 1 - row}"


def read_vertex(text: str, size: int) -> int | None:
    """Return the point or PASS that `text` names, or None."""
    word = "".join(text.upper().split())
    if word == "PASS":
        return PASS
    found = re.fullmatch(f"([{COLUMNS[:size]}])([0-9]{{1,2}})", word)
    if not found or not 1 <= int(found[2]) <= size:
        return None
    return point_at(size + 1 - int(found[2]), COLUMNS.index(found[1]) + 1)


def drawing(board: Board) -> str:
    lines = range(1, board.size + 1)
    rows = [
        f"{board.size + 1 - row:2} " + " ".join(".XO"[board.stone[point_at(row, column)]] for column in lines)
        for row in lines
    ]
    return "\n".join(["   " + " ".join(COLUMNS[: board.size]), *rows])
