"""Chess openings: from the user's EPD or PGN book, and then any seeded random moves."""

from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import chess

from engine.errors import InputError, shown
from engine.game import book_place
from evolve.chess.notation.epd import heading_of, position_lines, read_position, rows
from evolve.chess.notation.files import ChessFile, NotationError
from evolve.chess.notation.pgn import PgnGame, pgn_games
from evolve.chess.referee import ending_by_rule

MAX_OPENINGS = 10_000_000

_LONGEST_LINE, _PLIES_OF_A_GAME = 40, 16


class Book:
    """It keeps only where each opening begins, and reads one when it is wanted. Raises InputError."""

    def __init__(self, path: Path, plies: int | None = None) -> None:
        self._file, self._plies = ChessFile(path), plies
        self._offsets = array("I", islice(self._starts(), MAX_OPENINGS + 1))
        if not self._offsets:
            raise InputError(f"{path}: holds no opening. Give an EPD file, or a PGN file that ends in .pgn.")
        if len(self._offsets) > MAX_OPENINGS:
            raise InputError(f"{path}: has more than the limit of {MAX_OPENINGS:,} openings. Use a part of it.")

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, place: int) -> chess.Board:
        offset = self._offsets[place]
        lines = self._file.lines(offset)
        try:
            if self._file.is_pgn:
                game = next(pgn_games(lines))
                assert isinstance(game, PgnGame)
                board = self._opening_of(game)
            else:
                board = read_position(next(position_lines(lines))[1])
            if not board.is_valid() or ending_by_rule(board):
                raise ValueError(f"{shown(board.fen())} can't be played on")
        except ValueError as error:
            raise self._file.error(NotationError(offset, f"{error}. Mend or remove that opening.")) from None
        return board

    def _starts(self) -> Iterator[int]:
        if not self._file.is_pgn:
            heading, start = heading_of(self._file.lines())
            yield from (offset for offset, _ in rows(self._file.lines(start), heading))
            return
        for game in pgn_games(self._file.lines()):
            if isinstance(game, NotationError):
                raise self._file.error(game)
            yield game.offset

    def _opening_of(self, game: PgnGame) -> chess.Board:
        """Cut a whole game down to its opening, and a line that ends the game by the rules to its first half."""
        board = game.board(self._plies or _LONGEST_LINE + 1)
        if not self._plies and (game.white_lead or len(board.move_stack) > _LONGEST_LINE):
            board = game.board(_PLIES_OF_A_GAME)
        while board.move_stack and ending_by_rule(board):
            board = game.board(len(board.move_stack) // 2)
        return board


def opening(book: Book | None, random_moves: int, seed: int) -> chess.Board:
    rng = Random(seed)
    board = book[book_place(seed, len(book))] if book else chess.Board()
    for _ in range(random_moves):
        board.push(rng.choice(sorted(board.legal_moves, key=chess.Move.uci)))
        if ending_by_rule(board):
            board.pop()
    return board
