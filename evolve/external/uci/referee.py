"""One game of chess between two UCI engines, to its end or to an adjudication."""

from collections.abc import Sequence
from typing import NamedTuple

import chess
import chess.pgn

from engine.errors import shown
from engine.game import Pairing
from evolve.external.uci.protocol import UciEngine

CAPPED = "move cap"


class Adjudication(NamedTuple):
    """Scores are in centipawns, and both engines must agree on them. Moves are of both sides; 0 turns a rule off."""

    resign_score: int = 800
    resign_moves: int = 3
    draw_score: int = 10
    draw_moves: int = 8
    draw_after: int = 40
    max_moves: int = 200


class Ending(NamedTuple):
    white_lead: int  # 1, 0 or -1.
    reason: str


def play_game(board: chess.Board, engines: Sequence[UciEngine], limit: str, rules: Adjudication) -> Ending:
    """Play on from `board`, which keeps the moves. White's engine is first. Raises ProgramFault."""
    root = board.root().fen()
    start = "startpos" if root == chess.STARTING_FEN else f"fen {root}"
    moves = [move.uci() for move in board.move_stack]
    scores: list[int | None] = []  # As White sees them.
    while not (ending := _by_the_rules(board) or _adjudicated(scores, rules)):
        engine, sign = (engines[0], 1) if board.turn == chess.WHITE else (engines[1], -1)
        move, score = engine.think(" ".join([start, "moves", *moves]) if moves else start, limit)
        try:
            is_legal = bool(board.push_uci(move))  # A null move is false.
        except ValueError:
            is_legal = False
        if not is_legal:
            raise engine.program.fault(f"made the illegal move {shown(move)} in {board.fen()}")
        moves.append(board.peek().uci())
        scores.append(None if score is None else sign * score)
    return ending


def _by_the_rules(board: chess.Board) -> Ending | None:
    if outcome := board.outcome():
        lead = 0 if outcome.winner is None else 1 if outcome.winner == chess.WHITE else -1
        return Ending(lead, outcome.termination.name.lower().replace("_", " "))
    if board.is_fifty_moves():
        return Ending(0, "fifty moves")
    return Ending(0, "repetition") if board.halfmove_clock >= 8 and board.is_repetition() else None


def _adjudicated(scores: list[int | None], rules: Adjudication) -> Ending | None:
    def all_within(moves: int, low: float, high: float) -> bool:
        latest = scores[-2 * moves :]
        return len(latest) == 2 * moves > 0 and all(score is not None and low <= score <= high for score in latest)

    if all_within(rules.resign_moves, rules.resign_score, float("inf")):
        return Ending(1, "adjudication")
    if all_within(rules.resign_moves, float("-inf"), -rules.resign_score):
        return Ending(-1, "adjudication")
    if len(scores) >= 2 * rules.draw_after and all_within(rules.draw_moves, -rules.draw_score, rules.draw_score):
        return Ending(0, "adjudication")
    return Ending(0, CAPPED) if len(scores) >= 2 * rules.max_moves else None


def as_pgn(board: chess.Board, pairing: Pairing, ending: Ending) -> str:
    game = chess.pgn.Game.from_board(board)
    white, black = (_tag_text(player.name) for player in pairing.players)
    result = {1: "1-0", 0: "1/2-1/2", -1: "0-1"}[ending.white_lead]
    game.headers.update(Event="Yenilmez", White=white, Black=black, Result=result, Seed=str(pairing.seed))
    game.headers["Ending"] = ending.reason
    return game.accept(chess.pgn.StringExporter()) + "\n\n"


def _tag_text(name: str) -> str:
    return "".join(own if own.isprintable() else " " for own in name).replace("\\", "\\\\").replace('"', '\\"')
