"""Asking an engine what it makes of positions that it didn't play."""

from typing import NamedTuple

import chess

from engine.errors import shown
from evolve.chess.protocol import UciEngine

NO_SCORE = "the engine gave no score, so it can't learn from positions. Let it print `info score cp N` before its move."

_OUT_OF_BOOK = "r4rk1/1pp2pp1/p1n4p/8/8/1P3N1P/P1P2PP1/2RR2K1 w - - 0 21"
_DEEPEST = 6


class Verdict(NamedTuple):
    move: chess.Move
    score: int | None  # For White.


def least_depth(engine: UciEngine, seconds: float) -> int | None:
    """Return the least depth at which an engine tells its score. UCI comes no nearer to a static evaluation."""
    depths, board = range(1, _DEEPEST + 1), chess.Board(_OUT_OF_BOOK)
    return next((depth for depth in depths if ask(engine, board, depth, seconds).score is not None), None)


def ask(engine: UciEngine, board: chess.Board, depth: int, seconds: float) -> Verdict:
    """The game must not be over. Raises ProgramFault."""
    reply = engine.think(f"fen {board.fen()}", f"depth {depth}", seconds)
    try:
        move = board.parse_uci(reply.move.lower())
    except ValueError:
        raise engine.program.fault(f"made the illegal move {shown(reply.move)} in {board.fen()}") from None
    return Verdict(move, None if reply.score is None else reply.score if board.turn == chess.WHITE else -reply.score)
