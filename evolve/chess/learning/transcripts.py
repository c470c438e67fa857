"""A transcript holds quiet positions, each with the part of the engine's score that its tables don't explain."""

import zlib
from collections.abc import Sequence

import chess
import numpy as np
from numpy.typing import ArrayLike

from engine.game import Player
from engine.learning import Features, ValueExamples
from evolve.chess.learning.tables import Bitboards, Tables, bitboards_of, stacked
from evolve.chess.referee import PlayedGame

# `rest` is in centipawns and `result` from -1 to 1, both for White. `first` marks where a game begins.
_ROW = np.dtype([("men", "<u8", 7), ("rest", "<f4"), ("result", "<f4"), ("first", "?")])
_FORMAT = b"\1"
_DECIDED = 1500  # Centipawns. Beyond this, as in a mate, a score has little to do with the tables.


def is_quiet(board: chess.Board, move: chess.Move, score: int | None) -> bool:
    """Does the score rest on this position, rather than on the end of an exchange that `move` begins?"""
    is_open = score is not None and abs(score) < _DECIDED
    return is_open and not (move.promotion or board.is_capture(move) or board.is_check())


def transcript_of(positions: Bitboards, rest: ArrayLike, results: ArrayLike, is_one_game: bool = True) -> bytes:
    rows = np.zeros(len(positions), _ROW)
    rows["men"], rows["rest"], rows["result"], rows["first"] = positions, rest, results, not is_one_game
    rows["first"][:1] = True
    return _FORMAT + zlib.compress(rows.tobytes())


def transcribe(game: PlayedGame, players: Sequence[Player], tables: Tables) -> bytes:
    """Take each position's score from the side that moved there, unless that side's tables are unknown."""
    board, quiet = game.board.copy(), []
    for score in reversed(game.scores):
        move = board.pop()
        if players[1 - board.turn].weights is not None and is_quiet(board, move, score):
            quiet.append((bitboards_of(board), score, 1 - board.turn))
    quiet.reverse()
    positions = stacked([men for men, _, _ in quiet])
    rest, seats = np.array([(score, seat) for _, score, seat in quiet], dtype=np.float64).reshape(-1, 2).T
    for seat, player in enumerate(players):
        if player.weights is not None:
            rest -= tables.values(positions, player.weights.vector) * (seats == seat)
    return transcript_of(positions, rest, game.ending.white_lead)


def examples_of(transcripts: Sequence[bytes], tables: Tables) -> ValueExamples:
    if any(not transcript.startswith(_FORMAT) for transcript in transcripts):
        raise ValueError("these games were kept by a later release. Upgrade Yenilmez")
    rows = np.frombuffer(b"".join(zlib.decompress(transcript[1:]) for transcript in transcripts), _ROW)
    matrix, firsts = tables.features(rows["men"]), np.flatnonzero(rows["first"])
    features = Features(matrix.indptr, matrix.indices, matrix.data, rows["rest"])
    return ValueExamples(features, np.append(firsts, len(rows)), np.ones(len(rows)), rows["result"][firsts])
