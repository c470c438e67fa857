"""A game's examples, checked and in the types that the kernels take. Kernels check no index themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import shown
from engine.genes import Vector, Weights
from engine.learning import ChoiceExamples, Features, LearningGame, ValueExamples

VALUE, CHOICE, ADVANTAGE = "value", "choice", "advantage"

_BYTES_A_BATCH = 4096  # Of transcripts. Their examples can take a thousand times the space.


class Rows(NamedTuple):
    """Features that have been checked."""

    starts: NDArray[np.int64]
    cells: NDArray[np.int32]
    values: NDArray[np.float32]  # Empty if all are 1.
    offsets: NDArray[np.float64]


class Batch(NamedTuple):
    kind: str
    rows: Rows
    group_starts: NDArray[np.int64]  # The first row of each game (VALUE) or position.
    by_row: Vector  # The sides (VALUE) or the targets.
    results: Vector  # Of each game (VALUE), or the advantage of each choice (ADVANTAGE).

    @property
    def positions(self) -> int:
        return len(self.by_row) if self.kind == VALUE else len(self.group_starts) - 1

    @property
    def blind_loss(self) -> float:
        """The total loss of a player who knows nothing."""
        if self.kind == ADVANTAGE:
            return float(self.results @ self.results / 2)
        return float(np.log(2) * len(self.by_row) if self.kind == VALUE else np.log(np.diff(self.group_starts)).sum())


@dataclass(frozen=True)
class Loss:
    """Totals over some positions."""

    positions: int = 0
    nats: float = 0.0
    blind_nats: float = 0.0  # Of a player who knows nothing.
    hits: int = 0  # Positions whose top move was the one chosen.

    @property
    def mean(self) -> float:
        return self.nats / self.positions

    def __add__(self, other: "Loss") -> "Loss":
        return Loss(
            self.positions + other.positions,
            self.nats + other.nats,
            self.blind_nats + other.blind_nats,
            self.hits + other.hits,
        )


def batches(game: LearningGame, transcripts: Sequence[bytes], weights: Weights) -> Iterator[Batch]:
    """Raises ValueError if the game's examples are unsound."""
    sizes = np.cumsum([0, *map(len, transcripts)])[:-1] // _BYTES_A_BATCH
    cuts = [*np.unique(sizes, return_index=True)[1].tolist(), len(transcripts)]
    for first, end in pairwise(cuts):
        for examples in game.examples(transcripts[first:end], weights):
            yield _checked(examples, sum(weights.layout.sizes))


def _checked(examples: object, places: int) -> Batch:
    if not isinstance(examples, ValueExamples | ChoiceExamples):
        raise ValueError(f"`examples` gave {shown(examples)}. Give ValueExamples or ChoiceExamples")
    rows = _rows(examples.features, places)
    count = len(rows.offsets)
    if isinstance(examples, ValueExamples):
        starts = _starts("game_starts", examples.game_starts, count)
        sides, results = (
            _numbers("sides", examples.sides, count),
            _numbers("results", examples.results, len(starts) - 1),
        )
        if (np.abs(sides) != 1).any() or (np.abs(results) > 1).any():
            raise ValueError("each of the examples' `sides` must be +1 or -1, and their `results` from -1 to 1")
        return Batch(VALUE, rows, starts, sides, results)
    starts, targets = (
        _starts("position_starts", examples.position_starts, count),
        _numbers("targets", examples.targets, count),
    )
    totals = np.diff(np.concatenate([[0], np.cumsum(targets)])[starts])
    if (targets < 0).any() or (np.abs(totals - 1) > 1e-3).any():
        raise ValueError("the `targets` of each position must be shares that add up to 1")
    if examples.advantages is None:
        return Batch(CHOICE, rows, starts, targets, np.zeros(0))
    return Batch(ADVANTAGE, rows, starts, targets, _numbers("advantages", examples.advantages, len(starts) - 1))


def _rows(features: Features, places: int) -> Rows:
    cells = np.ravel(features.cells)
    if len(cells) and not 0 <= cells.min() <= cells.max() < places:
        raise ValueError(f"the features' `cells` must be places in the weights' vector, from 0 to {places - 1}")
    starts = _starts("starts", features.starts, len(cells))
    values = (
        np.zeros(0, np.float32) if features.values is None else _numbers("values", features.values, len(cells), "f")
    )
    offsets = _numbers(
        "offsets", np.zeros(len(starts) - 1) if features.offsets is None else features.offsets, len(starts) - 1
    )
    return Rows(starts, np.require(cells, np.int32, ["C", "W"]), values, offsets)


def _starts(name: str, given: ArrayLike, end: int) -> NDArray[np.int64]:
    starts = np.require(np.ravel(given), np.int64, ["C", "W"])
    if not len(starts) or starts[0] != 0 or starts[-1] != end or (np.diff(starts) < 0).any():
        raise ValueError(f"the examples' `{name}` must rise from 0 to {end}")
    return starts


def _numbers(name: str, given: ArrayLike, count: int, kind: str = "d") -> NDArray[Any]:
    numbers = np.require(np.ravel(given), kind, ["C", "W"])
    if len(numbers) != count or not np.isfinite(numbers).all():
        raise ValueError(f"the examples' `{name}` must be {count} finite numbers")
    return numbers
