"""A UCI game's side of learning: its tables, and the engine that scores positions for them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

import chess

from engine.errors import InputError, SettingError
from engine.external.processes import ProgramFault
from engine.game import Player
from engine.genes import Gene, Layout, Weights
from engine.learning import Features, LearningPlan, ValueExamples
from engine.options import Options
from evolve.chess.engines import Engines
from evolve.chess.learning.records import RecordReader
from evolve.chess.learning.scoring import NO_SCORE, Verdict, ask, least_depth
from evolve.chess.learning.tables import Tables
from evolve.chess.learning.transcripts import examples_of, transcribe
from evolve.chess.learning.verification import Leaf, table_problems
from evolve.chess.referee import PlayedGame, Seat

_SCALE = 500.0  # A guess at the centipawns that are worth tanh(1), or 88%. A shallow search needs more.
_SETTINGS = {"rate": 0.15, "lambda": 0.6, "share": 1.0}  # Blunders make a far-off result a noisy teacher.


class Teaching:
    def __init__(self, meanings: Mapping[str, Options], engines: Engines) -> None:
        self._meanings, self._engines = meanings, engines
        self._tables: dict[Layout, Tables] = {}

    def tables(self, layout: Layout) -> Tables:
        """Raises SettingError."""
        if layout not in self._tables:
            self._tables[layout] = Tables(self._meanings, layout)
        return self._tables[layout]

    def plan(self, genes: Sequence[Gene]) -> LearningPlan:
        """Raises SettingError."""
        if not self._meanings:
            example = "{tables: {pawn_table: {piece: pawn, first_square: a8}}}"
            raise SettingError(("learning",), f"needs to know what the engine's tables mean. Add options: {example}.")
        shares = self.tables(Layout.of(genes)).smoothing()
        smoothing = Features(shares.indptr, shares.indices, shares.data)
        return LearningPlan(list(self._meanings), _SCALE, settings=_SETTINGS, smoothing=smoothing, fits_scale=True)

    def transcribe(self, game: PlayedGame, players: Sequence[Player]) -> bytes:
        layout = next(player.weights.layout for player in players if player.weights is not None)
        return transcribe(game, players, self.tables(layout))

    def examples(self, transcripts: Sequence[bytes], layout: Layout) -> ValueExamples:
        return examples_of(transcripts, self.tables(layout))

    def read_records(self, path: Path, start: Weights) -> Iterator[bytes | InputError]:
        with closing(self._engines):
            scorer = _Scorer(self._engines, start)
            try:
                if not scorer.depth:
                    raise InputError(NO_SCORE)
            except ProgramFault as fault:
                raise InputError(f"on a position that was given as a FEN, {fault}.") from None
            yield from RecordReader(self.tables(start.layout), start.vector, scorer.ask).read(path)

    def problems(self, genes: Sequence[Gene], start: Weights) -> list[str]:
        def survey(weights: Weights, boards: Sequence[chess.Board]) -> list[Leaf]:
            with closing(self._engines):
                return list(map(_Scorer(self._engines, weights).leaf, boards))

        try:
            with closing(self._engines):
                if not _Scorer(self._engines, start).depth:
                    return [NO_SCORE]
            return list(table_problems(self.tables(start.layout), self._meanings, genes, start, survey))
        except ProgramFault as fault:
            return [f"options.tables can't be tried, because on a position that was given as a FEN, {fault}."]


class _Scorer:
    """An engine with some weights. After a fault, the next position gets a fresh one."""

    def __init__(self, engines: Engines, weights: Weights) -> None:
        self._engines, self._player = engines, Player(weights)
        self._seat: Seat | None = None

    @cached_property
    def depth(self) -> int | None:
        seat = self._seated()
        return least_depth(seat.engine, seat.move_seconds)

    def ask(self, board: chess.Board, depth: int | None = None) -> Verdict:
        try:
            seat = self._seated()
            return ask(seat.engine, board, depth or self.depth or 1, seat.move_seconds)
        except ProgramFault:
            self._engines.close()
            self._seat = None
            raise

    def leaf(self, board: chess.Board) -> Leaf:
        """Follow the best line to the position that the score is of."""
        (move, score), board = self.ask(board), board.copy(stack=False)
        board.push(move)
        for depth in range((self.depth or 1) - 1, 0, -1):
            if any(board.legal_moves):
                board.push(self.ask(board, depth).move)
        return Leaf(board, score)

    def _seated(self) -> Seat:
        self._seat = self._seat or self._engines.seat(self._player)
        return self._seat
