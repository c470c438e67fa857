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
from engine.learning import Features, LearningPlan, SearchedExamples
from evolve.chess.engines import Engines
from evolve.chess.learning.findings import Ask, Findings
from evolve.chess.learning.likeness import prior
from evolve.chess.learning.records import RecordReader
from evolve.chess.learning.scoring import Verdict, answers, least_depth, search
from evolve.chess.learning.survey import Survey
from evolve.chess.learning.transcripts import annotated, examples_of, quiet_positions, transcript_of
from evolve.chess.referee import PlayedGame, Seat

_SCALE = 500.0  # A guess at the centipawns that are worth tanh(1), or 88%. A shallow search needs more.
_BLANK = 2.0  # A blank table is likely to change so many times as much as numbers that an author chose.
_SETTINGS = {"lambda": 0.85, "window": 1000}  # Blunders make a far-off result a noisy teacher.


class Teaching:
    """Until it has its survey's findings, it can only tell what may learn, and whether records can be read."""

    def __init__(self, findings: bytes, engines: Engines) -> None:
        self._findings = Findings.read(findings) if findings else None
        self._engines, self._scorers = engines, engines.apart()
        self._reader: Seat | None = None

    def survey(
        self, genes: Sequence[Gene], own: Weights, copies: NDArray[np.int64], play: Callable[[Pairing], PlayedGame]
    ) -> tuple[bytes, list[str]]:
        """Return the findings, and what the user should know of them. Raises SettingError."""

        def self_play(vector: Vector, seed: int) -> PlayedGame:
            return play(Pairing((Player(Weights(own.layout, vector)),) * 2, seed))

        try:
            with closing(self._engines):
                depth = self._least_depth(own)
                survey = Survey(genes, own, copies, depth, self._asker(own.layout, depth))
                findings = survey.findings(self_play, not self._engines.search_of(Player(own)).is_timed)
        except ProgramFault as fault:
            raise SettingError(("learning",), f"the engine can't be probed, because {fault}.") from None
        others = [name for name in survey.free if name not in findings.genes]
        lists = {"don't add to a score as weights do, so they evolve by games": others}
        lists["changed no score, so they stay as they are"] = survey.idle
        notes = [f"these genes {what}: {', '.join(names)}." for what, names in lists.items() if names]
        for name, trouble in survey.faults.items():
            notes.append(f"{name} stays as it is until you give it a safe range. With other values, {trouble}.")
        return findings.as_bytes(), notes

    def plan(self, genes: Sequence[Gene]) -> LearningPlan:
        plan = LearningPlan([gene.name for gene in genes], _SCALE, settings=_SETTINGS)
        if not (found := self._findings):
            return plan
        boldness = Layout.of(genes).by_place([1.0 if np.any(gene.default) else _BLANK for gene in genes])
        root = prior(found.folded_terms, found.folds, found.sizes / boldness, Weights.of(genes, {}))
        return replace(plan, genes=found.genes, prior=Features(root.indptr, root.indices, root.data))

    def transcribe(self, game: PlayedGame) -> bytes:
        return transcript_of(quiet_positions(game), is_one_game=True)

    def annotate(self, transcripts: Sequence[bytes], layout: Layout) -> list[bytes]:
        assert self._findings
        return list(annotated(transcripts, self._findings, self._asker(layout, self._findings.depth)))

    def examples(self, transcripts: Sequence[bytes]) -> SearchedExamples:
        assert self._findings
        return examples_of(transcripts, self._findings)

    def read_records(self, path: Path, start: Weights) -> Iterator[bytes | InputError]:
        with closing(self._engines):
            try:
                self._reader, depth = None, self._least_depth(start)
            except ProgramFault as fault:
                raise InputError(f"on a position that was given as a FEN, {fault}.") from None
            except SettingError as error:
                raise InputError(error.problem) from None
            yield from RecordReader(partial(self._search, start, depth)).read(path)

    def _least_depth(self, weights: Weights) -> int:
        if not (depth := least_depth(self._engines, weights)):
            problem = "the engine gave no score, so it can't learn from positions."
            raise SettingError(("learning",), f"{problem} Let it print `info score cp N` before its move.")
        return depth

    def _asker(self, layout: Layout, depth: int) -> Ask:
        return lambda vector, questions: answers(self._scorers, Weights(layout, vector), questions, depth)

    def _search(self, weights: Weights, depth: int, board: chess.Board) -> Verdict:
        """After a fault, the next position gets a fresh engine."""
        try:
            self._reader = self._reader or self._engines.scorer(weights, depth)
            return search(self._reader, board)
        except ProgramFault:
            self._engines.close()
            self._reader = None
            raise
