"""A transcript holds quiet positions, each with its probed features and the part of its score that is not learnt."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import chess
import numpy as np
from scipy import sparse

from engine.game import Player
from engine.genes import Vector
from engine.learning import Features, ValueExamples
from evolve.chess.learning.findings import Ask, Findings
from evolve.chess.learning.scoring import DECIDED
from evolve.chess.learning.terms import stacked
from evolve.chess.referee import PlayedGame

# `rest` is in centipawns and `result` from -1 to 1, both for White. `first` marks where a game begins.
_ROW = np.dtype([("men", "<u8", 7), ("rest", "<f4"), ("result", "<f4"), ("first", "?")])
_FEATURE = np.dtype([("row", "<u4"), ("place", "<u4"), ("value", "<f4")])
_ROWS_ALONE, _WITH_FEATURES = 1, 2  # The formats. The second has the number of rows, the rows and their features.
_PROBED_EVERY = 3  # Probing costs more than playing, and one position of a game is much like the next.


class Scored(NamedTuple):
    board: chess.Board
    score: float  # For White, as `result` is.
    result: float
    weights: Vector  # Of the engine that gave the score.


def is_quiet(board: chess.Board, move: chess.Move, score: int | None) -> bool:
    """Does the score rest on this position, rather than on the end of an exchange that `move` begins?"""
    is_open = score is not None and abs(score) < DECIDED
    return is_open and not (move.promotion or board.is_capture(move) or board.is_check())


def quiet_positions(game: PlayedGame, players: Sequence[Player]) -> list[Scored]:
    """Take each position's score from the side that moved there, unless that side's weights are unknown."""
    board, quiet = game.board.copy(), []
    for score in reversed(game.scores):
        move = board.pop()
        if (weights := players[1 - board.turn].weights) is not None and is_quiet(board, move, score):
            quiet.append(Scored(board.copy(stack=False), score or 0, game.ending.white_lead, weights.vector))
    return quiet[::-1]


def transcript_of(scored: Sequence[Scored], is_one_game: bool, findings: Findings, ask: Ask) -> tuple[bytes, int]:
    """Also return how many of the positions it holds. Raises ProgramFault."""
    scored = scored[::-_PROBED_EVERY][::-1] if is_one_game and findings.probes_positions else scored
    numbers, probed = findings.probe([each.board for each in scored], ask)
    scored, probed = [scored[number] for number in numbers], probed.astype(np.float32)
    rows = np.zeros(len(scored), _ROW)
    rows["men"], rows["result"] = stacked([each.board for each in scored]), [each.result for each in scored]
    rows["first"], rows["first"][:1] = not is_one_game, True
    weights = np.reshape([each.weights for each in scored], probed.shape)
    rows["rest"] = [each.score for each in scored] - (findings.features(rows["men"], probed) * weights).sum(axis=1)
    entries = np.zeros(probed.nnz, _FEATURE)
    (entries["row"], entries["place"]), entries["value"] = probed.tocoo().coords, probed.data
    content = len(rows).to_bytes(4, "little") + rows.tobytes() + entries.tobytes()
    return bytes([_WITH_FEATURES]) + zlib.compress(content), len(rows)


def examples_of(transcripts: Sequence[bytes], findings: Findings) -> ValueExamples:
    all_rows, all_entries, count = [np.zeros(0, _ROW)], [np.zeros(0, _FEATURE)], 0
    for transcript in transcripts:
        if transcript[0] not in (_ROWS_ALONE, _WITH_FEATURES):
            raise ValueError("these games were kept by a later release. Upgrade Yenilmez")
        content, start = zlib.decompress(transcript[1:]), 4 * (transcript[0] == _WITH_FEATURES)
        end = start + int.from_bytes(content[:4], "little") * _ROW.itemsize if start else len(content)
        all_rows.append(np.frombuffer(content[start:end], _ROW))
        all_entries.append(np.frombuffer(content[end:], _FEATURE).copy())
        all_entries[-1]["row"] += count
        count += len(all_rows[-1])
    rows, entries = np.concatenate(all_rows), np.concatenate(all_entries)
    probed = sparse.csr_array((entries["value"], (entries["row"], entries["place"])), (count, len(findings.sizes)))
    matrix, firsts = findings.features(rows["men"], probed), np.flatnonzero(rows["first"])
    features = Features(matrix.indptr, matrix.indices, matrix.data, rows["rest"])
    return ValueExamples(features, np.append(firsts, len(rows)), np.ones(len(rows)), rows["result"][firsts])
