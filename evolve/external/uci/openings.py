"""Chess openings: from the user's EPD or PGN book, and then any seeded random moves."""

import io
import re
from itertools import pairwise
from pathlib import Path
from random import Random

import chess
import chess.pgn

from engine.errors import InputError, shown
from engine.files import MIB, read_text

_MAX_BYTES = 256 * MIB

_TAG, _COMMENT = r'\[(?P<tag>\w+)\s+"[^\n]*?"\s*\]', r"\{[^}]*\}|;[^\n]*|^%[^\n]*"
_RESULT = r"(?P<result>1-0|0-1|1/2-1/2|\*)"
_LANDMARK = re.compile(f"{_TAG}|{_COMMENT}|{_RESULT}", re.MULTILINE)
_NOT_MOVES = re.compile(rf"{_LANDMARK.pattern}|\$\d+|\b\d+\.+|[()!?+#]|\.\.\.", re.MULTILINE)
_MOVE = re.compile(r"[NBRQK]?[a-h]?[1-8]?[-x]?[a-h][1-8](=?[NBRQ])?|[O0]-[O0](-[O0])?")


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
    """A game ends at its result, or before a tag that follows its moves or that it has already."""
    cuts, tags, end_of_tags = [0], set[str](), 0
    for found in _LANDMARK.finditer(text):
        if found["tag"]:
            if found["tag"] in tags or text[end_of_tags : found.start()].strip():
                cuts.append(found.start())
                tags.clear()
            tags.add(found["tag"])
            end_of_tags = found.end()
        elif found["result"]:
            cuts.append(end_of_tags := found.end())
            tags.clear()
    games, number = [], 1
    for game in (text[start:end] for start, end in pairwise([*cuts, len(text)])):
        if _NOT_MOVES.sub("", game).strip() or "[FEN" in game:
            games.append((number + game[: len(game) - len(game.lstrip())].count("\n"), game))
        number += game.count("\n")
    return games


class _StrictBoard(chess.pgn.BoardBuilder):
    def handle_error(self, error: Exception) -> None:
        raise ValueError(str(error))


def _read_pgn(text: str) -> chess.Board:
    """python-chess would skip what it can't read, and so take Sf3 for the pawn's move f3."""
    for word in _NOT_MOVES.sub(" ", text).split():
        if not _MOVE.fullmatch(word):
            raise ValueError(f"{shown(word)} is not a move in English algebraic notation")
    lines = [line.strip() for line in re.sub(f"({_TAG})", r"\1\n", text).split("\n") if line.strip()]
    board = chess.pgn.read_game(io.StringIO("\n".join(lines)), Visitor=_StrictBoard)
    if board is None or board == chess.Board():
        raise ValueError("no moves and no FEN")
    return board


def _read_epd(line: str) -> chess.Board:
    """Read the position of an EPD or a FEN, and leave out its operations."""
    fields = re.split(r"[\s;]+", line)
    if len(fields) < 4:
        raise ValueError("a position needs its side to move, its castling rights and its en passant square")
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
