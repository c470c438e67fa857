"""A UCI game's side of learning: the survey of its engine, and the engines that score positions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError, SettingError
from engine.external.processes import ProgramFault
from engine.game import Pairing, Player
from engine.genes import Gene, Layout, Vector, Weights
from engine.learning import Features, LearningPlan, ValueExamples
from evolve.chess.engines import Engines
from evolve.chess.learning.findings import Ask, Findings
from evolve.chess.learning.likeness import smoothing
from evolve.chess.learning.records import RecordReader
from evolve.chess.learning.scoring import Scorers, Verdict, least_depth, search
from evolve.chess.learning.survey import Survey
from evolve.chess.learning.transcripts import Scored, examples_of, quiet_positions, transcript_of
from evolve.chess.referee import PlayedGame, Seat

_SCALE = 500.0  # A guess at the centipawns that are worth tanh(1), or 88%. A shallow search needs more.
_CAREFUL, _LARGE = 0.2, 500  # The least share of a step, and the centipawns of a weight that takes a full one.
_SETTINGS = {"rate": 0.15, "lambda": 0.6, "share": 1.0}  # Blunders make a far-off result a noisy teacher.


def _boldness(start: Weights, findings: Findings) -> Vector:
    """Return the share of a full step that each weight takes.

    Blank tables have everything to learn. Numbers that an author chose are nearly right, and full steps would add more
    noise to them than a few thousand games can take out.
    """
    blank = sum(np.size(start[name]) for name in findings.genes if not np.any(start[name]))
    if 2 * blank > sum(np.size(start[name]) for name in findings.genes):
        return np.ones(len(start.vector))
    return np.minimum(np.hypot(_CAREFUL, start.vector * findings.sizes / _LARGE), 1)


class Teaching:
    """Until it has its survey's findings, it can only tell what may learn, and whether records can be read."""

    def __init__(self, findings: bytes, engines: Engines) -> None:
        self._findings = Findings.read(findings) if findings else None
        self._engines, self._scorers = engines, Scorers(engines)
        self._reader: Seat | None = None

    def survey(
        self,
        genes: Sequence[Gene],
        own: Weights,
        start: Weights,
        copies: NDArray[np.int64],
        play: Callable[[Pairing], PlayedGame],
    ) -> tuple[bytes, list[str]]:
        """Return the findings, and what the user should know of them. Raises SettingError."""

        def self_play(vector: Vector, seed: int) -> PlayedGame:
            return play(Pairing((Player(Weights(own.layout, vector)),) * 2, seed))

        try:
            with closing(self._engines):
                depth = self._least_depth(own)
                survey = Survey(genes, own, copies, depth, self._asker(own.layout, depth, keep=False))
                findings = survey.findings(self_play, not self._engines.search_of(Player(own)).is_timed)
        except ProgramFault as fault:
            raise SettingError(("learning",), f"the engine can't be probed, because {fault}.") from None
        findings = replace(findings, sizes=findings.sizes / _boldness(start, findings))
        others = [name for name in survey.free if name not in findings.genes]
        lists = {"don't add to a score as weights do, so they evolve by games": others}
        lists["changed no score, so they stay as they are"] = survey.idle
        return findings.as_bytes(), [
            f"these genes {what}: {', '.join(names)}." for what, names in lists.items() if names
        ]

    def plan(self, genes: Sequence[Gene]) -> LearningPlan:
        plan = LearningPlan([gene.name for gene in genes], _SCALE, settings=_SETTINGS, fits_scale=True)
        if not (found := self._findings):
            return plan
        layout, shares = Layout.of(genes), smoothing(found.folded_terms, found.folds)
        sizes = {name: found.sizes[layout.span(name)].reshape(layout.shapes[name]) for name in found.genes}
        rows = Features(shares.indptr, shares.indices, shares.data)
        return replace(plan, genes=found.genes, smoothing=rows, feature_sizes=sizes)

    def transcribe(self, game: PlayedGame, players: Sequence[Player]) -> bytes:
        layout = next(player.weights.layout for player in players if player.weights is not None)
        return self._write(layout, quiet_positions(game, players), True)[0]

    def examples(self, transcripts: Sequence[bytes]) -> ValueExamples:
        assert self._findings
        return examples_of(transcripts, self._findings)

    def read_records(self, path: Path, start: Weights) -> Iterator[bytes | InputError]:
        with closing(self._engines), closing(self._scorers):
            try:
                self._reader, depth = None, self._least_depth(start)
            except ProgramFault as fault:
                raise InputError(f"on a position that was given as a FEN, {fault}.") from None
            except SettingError as error:
                raise InputError(error.problem) from None
            ask, write = partial(self._search, start, depth), partial(self._write, start.layout)
            yield from RecordReader(start.vector, ask, write).read(path)

    def _least_depth(self, weights: Weights) -> int:
        if not (depth := least_depth(self._engines.seat(Player(weights)))):
            problem = "the engine gave no score, so it can't learn from positions."
            raise SettingError(("learning",), f"{problem} Let it print `info score cp N` before its move.")
        return depth

    def _write(self, layout: Layout, scored: Sequence[Scored], is_one_game: bool) -> tuple[bytes, int]:
        if not (found := self._findings):
            return b"", len(scored)
        return transcript_of(scored, is_one_game, found, self._asker(layout, found.depth, keep=True))

    def _asker(self, layout: Layout, depth: int, keep: bool) -> Ask:
        return lambda vector, questions: self._scorers.answers(Weights(layout, vector), questions, depth, keep)

    def _search(self, weights: Weights, depth: int, board: chess.Board) -> Verdict:
        """After a fault, the next position gets a fresh engine."""
        try:
            self._reader = self._reader or self._engines.seat(Player(weights))
            return search(self._reader, board, depth)
        except ProgramFault:
            self._engines.close()
            self._reader = None
            raise
