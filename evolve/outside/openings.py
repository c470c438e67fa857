"""Chess openings: from the user's EPD or PGN book, and then any seeded random moves."""

import io
import re
from pathlib import Path
from random import Random

import chess
import chess.pgn

from engine.errors import InputError, shown
from engine.files import MIB, read_text

_MAX_BYTES = 256 * MIB


class Book:
    """Each opening stays as text, with its line number, until it is wanted."""

    def __init__(self, path: Path) -> None:
        self._path, self._is_pgn = path, path.suffix.lower() == ".pgn"
        text = read_text(path, _MAX_BYTES, fallback="latin-1")  # Which is PGN's own standard.
        if self._is_pgn:
            self._openings = _pgn_games(text)
        else:
            lines = enumerate(map(str.strip, text.split("\n")), 1)
            self._openings = [(number, line) for number, line in lines if line and not line.startswith("#")]
        if not self._openings:
            raise InputError(f"{path}: holds no opening. Give an EPD file, or a PGN file that ends in .pgn.")

    def __len__(self) -> int:
        return len(self._openings)

    def __getitem__(self, place: int) -> chess.Board:
        """Raises InputError."""
        number, text = self._openings[place]
        try:
            board = _read_pgn(text) if self._is_pgn else _read_epd(text)
        except ValueError as error:
            raise InputError(f"{self._path}, line {number}: {error}. Mend or remove that opening.") from None
        if not board.is_valid() or board.is_game_over():
            raise InputError(f"{self._path}, line {number}: {shown(board.fen())} can't be played on. Remove it.")
        return board


def _pgn_games(text: str) -> list[tuple[int, str]]:
    """A game ends at its result, or where tags follow its moves. Blank lines mean nothing."""
    games: list[tuple[int, list[str]]] = []
    has_moves, has_ended, in_comment = False, True, False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith(("%", ";")):
            continue
        is_tag = line.startswith("[") and not in_comment
        if has_ended or (is_tag and has_moves):
            games.append((number, []))
        games[-1][1].append(line)
        has_moves = not is_tag
        if has_moves and ("{" in line or "}" in line):
            in_comment = line.rfind("{") > line.rfind("}")
        has_ended = has_moves and not in_comment and line.endswith(("1-0", "0-1", "1/2-1/2", "*"))
    return [(number, "\n".join(lines)) for number, lines in games]


class _StrictBoard(chess.pgn.BoardBuilder):
    def handle_error(self, error: Exception) -> None:
        raise ValueError(str(error))


def _read_pgn(text: str) -> chess.Board:
    board = chess.pgn.read_game(io.StringIO(text), Visitor=_StrictBoard)
    if board is None or board == chess.Board():
        raise ValueError("no moves and no FEN")
    return board


def _read_epd(line: str) -> chess.Board:
    """Read the position of an EPD or a FEN, and leave out its operations."""
    fields = re.split(r"[\s;]+", line)
    counters = fields[4:6] if len(fields) > 5 and fields[4].isdecimal() and fields[5].isdecimal() else []
    return chess.Board(" ".join([*fields[:4], *counters]))


def opening(book: Book | None, random_moves: int, seed: int) -> chess.Board:
    rng = Random(seed)
    board = book[rng.randrange(len(book))] if book else chess.Board()
    for _ in range(random_moves):
        board.push(rng.choice(sorted(board.legal_moves, key=chess.Move.uci)))
        if board.is_game_over():
            board.pop()
    return board
