"""Game records: transcripts such as f5d6c3..., a game to a line or in PGN, GGF, and the WTHOR database's files."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.files import MIB, read_bytes, read_text
from engine.kernels.bits import shift_down
from engine.kernels.jit import compiled, kernel
from engine.othello.board import final_score, read_square, square_name
from engine.othello.evaluation.evaluate import Position, set_position
from engine.othello.rules import BLACK, BLACK_START, PASS, WHITE_START
from engine.othello.selfplay import advance

SUFFIXES = (".txt", ".csv", ".tsv", ".gam", ".pgn", ".ggf", ".wtb")
_MAX_BYTES = 128 * MIB

_SQUARE = re.compile("[a-h][1-8]")
# Between two squares may come spaces, commas, the signs of Logistello's files, move numbers and passes.
_MOVES = re.compile(r"[a-h][1-8](?:(?:[\s,;+-]|\d{1,2}\.+|pass|pa|ps){0,16}+[a-h][1-8])*+")
_NO_GAME = re.compile(r'\s*[#%;]|[\s,;"]*$')  # A comment, or an empty row.
_PGN_TAG = re.compile(r'\s*\[\w+\s+".*\]\s*')
_PGN_COMMENT = re.compile(r"\{[^}]*\}")
_GGF_START = re.compile(r"\(\s*;\s*(?=[a-z]{2}\[)")
_GGF_PROPERTY = re.compile(r"([a-z]+)\s*\[([^\]]*)\]")
_GGF_USUAL_BOARD = f"8{'-' * 27}o*------*o{'-' * 27}*"

_WTHOR_HEADER, _WTHOR_GAME, _WTHOR_FIRST_MOVE = 16, 68, 8  # In bytes. A move is ten times its row, plus its column.
_WTHOR_SQUARES = bytes(
    8 * (code // 10 - 1) + code % 10 - 1 if 1 <= code // 10 <= 8 and 1 <= code % 10 <= 8 else PASS
    for code in range(256)
)


def as_transcript(squares: bytes, names: Sequence[str], black_lead: int) -> str:
    black, white = (" ".join(name.split()) for name in names)
    moves = "".join(map(square_name, squares))
    return f"# Black: {black}\n# White: {white}\n# Result: {final_score(black_lead)}\n{moves}\n"


def read_games(path: Path) -> Iterator[bytes | InputError]:
    """Yield the squares of each game, or the reason why it can't be used. Raises InputError for a whole file."""
    position = Position()
    for place, squares in _wthor_games(path) if path.suffix.lower() == ".wtb" else _text_games(path):
        legal = compiled(_count_legal)(position, np.frombuffer(squares or b"", np.uint8))
        if squares is None:
            problem = "the game is not standard Othello from the usual start. Remove it"
        elif not squares:
            problem = "there are no moves. Write a game as its squares, as in f5d6c3d3c4"
        elif legal < len(squares):
            problem = f"move {legal + 1}, {square_name(squares[legal])}, is illegal. Mend it, or remove the game"
        elif position.moves:
            problem = f"the game stops after move {legal}, before its end. Mend what follows, or remove the game"
        else:
            yield squares
            continue
        yield InputError(f"{path}, {place}: {problem}.")


def _text_games(path: Path) -> Iterator[tuple[str, bytes | None]]:
    text = read_text(path, _MAX_BYTES, "replace").lower()
    return _ggf_games(text) if _GGF_START.search(text) else _transcripts(text.split("\n"))


def _ggf_games(text: str) -> Iterator[tuple[str, bytes | None]]:
    """Give None for a game with another board, or with the rules of anti-Othello."""
    before, *games = _GGF_START.split(text)
    number = 1 + before.count("\n")
    for game in games:
        properties = _GGF_PROPERTY.findall(game)
        tags = dict(properties)
        board = "".join(tags.get("bo", _GGF_USUAL_BOARD).split())
        moves = " ".join(value.partition("/")[0] for name, value in properties if name in ("b", "w"))
        yield f"line {number}", _squares(moves) if board == _GGF_USUAL_BOARD and "a" not in tags.get("ty", "") else None
        number += game.count("\n")


def _squares(moves: str) -> bytes:
    return bytes(read_square(name) or 0 for name in _SQUARE.findall(moves))


def _transcripts(lines: list[str]) -> Iterator[tuple[str, bytes]]:
    """A game is the longest run of moves in its text, so names, numbers and results may stand around it."""
    numbered = [(number, line) for number, line in enumerate(lines, 1) if not _NO_GAME.match(line)]
    if numbered and _PGN_TAG.fullmatch(numbered[0][1]):
        numbered = list(_pgn_move_texts(numbered))
    games = [(f"line {number}", _squares(max(_MOVES.findall(text), key=len, default=""))) for number, text in numbered]
    first = next((place for place, (_, squares) in enumerate(games) if len(squares) > 1), 0)  # After any heading.
    return iter(games[first:])


def _pgn_move_texts(numbered: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for is_tags, block in itertools.groupby(numbered, key=lambda line: bool(_PGN_TAG.fullmatch(line[1]))):
        if not is_tags:
            numbers, lines = zip(*block, strict=True)
            yield numbers[0], _PGN_COMMENT.sub(" ", " ".join(lines))


def _wthor_games(path: Path) -> Iterator[tuple[str, bytes]]:
    data = read_bytes(path, _MAX_BYTES)
    if len(data) < _WTHOR_HEADER or data[12] not in (0, 8):
        raise InputError(f"{path}: not a WTHOR file of games on the 8x8 board. Check that it is the right file.")
    for number, start in enumerate(range(_WTHOR_HEADER, len(data), _WTHOR_GAME), 1):
        moves = data[start + _WTHOR_FIRST_MOVE : start + _WTHOR_GAME]
        yield f"game {number}", moves.rstrip(b"\0").translate(_WTHOR_SQUARES)


@kernel
def _count_legal(position: Position, squares: NDArray[np.uint8]) -> int:
    """Play the squares up to the first that is illegal."""
    set_position(position, BLACK_START, WHITE_START, BLACK)
    for number in range(len(squares)):
        square = int(squares[number])
        if square == PASS or not shift_down(position.moves, square) & 1:
            return number
        advance(position, square)
    return len(squares)
