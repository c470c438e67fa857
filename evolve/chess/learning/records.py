"""Transcripts of a user's PGN games and labelled positions. The engine scores each position as it is read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import chess

from engine.errors import InputError, shown
from engine.external.processes import ProgramFault
from engine.learning import Bundle
from evolve.chess.learning.labels import LEVEL, Labels
from evolve.chess.learning.questions import USUAL_VALUES
from evolve.chess.learning.scoring import Verdict
from evolve.chess.learning.transcripts import Scored, is_quiet, transcript_of
from evolve.chess.notation.epd import board_of, heading_of, rows
from evolve.chess.notation.fields import read_row
from evolve.chess.notation.files import ChessFile, NotationError
from evolve.chess.notation.pgn import PgnGame, pgn_games

_POSITIONS_A_TRANSCRIPT = 32
_ROWS_SAMPLED = 2000


class RecordReader:
    def __init__(self, ask: Callable[[chess.Board], Verdict]) -> None:
        """`ask` puts a position to the engine."""
        self._ask = ask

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
        return transcript_of(scored, is_one_game=True)

    def _positions(self, file: ChessFile) -> Iterator[bytes | NotationError]:
        heading, start = heading_of(file.lines())
        sample = []
        for _, line in rows(file.spread(start, _ROWS_SAMPLED), heading):
            with suppress(ValueError):
                sample.append(read_row(line))
        labels = Labels(heading, sample, cache(self._whites_lead))
        if labels.problem:
            raise file.error(NotationError(start, f"{labels.problem}."))
        scored: list[Scored] = []
        count, has_quiet = 0, False
        for offset, line in rows(file.lines(start), heading):
            try:
                row = read_row(line)
                board, result = board_of(row.position), labels.whites_result(row)
                if not board.is_valid():
                    raise ValueError(f"{shown(board.fen())} is no legal position")
                scored += self._scored(board, result) if any(board.legal_moves) else []
                count += 1
            except (ValueError, ProgramFault) as error:
                yield NotationError(offset, f"{error}. Mend or remove that line.")
            if len(scored) == _POSITIONS_A_TRANSCRIPT:
                yield self._bundle(scored, count)
                scored, count, has_quiet = [], 0, True
        if count and not (scored or has_quiet):
            cause = "each is in check, is decided, or has a capture or a promotion as its best move"
            raise InputError(f"{file.path}: none of its {count:,} positions is quiet: {cause}. Give others.")
        if count:
            yield self._bundle(scored, count)

    def _whites_lead(self, position: str) -> float:
        """Where the engine sees no lead, as when its weights are all 0, go by the material."""
        try:
            board = board_of(position)
            score = self._verdict(board).score if board.is_valid() and any(board.legal_moves) else None
        except (ValueError, ProgramFault):
            return 0
        if score is not None and abs(score) > LEVEL:
            return score
        return sum(USUAL_VALUES[man.piece_type] * (2 * man.color - 1) for man in board.piece_map().values())

    def _verdict(self, board: chess.Board) -> Verdict:
        """Chess960's castling rights are left out, since few engines read them."""
        if board.chess960:
            board = board.copy(stack=False)
            board.castling_rights, board.chess960 = chess.BB_EMPTY, False
        return self._ask(board)

    def _scored(self, board: chess.Board, result: float) -> list[Scored]:
        """Return the position if it is quiet."""
        move, score = self._verdict(board)
        if score is None or not is_quiet(board, move, score):
            return []
        return [Scored(board.copy(stack=False), score, result)]

    def _bundle(self, scored: Sequence[Scored], records: int) -> Bundle:
        return Bundle.of(transcript_of(scored, is_one_game=False), records, len(scored))
