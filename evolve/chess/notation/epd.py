"""Positions as EPD or FEN, one a line, alone or in a table."""

import re

import chess

from engine.errors import shown
from evolve.chess.notation.files import Lines, decoded

_COUNTER = r"\d+(?![-./\d])"
POSITION = re.compile(
    r"(?<![\w/])(?P<position>\w+(?:/\w+){7}\s+[wb]\s+[-A-Za-z]+\s+(?:-|[a-h][1-8]))"
    rf"(?P<counters>(?:\s+{_COUNTER}){{0,2}})(?![\w-])"
)
_LONGEST_PREAMBLE = 4096
_TYPESET = str.maketrans("\u2013\u2014\u2212\u201c\u201d", '---""')
_PGN = re.compile(r'\[\w+\s+"|1\.\s*[a-hN]')
_QUOTED = re.compile(r'\s"[^"]*"')
_COUNTER_OPERATION = re.compile(r"(?:^|;)\s*(hmvc|fmvn)\s+([^;,\"\s]*)")
_HEADING = re.compile(r"(?!.*/\w+/\w+/)(?=.*(?:[,;|\t]|(?<![a-z])(?:fen|epd|position)s?(?![a-z])))", re.IGNORECASE)


def position_lines(lines: Lines) -> Lines:
    """Leave out comments, blank lines and a spreadsheet's empty rows."""
    texts = ((offset, _plain(line).strip(" \r\n\x1a")) for offset, line in lines)
    return ((offset, text) for offset, text in texts if text.strip(',;"\t \xa0') and text.lstrip()[0] != "#")


def _plain(line: str) -> str:
    return line if line.isascii() else decoded(line).translate(_TYPESET)


def heading_of(lines: Lines) -> tuple[str, int]:
    """Return a table's heading, if it has one, and the offset of its first row. Titles may stand above a heading."""
    heading, start = "", None
    for offset, text in position_lines(lines):
        start = offset if start is None else start
        if POSITION.search(text) or _PGN.match(text) or offset > _LONGEST_PREAMBLE:
            return heading, start
        if _HEADING.match(text):
            heading, start = text, None
    return heading, start or 0


def rows(lines: Lines, heading: str) -> Lines:
    """Leave out the heading too, which joining files repeats."""
    return ((offset, text) for offset, text in position_lines(lines) if text != heading)


def find_position(line: str) -> re.Match[str]:
    """Raises ValueError."""
    if _PGN.match(line):
        raise ValueError("this looks like PGN, but the file's name doesn't end in .pgn")
    if not (found := POSITION.search(line)):
        raise ValueError(f"{shown(line)} is not a board, a side to move, castling rights and an en passant square")
    return found


def read_position(line: str) -> chess.Board:
    """Return the position, with the move counters of a FEN or of EPD's operations. Raises ValueError."""
    found = find_position(line)
    counters = {"hmvc": "0", "fmvn": "1"} | dict(zip(("hmvc", "fmvn"), found["counters"].split(), strict=False))
    counters |= dict(_COUNTER_OPERATION.findall(_QUOTED.sub("", line[found.end() :])))
    return board_of(found["position"], *counters.values())


def board_of(position: str, *counters: str) -> chess.Board:
    board = chess.Board(" ".join([*position.split(), *counters]))
    board.chess960 = board.has_chess960_castling_rights()
    return board
