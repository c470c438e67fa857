"""Asking an engine what it makes of positions that it didn't play."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NamedTuple

import chess
import numpy as np

from engine.errors import shown
from engine.files import MIB
from engine.game import Player
from engine.genes import Vector, Weights
from evolve.chess.engines import Engines
from evolve.chess.learning.questions import Question
from evolve.chess.referee import Seat

DECIDED = 1500  # Centipawns. Beyond this, as in a mate, a score has little to do with the weights.

_OUT_OF_BOOK = "r4rk1/1pp2pp1/p1n4p/8/8/1P3N1P/P1P2PP1/2RR2K1 w - - 0 21"
_DEEPEST = 4
_KEPT_BYTES = 1024 * MIB


class Verdict(NamedTuple):
    move: chess.Move
    score: int | None  # For White.


def least_depth(seat: Seat) -> int | None:
    """Return the least depth at which an engine tells its score. Raises ProgramFault."""
    depths, board = range(1, _DEEPEST + 1), chess.Board(_OUT_OF_BOOK)
    return next((depth for depth in depths if search(seat, board, depth).score is not None), None)


def search(seat: Seat, board: chess.Board, depth: int) -> Verdict:
    """The game must not be over. Raises ProgramFault."""
    reply = seat.engine.think(f"fen {board.fen()}", f"depth {depth}", seat.move_seconds)
    try:
        move = board.parse_uci(reply.move.lower())
    except ValueError:
        raise seat.engine.program.fault(f"made the illegal move {shown(reply.move)} in {board.fen()}") from None
    return Verdict(move, None if reply.score is None else reply.score if board.turn == chess.WHITE else -reply.score)


class Scorers:
    """Engines with various weights, each in a process of its own. Its methods raise ProgramFault."""

    def __init__(self, engines: Engines) -> None:
        self._kept, self._passing = engines.apart(), engines.apart()
        self._seats: dict[str, Seat] = {}  # Of the engines that are kept, by their weights.
        self._size = 0

    def answers(self, weights: Weights, questions: Sequence[Question], depth: int, keep: bool = False) -> Vector:
        """Return White's score for each question, or NaN. `keep` leaves the engine running, while memory allows."""
        try:
            if seat := self._seats.get(weights.digest):
                seat.engine.reset()
            elif keep and self._size < _KEPT_BYTES:
                seat = self._seats[weights.digest] = _seated(self._kept, weights, len(self._seats))
                self._size += seat.engine.program.resident_bytes
            with closing(self._passing):
                return _answers(seat or _seated(self._passing, weights, 0), questions, depth)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._seats, self._size = {}, 0
        self._kept.close()


def _seated(engines: Engines, weights: Weights, place: int) -> Seat:
    """A search so shallow needs no hash table, and some engines clear theirs for each position."""
    table = engines.running(Player(weights), place).options.get("hash")
    least = {"Hash": max(int(table.low), 1)} if table and table.low.isdigit() else {}
    return engines.seat(Player(weights, options=least), place)


@contextmanager
def _without_preemption() -> Iterator[None]:
    """Don't wake for each line that an engine prints. On Linux, that halves the cost of a question."""
    is_usual = hasattr(os, "SCHED_BATCH") and os.sched_getscheduler(0) == os.SCHED_OTHER
    with ExitStack() as stack:
        with suppress(OSError):
            if is_usual:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                stack.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))
        yield


@_without_preemption()
def _answers(seat: Seat, questions: Sequence[Question], depth: int) -> Vector:
    scores, limit = np.full(len(questions), np.nan), f"depth {depth}"
    for number, question in enumerate(questions):
        move, score = seat.engine.think(question.position, limit, seat.move_seconds)
        if move == question.move and score is not None and abs(score) < 4 * DECIDED:
            scores[number] = question.sign * score
    return scores
