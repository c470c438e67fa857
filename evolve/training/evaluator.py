"""How a stage tells better players from worse: by their games against each other, or each alone by its reward."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from engine.game import Player
from evolve.stats.elo import Elo, Estimate
from evolve.stats.seeds import Seeds
from evolve.training.tournament import Standings

ELO, REWARD = "elo", "reward"


class Metric(NamedTuple):
    """A lead over a yardstick in ELO or REWARD, or an exact figure in its own unit."""

    name: str
    unit: str
    estimate: Estimate
    games: int = 0
    score: float | None = None


@dataclass(frozen=True)
class Anchor:
    """What progress is measured from: the stage's start or, once that is outgrown, a snapshot."""

    player: Player
    elo: Elo  # Over the stage's start.


@dataclass(frozen=True)
class Measurement:
    anchor: Anchor  # For the next measurement.
    games: int
    metrics: list[Metric] = field(default_factory=list)
    elo: Elo | None = None  # Over the stage's start.


class Evaluator(Protocol):
    def compete(
        self, population: Sequence[Player], rivals: list[tuple[int, int]] | None, past: Sequence[Player], seeds: Seeds
    ) -> Standings:
        """Play a generation's games. The standings begin with the population."""

    def measure(self, player: Player, anchor: Anchor, yardsticks: Sequence[Player], seeds: Seeds) -> Measurement: ...

    def rank(self, candidates: Sequence[Player], seeds: Seeds) -> Standings:
        """Play the playoff's games."""

    def verdict(self, champion: Player, others: Sequence[Player], seeds: Seeds) -> tuple[list[dict[str, Any]], int]:
        """Return the champion's record against each of `others`, as provenance keeps it, and the games played."""
