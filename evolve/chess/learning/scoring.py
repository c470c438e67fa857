"""Asking an engine what it makes of positions that it didn't play."""

from typing import NamedTuple

import chess

from engine.errors import shown
from evolve.chess.protocol import UciEngine

_LIMIT = "depth 1"  # The nearest that UCI comes to a static evaluation.


class Verdict(NamedTuple):
    move: chess.Move
    score: int | None  # For White.


def ask(engine: UciEngine, board: chess.Board, seconds: float) -> Verdict:
    """The game must not be over. Raises ProgramFault."""
    reply = engine.think(f"fen {board.fen()}", _LIMIT, seconds)
    try:
        move = board.parse_uci(reply.move.lower())
    except ValueError:
        raise engine.program.fault(f"made the illegal move {shown(reply.move)} in {board.fen()}") from None
    return Verdict(move, None if reply.score is None else reply.score if board.turn == chess.WHITE else -reply.score)
