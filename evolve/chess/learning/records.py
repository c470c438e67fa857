"""Transcripts of a user's PGN games and labelled positions. The engine scores each position as it is read."""

from collections.abc import Callable, Iterator
from pathlib import Path

import chess
import numpy as np

from engine.errors import InputError, shown
from engine.external.processes import ProgramFault
from engine.genes import Vector
from evolve.chess.learning.scoring import Verdict
from evolve.chess.learning.tables import Tables, bitboards_of, stacked
from evolve.chess.learning.transcripts import is_quiet, transcript_of
from evolve.chess.notation.epd import position_lines, read_labelled
from evolve.chess.notation.files import ChessFile, NotationError
from evolve.chess.notation.pgn import PgnGame, pgn_games

_POSITIONS_A_TRANSCRIPT = 32

_Scored = tuple[tuple[int, ...], float, float]  # The men, the engine's score, and the result.


class RecordReader:
    def __init__(self, tables: Tables, weights: Vector, ask: Callable[[chess.Board], Verdict]) -> None:
        """`ask` puts a position to the engine that has these weights."""
        self._tables, self._weights, self._ask = tables, weights, ask

    def read(self, path: Path) -> Iterator[bytes | InputError]:
        """Raises InputError if the file can't be read at all."""
        file = ChessFile(path)
        for record in self._games(file) if file.is_pgn else self._positions(file):
            yield file.error(record) if isinstance(record, NotationError) else record

    def _games(self, file: ChessFile) -> Iterator[bytes | NotationError]:
        for game in pgn_games(file.lines()):
            try:
                yield game if isinstance(game, NotationError) else self._game(game)
            except (ValueError, ProgramFault) as error:
                yield NotationError(game.offset, f"{error}. Mend or remove that game.")

    def _game(self, game: PgnGame) -> bytes:
        if game.white_lead is None:
            raise ValueError("the game has no result")
        last = game.board()
        board, scored = last.root(), []
        for move in last.move_stack:
            if is_quiet(board, move, 0):
                scored += self._scored(board, game.white_lead)
            board.push(move)
        return self._transcript(scored, is_one_game=True)

    def _positions(self, file: ChessFile) -> Iterator[bytes | NotationError]:
        scored: list[_Scored] = []
        for offset, line in position_lines(file.lines()):
            try:
                board, points = read_labelled(line)
                if not board.is_valid():
                    raise ValueError(f"{shown(board.fen())} is no legal position")
                scored += self._scored(board, 2 * points - 1) if any(board.legal_moves) else []
            except (ValueError, ProgramFault) as error:
                yield NotationError(offset, f"{error}. Mend or remove that line.")
            if len(scored) == _POSITIONS_A_TRANSCRIPT:
                yield self._transcript(scored, is_one_game=False)
                scored = []
        if scored:
            yield self._transcript(scored, is_one_game=False)

    def _scored(self, board: chess.Board, result: float) -> list[_Scored]:
        """Return the position if it is quiet. Chess960's castling rights are left out, since few engines read them."""
        if board.chess960:
            board = board.copy(stack=False)
            board.castling_rights, board.chess960 = chess.BB_EMPTY, False
        move, score = self._ask(board)
        return [(bitboards_of(board), score, result)] if score is not None and is_quiet(board, move, score) else []

    def _transcript(self, scored: list[_Scored], is_one_game: bool) -> bytes:
        positions = stacked([men for men, _, _ in scored])
        scores, results = np.array([numbers for _, *numbers in scored], dtype=np.float64).reshape(-1, 2).T
        return transcript_of(positions, scores - self._tables.values(positions, self._weights), results, is_one_game)
