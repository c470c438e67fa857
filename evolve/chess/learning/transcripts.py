"""A transcript holds quiet positions with their scores. Probing then adds the features of some of them."""

import math
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.learning import Features, SearchedExamples
from evolve.chess.learning.findings import Ask, Findings
from evolve.chess.learning.scoring import DECIDED
from evolve.chess.learning.terms import bitboards_of, phases_of, set_up
from evolve.chess.referee import PlayedGame

# `score` and `rest` are in centipawns and `result` from -1 to 1, all for White. `first` marks where a game begins.
# `rest` is the part of the static evaluation that doesn't learn, or NaN if the position has not been probed.
_POSITION = [("men", "<u8", 7), ("castling", "<u8"), ("turn", "?")]
_ROW = np.dtype([*_POSITION, ("score", "<f4"), ("rest", "<f4"), ("result", "<f4"), ("first", "?")])
_FEATURE = np.dtype([("row", "<u4"), ("place", "<u4"), ("value", "<f4")])
_FORMAT = 3  # Then come the number of rows, the rows and their features.
_PROBES_A_POSITION = 6  # On average. Probing costs more than playing, and one position is much like the next.
_MOST_SKIPPED = 5

Rows = NDArray[Any]


class Scored(NamedTuple):
    board: chess.Board
    score: float  # For White, as `result` is.
    result: float


def is_quiet(board: chess.Board, move: chess.Move, score: int | None) -> bool:
    """Does the score rest on this position, rather than on the end of an exchange that `move` begins?"""
    is_open = score is not None and abs(score) < DECIDED
    return is_open and not (move.promotion or board.is_capture(move) or board.is_check())


def quiet_positions(game: PlayedGame) -> list[Scored]:
    board, quiet = game.board.copy(), []
    for score in reversed(game.scores):
        if is_quiet(board, board.pop(), score):
            quiet.append(Scored(board.copy(stack=False), score or 0, game.ending.white_lead))
    return quiet[::-1]


def transcript_of(scored: Sequence[Scored], is_one_game: bool) -> bytes:
    rows = [
        (bitboards_of(board), board.castling_rights, board.turn, score, np.nan, result, not (is_one_game and number))
        for number, (board, score, result) in enumerate(scored)
    ]
    return _packed(np.array(rows, _ROW), sparse.csr_array((0, 0)))


def annotated(transcripts: Sequence[bytes], findings: Findings, ask: Ask) -> Iterator[bytes]:
    """Probe the positions of many games at once, since each probe has a program to start. Raises ProgramFault."""
    rows, _, ends = _unpacked(transcripts, findings)
    every = min(math.ceil(findings.probes.count / _PROBES_A_POSITION), _MOST_SKIPPED) | 1  # Odd, for both sides' turns.
    is_alone = rows["first"] & np.roll(rows["first"], -1)
    asked = np.flatnonzero((np.arange(len(rows)) % every == 0) | is_alone)
    numbers, probed, rests = findings.probe([set_up(*row[:3]) for row in rows[asked].tolist()], ask)
    rows["rest"][asked[numbers]] = rests
    features = sparse.eye_array(len(rows), format="csr")[:, asked[numbers]] @ probed
    for first, end in zip([0, *ends], ends, strict=False):
        yield _packed(rows[first:end], features[first:end])


def examples_of(transcripts: Sequence[bytes], findings: Findings) -> SearchedExamples:
    rows, probed, _ = _unpacked(transcripts, findings)
    is_probed, firsts = ~np.isnan(rows["rest"]), np.flatnonzero(rows["first"])
    matrix = findings.features(rows["men"] * is_probed[:, np.newaxis], probed)
    features = Features(matrix.indptr, matrix.indices, matrix.data, np.nan_to_num(rows["rest"]))
    values = features, np.append(firsts, len(rows)), np.ones(len(rows)), rows["result"][firsts]
    return SearchedExamples(*values, rows["score"], is_probed, phases_of(rows["men"]) - 0.5, 2.0 * rows["turn"] - 1)


def _packed(rows: Rows, features: sparse.csr_array) -> bytes:
    entries = np.zeros(features.nnz, _FEATURE)
    (entries["row"], entries["place"]), entries["value"] = features.tocoo().coords, features.data
    return bytes([_FORMAT]) + zlib.compress(len(rows).to_bytes(4, "little") + rows.tobytes() + entries.tobytes())


def _unpacked(transcripts: Sequence[bytes], findings: Findings) -> tuple[Rows, sparse.csr_array, list[int]]:
    """Return all the rows, their probed features, and where each transcript's rows end."""
    all_rows, all_entries, ends = [np.zeros(0, _ROW)], [np.zeros(0, _FEATURE)], [0]
    for transcript in transcripts:
        if transcript[0] != _FORMAT:
            raise ValueError("these games were kept by a later release. Upgrade Yenilmez")
        content = zlib.decompress(transcript[1:])
        all_rows.append(np.frombuffer(content, _ROW, int.from_bytes(content[:4], "little"), 4))
        all_entries.append(np.frombuffer(content[4 + all_rows[-1].nbytes :], _FEATURE).copy())
        all_entries[-1]["row"] += ends[-1]
        ends.append(ends[-1] + len(all_rows[-1]))
    entries, shape = np.concatenate(all_entries), (ends[-1], len(findings.sizes))
    probed = sparse.csr_array((entries["value"], (entries["row"], entries["place"])), shape)
    return np.concatenate(all_rows), probed, ends[1:]
