"""What a game gives a trainer, so that players can learn from positions. The trainer owns the losses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import InputError
from engine.genes import Gene, Layout, Weights
from engine.interface import Pairing, Results

__all__ = ["ChoiceExamples", "Features", "LearningGame", "LearningPlan", "RecordReadingGame", "ValueExamples"]

FINDINGS = "findings of its survey"  # The option through which a SurveyingGame gets them back, in Base64.


@dataclass(frozen=True)
class Features:
    """Sparse rows (CSR) over the places in `Weights.vector`. A row sums its offset and each weight times its value."""

    starts: ArrayLike  # Where each row begins in `cells`, and then where the last one ends.
    cells: ArrayLike
    values: ArrayLike | None = None  # All 1 if None.
    offsets: ArrayLike | None = None  # For each row. All 0 if None.

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[tuple[int, float]]], offsets: ArrayLike | None = None) -> "Features":
        """Each row lists pairs of a place and a value."""
        entries = np.array([entry for row in rows for entry in row], dtype=np.float64).reshape(-1, 2)
        return cls(np.cumsum([0, *map(len, rows)]), entries[:, 0].astype(np.int32), entries[:, 1], offsets)


@dataclass(frozen=True)
class ValueExamples:
    """Positions whose sums should foretell their games' results, as in TD(λ).

    A game of one row is a labelled position, as in Texel tuning.
    """

    features: Features  # A row for each position, in the order played.
    game_starts: ArrayLike  # Each game's first row, and then the number of rows.
    sides: ArrayLike  # For each row, +1 or -1: the side whose value its sum is.
    results: ArrayLike  # For each game, from -1 to 1, as side +1 sees it.


@dataclass(frozen=True)
class SearchedExamples(ValueExamples):
    """Those of a SurveyingGame. Its sums are all for side +1, and these fields have a value for each row."""

    scores: ArrayLike  # What the player's search made of the position.
    is_described: ArrayLike  # Are its features known? If not, its score only teaches the positions before it.
    phases: ArrayLike  # From 1/2 in the opening to -1/2 in the endgame.
    movers: ArrayLike  # The side to move, +1 or -1.


@dataclass(frozen=True)
class ChoiceExamples:
    """Moves whose sums, under a softmax, should foretell a choice, as in move prediction and expert iteration.

    With `advantages`, the player drew each choice by that softmax, and learns by policy gradient: a move's logit goes
    toward its value at the stage's start plus its mean advantage.
    """

    features: Features  # A row for each legal move.
    position_starts: ArrayLike  # Each position's first row, and then the number of rows.
    targets: ArrayLike  # For each row, its share of the choice. A position's add up to 1.
    advantages: ArrayLike | None = None  # For each position, how much better than expected its choice turned out.


Examples = ValueExamples | ChoiceExamples


@dataclass(frozen=True)
class LearningPlan:
    genes: Sequence[str]  # Those that learning reaches. The others count in a row's sum, and stay as they are.
    value_scale: float | None = None  # A value is tanh(sum / scale). Without one, the trainer finds a scale.
    choice_scale: float | None = None  # A choice is a softmax of sum / scale.
    settings: Mapping[str, Any] = field(default_factory=dict)  # The game's defaults for the keys under `learning`.
    frees: bool = False  # The game declares these genes frozen only for jobs without learning.
    # A row for each place: the shares in which it takes its change from those that a lesson made at like places.
    # This lets few games teach a whole table. A place with an empty row keeps its own change.
    smoothing: Features | None = None
    fits_scale: bool = False  # `value_scale` is only a guess, and the trainer fits it to the first games.
    # By gene: the typical size of its feature, or for a table of each cell's. A weight's steps are divided by it.
    feature_sizes: Mapping[str, ArrayLike] = field(default_factory=dict)
    # Of a SurveyingGame. A row for each place: its likely change, over the scale, as a sum of standard normals.
    prior: Features | None = None

    def __post_init__(self) -> None:
        if isinstance(self.genes, str):
            raise TypeError(f"a plan's `genes` are a list of names, as in [{self.genes!r}]")
        if not all(scale is None or 0 < scale < np.inf for scale in (self.value_scale, self.choice_scale)):
            raise ValueError("a plan's scales must be finite and above 0")
        for name, sizes in self.feature_sizes.items():
            if not (np.isfinite(sizes) & np.greater(sizes, 0)).all():
                raise ValueError(f"a plan's `feature_sizes` must be finite and above 0, and those of {name!r} are not")


class Bundle(bytes):
    """One transcript for several of a file's records, since a labelled position is too small for its own."""

    records: int
    used: int  # Those of them that it holds. The others were sound, and of no use to learning.

    @classmethod
    def of(cls, transcript: bytes, records: int, used: int) -> "Bundle":
        bundle = cls(transcript)
        bundle.records, bundle.used = records, used
        return bundle


@runtime_checkable
class LearningGame(Protocol):
    def learning_plan(self, genes: Sequence[Gene]) -> LearningPlan:
        """Raises SettingError, keyed as in a job, if the game can't learn as it is set up."""

    def transcribe(self, pairings: Sequence[Pairing]) -> Results:
        """Play games to learn from. Give a transcript of each: a few bytes from which its examples can be rebuilt."""

    def examples(self, transcripts: Sequence[bytes], weights: Weights) -> Iterable[Examples]:
        """Yield the examples in some transcripts. `weights` are the learner's, and their layout places each gene."""


@runtime_checkable
class SurveyingGame(LearningGame, Protocol):
    """A game that must study its program before it can make its plan. It learns by one fit to all its games."""

    def survey(self, genes: Sequence[Gene], own: Weights, copies: NDArray[np.int64]) -> tuple[bytes, Sequence[str]]:
        """Return the findings, and notes for the user. Raises SettingError, keyed as in a job.

        `own` are the program's own weights. `copies` has, for each place, the first place that is one weight with it,
        or -1 if it is not to learn.
        """

    def annotate(self, transcripts: Sequence[bytes], layout: Layout) -> Sequence[bytes]:
        """Return the transcripts with what only the program can tell of them, which `examples` needs."""


@runtime_checkable
class RecordReadingGame(LearningGame, Protocol):
    """A game that can also learn from a user's records."""

    record_suffixes: Sequence[str]  # Which files of a folder it reads, in lower case.

    def read_records(self, path: Path, start: Weights) -> Iterable[bytes | InputError]:
        """Yield a transcript of each game in a file, or the error that says why that game can't be used."""
