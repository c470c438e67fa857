"""One game of chess between two UCI engines, to its end or to an adjudication."""

import hashlib
import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import chess
import chess.pgn

from engine.errors import shown
from engine.external.processes import ProgramFault, ProgramTimeout
from engine.game import Pairing
from evolve.chess.clock import Clock
from evolve.chess.mailbox import Mailbox
from evolve.chess.protocol import Reply, UciEngine

CAPPED, ON_TIME = "move cap", "time forfeit"
BY_FAULT = "a crash, a timeout or an illegal move"

_LONGEST_POSITION = 1500  # Characters. Some engines read a line into as few as 2,000.


class Adjudication(NamedTuple):
    """Scores are in centipawns, and both engines must agree on them. Moves are of both sides; 0 turns a rule off."""

    resign_score: int = 800
    resign_moves: int = 3
    draw_score: int = 10
    draw_moves: int = 8
    draw_after: int = 40
    max_moves: int = 200


class Seat(NamedTuple):
    engine: UciEngine
    limit: str  # The words of `go`, but for the clocks.
    move_seconds: float  # The deadline, where there is no clock.
    clock: Clock | None = None


class Ending(NamedTuple):
    white_lead: int  # 1, 0 or -1.
    reason: str


class PlayedGame(NamedTuple):
    board: chess.Board  # At the end, with all the moves.
    ending: Ending
    scores: list[int | None]  # As White sees them: one for each move after the opening.
    digest: int  # Of the first position and the moves.


class Forfeit(ProgramFault):
    """An engine failed at its move."""

    game: PlayedGame  # If that counts as a loss.


def play_game(board: chess.Board, seats: Sequence[Seat], rules: Adjudication) -> PlayedGame:
    """Play on from `board`. White's seat is first. An engine that lost on time may still be thinking.

    Raises Forfeit.
    """
    game, first_ply = Mailbox(board), board.ply()
    position, separator = position_of(board), " " if board.move_stack else " moves "
    scores: list[int | None] = []
    while True:
        ending = ending_by_rule(game.board) if game.may_be_over() else None
        if ending := ending or adjudicated(scores, first_ply + len(scores), rules):
            break
        seat, sign = (seats[0], 1) if game.turn == chess.WHITE else (seats[1], -1)
        try:
            reply = _reply(seat, seats, position if len(position) <= _LONGEST_POSITION else _shortened(game.board))
            if reply is None:
                ending = Ending(0 if game.board.has_insufficient_material(not game.turn) else -sign, ON_TIME)
                break
            position, separator = position + separator + _played(game, reply.move, seat), " "
        except ProgramFault as fault:
            forfeit = Forfeit(*fault.args)
            forfeit.game = PlayedGame(game.board, Ending(-sign, BY_FAULT), scores, _digest(position))
            raise forfeit from None
        scores.append(None if reply.score is None else sign * reply.score)
    return PlayedGame(game.board, ending, scores, _digest(position))


def _played(game: Mailbox, move: str, seat: Seat) -> str:
    try:
        return game.play(move.lower())
    except ValueError:
        raise seat.engine.program.fault(f"made the illegal move {shown(move)} in {game.board.fen()}") from None


def _digest(position: str) -> int:
    return int.from_bytes(hashlib.sha256(position.encode()).digest()[:6])


def _shortened(board: chess.Board) -> str:
    """Return the words of `position` from the last capture or pawn's move, before which nothing can repeat."""
    return position_of(board.copy(stack=board.halfmove_clock))


def position_of(board: chess.Board) -> str:
    """Return the words of `position`. In Chess960, castling rights name files, and castling is king takes rook."""
    root = board.root().fen(shredder=board.chess960)
    moves = ["moves", *(move.uci() for move in board.move_stack)] if board.move_stack else []
    return " ".join(["startpos" if root == chess.STARTING_FEN else f"fen {root}", *moves])


def as_chess960(board: chess.Board) -> chess.Board:
    """Return the same game, with its castling in Chess960's notation."""
    standard, converted = board.root(), board.root()
    converted.chess960 = True
    for move in board.move_stack:
        converted.push_uci(standard.uci(move, chess960=True))
        standard.push(move)
    return converted


def _reply(seat: Seat, seats: Sequence[Seat], position: str) -> Reply | None:
    """Return None if the engine's time runs out."""
    if (clock := seat.clock) is None:
        return seat.engine.think(position, seat.limit, seat.move_seconds)
    limit = f"{clock.limits(seats[0].clock or clock, seats[1].clock or clock)} {seat.limit}".strip()
    began = time.monotonic()
    try:
        reply = seat.engine.think(position, limit, clock.allowed)
    except ProgramTimeout:
        return None
    clock.spend(time.monotonic() - began)
    return reply


def ending_by_rule(board: chess.Board) -> Ending | None:
    """A draw that could be claimed ends the game."""
    if not any(board.generate_legal_moves()):
        if board.is_check():
            return Ending(-1 if board.turn == chess.WHITE else 1, "checkmate")
        return Ending(0, "stalemate")
    if not board.pawns and board.is_insufficient_material():
        return Ending(0, "insufficient material")
    if board.halfmove_clock >= 100:
        return Ending(0, "fifty moves")
    return Ending(0, "repetition") if board.halfmove_clock >= 8 and board.is_repetition() else None


def adjudicated(scores: list[int | None], ply: int, rules: Adjudication) -> Ending | None:
    """`ply` counts half-moves from move 1, whatever the opening."""
    if scores and (last := scores[-1]) is not None:
        if last >= rules.resign_score and _all_within(scores, rules.resign_moves, rules.resign_score, math.inf):
            return Ending(1, "adjudication")
        if last <= -rules.resign_score and _all_within(scores, rules.resign_moves, -math.inf, -rules.resign_score):
            return Ending(-1, "adjudication")
        is_level = abs(last) <= rules.draw_score and ply >= 2 * rules.draw_after
        if is_level and _all_within(scores, rules.draw_moves, -rules.draw_score, rules.draw_score):
            return Ending(0, "adjudication")
    return Ending(0, CAPPED) if len(scores) >= 2 * rules.max_moves else None


def _all_within(scores: list[int | None], moves: int, low: float, high: float) -> bool:
    latest = scores[-2 * moves :]
    return len(latest) == 2 * moves > 0 and all(score is not None and low <= score <= high for score in latest)


def as_pgn(played: PlayedGame, pairing: Pairing) -> str:
    game = chess.pgn.Game.from_board(played.board)
    white, black = ("".join(c if c.isprintable() else " " for c in player.name) for player in pairing.players)
    result = {1: "1-0", 0: "1/2-1/2", -1: "0-1"}[played.ending.white_lead]
    game.headers.update(Event="Yenilmez", White=white, Black=black, Result=result, Seed=str(pairing.seed))
    game.headers["Ending"] = played.ending.reason
    if played.ending.reason == ON_TIME:
        game.headers["Termination"] = ON_TIME
    return game.accept(chess.pgn.StringExporter()) + "\n\n"
