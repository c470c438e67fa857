"""Positions as EPD or FEN, one a line, and the results with which a line may be labelled."""

import re

import chess

from engine.errors import shown
from evolve.chess.notation.files import Lines, decoded

_COUNTER = r"\d+(?![-./\d])"
_POSITION = re.compile(
    rf"""["']?(?P<position>\S+\s+[wb]\s+[-A-Za-z]+\s+(?:-|[a-h][1-8]))"""
    rf"""(?:\s+(?P<hmvc>{_COUNTER})(?:\s+(?P<fmvn>{_COUNTER}))?)?(?![\w-])["']?(?P<rest>.*)"""
)
_QUOTED = re.compile(r'"[^"]*"')
_COUNTER_OPERATION = re.compile(r"(?:^|;)\s*(hmvc|fmvn)\s+([^;\s]*)")

_RESULTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5, "1/2": 0.5}
_LABEL = r"(1-0|0-1|1/2-1/2|1/2|[01](?:\.\d+)?)"
_WHITES_LABELS = [
    re.compile(pattern)
    for pattern in (
        rf'\bc9\s+"*{_LABEL}"*\s*(?:;|$)',
        rf"\[\s*{_LABEL}\s*\]",
        rf"^\s*\|\s*[-+]?\d+\s*\|\s*{_LABEL}$",
        r'^[\s;,|]*"*(1-0|0-1|1/2-1/2|[01]\.\d+)"*[\s;]*$',
    )
]
_MOVERS_LABEL = re.compile(r' *([,;\t]) *(?:"[^"]*"|(?:(?!\1).)*)\1 *"?(?P<result>[012])"?[\s,;]*')  # After a score.


def position_lines(lines: Lines) -> Lines:
    """Leave out comments, blank lines and a spreadsheet's empty rows."""
    texts = ((offset, decoded(line).strip()) for offset, line in lines)
    return ((offset, text) for offset, text in texts if text.lstrip(",;") and text[0] != "#")


def read_position(line: str) -> tuple[chess.Board, str]:
    """Return the position, with the move counters of a FEN or of EPD's operations, and the rest of the line.

    Raises ValueError.
    """
    found = _POSITION.fullmatch(line)
    if not found:
        if line.startswith(("[", "1.")):
            raise ValueError("this looks like PGN, but the file's name doesn't end in .pgn")
        raise ValueError(f"{shown(line)} is not a board, a side to move, castling rights and an en passant square")
    counters = {"hmvc": found["hmvc"] or "0", "fmvn": found["fmvn"] or "1"}
    counters |= dict(_COUNTER_OPERATION.findall(_QUOTED.sub("", found["rest"])))
    board = chess.Board(" ".join([*found["position"].split(), counters["hmvc"], counters["fmvn"]]))
    board.chess960 = board.has_chess960_castling_rights()
    return board, found["rest"]


def read_labelled(line: str) -> tuple[chess.Board, float]:
    """Return a position and White's points, from 0 to 1, in the game that it came from. Raises ValueError."""
    board, rest = read_position(line)
    for pattern in _WHITES_LABELS:
        if (found := pattern.search(rest)) and (points := float(_RESULTS.get(found[1], found[1]))) <= 1:
            return board, points
    if found := _MOVERS_LABEL.fullmatch(rest):  # As c-chess-cli writes it.
        points = int(found["result"]) / 2
        return board, points if board.turn == chess.WHITE else 1 - points
    forms = 'c9 "1-0"; or [0.5] for White, or else a score and a plain 0, 1 or 2 for the side to move'
    raise ValueError(f"the position has no result in {shown(rest.strip())}. Give {forms}")
