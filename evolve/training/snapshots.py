"""The frozen players that a stage keeps, by which its progress is rated."""

import math
from dataclasses import dataclass, field
from typing import Protocol

from engine.genes import Weights
from evolve.stats.ratings import Match

START = "the start"  # Its name in a history and in an outcome,
OWN_ENGINE = "defaults"  # and that of the source's own numbers, or of a program whose genes nothing sets.
START_SNAPSHOT = -1  # Any other snapshot is known by its generation.
MAX_SNAPSHOTS, MAX_SNAPSHOT_WEIGHTS = 32, 30_000_000  # That a stage keeps, its start included.

_UNSPACED = 128  # Measurements. With each doubling after these, snapshots come half as often.


@dataclass
class ProgressRecord:
    """What the measuring of a stage remembers. It holds no weights, and counts games by their pairings."""

    measurements: int = 0
    kept: list[int] = field(default_factory=lambda: [START_SNAPSHOT])  # Oldest first.
    matches: list[Match[int]] = field(default_factory=list)  # Those of snapshots that are gone still count.
    usual_games: int = 0  # Of training, and against the yardsticks.
    panel_games: int = 0  # Added, for the population against the panel.
    rating_games: int = 0  # Added, between snapshots.
    rated_from: int = 0  # Earlier snapshots were rated under other rules, and meet no later one.


class SnapshotStore(Protocol):
    def add(self, generation: int, weights: Weights) -> None:
        """Hold a snapshot for as long as the stage's record keeps it."""

    def get(self, generation: int) -> Weights | None:
        """Return None if the snapshot has been lost."""


def spacing(measurement: int) -> int:
    """Return how many measurements apart the snapshots are by now. It keeps the fit small however long the run."""
    return 1 << (measurement // _UNSPACED).bit_length()


def thinned(kept: list[int], weights_each: int) -> list[int]:
    """Drop the snapshots that leave the least gaps, on a scale that favours the fast early generations."""
    kept = list(kept)
    while len(kept) > min(MAX_SNAPSHOTS, MAX_SNAPSHOT_WEIGHTS // weights_each):
        places = [math.sqrt(generation - START_SNAPSHOT) for generation in kept]
        gaps = [after - before for before, after in zip(places, places[2:], strict=False)]
        del kept[1 + gaps.index(min(gaps))]
    return kept
