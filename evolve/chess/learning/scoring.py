"""Asking an engine what it makes of positions that it didn't play."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

import chess
import numpy as np

from engine.errors import shown
from engine.external.processes import ProgramFault
from engine.genes import Vector, Weights
from evolve.chess.engines import Engines
from evolve.chess.learning.questions import Question
from evolve.chess.protocol import without_preemption
from evolve.chess.referee import Seat

DECIDED = 1500  # Centipawns. Beyond this, as in a mate, a score has little to do with the weights.

_OUT_OF_BOOK = "r4rk1/1pp2pp1/p1n4p/8/8/1P3N1P/P1P2PP1/2RR2K1 w - - 0 21"
_DEEPEST = 4
_MOST_FAULTS, _FAULT_SHARE = 2, 0.002  # So many and this share of the questions may find a bug in the engine.


class Verdict(NamedTuple):
    move: chess.Move
    score: int | None  # For White.


def least_depth(engines: Engines, weights: Weights) -> int | None:
    """Return the least depth at which an engine tells its score. Raises ProgramFault."""
    depths, board = range(1, _DEEPEST + 1), chess.Board(_OUT_OF_BOOK)
    return next((depth for depth in depths if search(engines.scorer(weights, depth), board).score is not None), None)


def search(seat: Seat, board: chess.Board) -> Verdict:
    """The game must not be over. Raises ProgramFault."""
    reply = seat.engine.think(f"fen {board.fen()}", seat.limit, seat.move_seconds)
    try:
        move = board.parse_uci(reply.move.lower())
    except ValueError:
        raise seat.engine.program.fault(f"made the illegal move {shown(reply.move)} in {board.fen()}") from None
    return Verdict(move, None if reply.score is None else reply.score if board.turn == chess.WHITE else -reply.score)


def answers(engines: Engines, weights: Weights, questions: Sequence[Question], depth: int) -> Vector:
    """Return White's score for each question, or NaN, from a fresh engine. Raises ProgramFault."""
    scores = np.full(len(questions), np.nan)
    faults_left = _MOST_FAULTS + _FAULT_SHARE * len(questions)
    engines.close()
    with closing(engines), ExitStack() as stack:
        seat = engines.scorer(weights, depth)
        stack.enter_context(without_preemption())  # An engine with threads would crawl if it inherited this.
        for number, question in enumerate(questions):
            try:
                move, score = seat.engine.think(question.position, seat.limit, seat.move_seconds)
            except ProgramFault:
                if (faults_left := faults_left - 1) < 0:
                    raise
                engines.close()
                seat, move, score = engines.scorer(weights, depth), "", None
            if move == question.move and score is not None and abs(score) < 4 * DECIDED:
                scores[number] = question.sign * score
    return scores
