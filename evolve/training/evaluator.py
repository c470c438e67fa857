"""How a stage tells better players from worse: by their games against each other, or each alone by its reward."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from engine.game import Player
from evolve.stats.elo import Elo, Estimate
from evolve.stats.ratings import Match
from evolve.stats.seeds import Seeds
from evolve.training.tournament import Standings

ELO, REWARD, PANEL = "elo", "reward", "reward against the panel"
BEST, POPULATION, MEAN_WEIGHTS = "the best individual", "the population", "the mean weights"  # Who meets the panel.


class Metric(NamedTuple):
    """A lead over a yardstick in ELO or REWARD, a mean reward against the PANEL, or a figure in its own unit."""

    name: str
    unit: str
    estimate: Estimate
    games: int = 0
    score: float | None = None


@dataclass(frozen=True)
class Measurement:
    games: int
    metrics: list[Metric] = field(default_factory=list)
    matches: list[Match[int]] = field(default_factory=list)  # Between snapshots.
    elo: Elo | None = None  # Over the stage's start, by a fit of all such matches so far.

    def __add__(self, other: "Measurement") -> "Measurement":
        return Measurement(self.games + other.games, self.metrics + other.metrics, self.matches + other.matches)


class Evaluator(Protocol):
    def compete(
        self, population: Sequence[Player], rivals: list[tuple[int, int]] | None, past: Sequence[Player], seeds: Seeds
    ) -> Standings:
        """Play a generation's games. The standings begin with the population."""

    def measure(self, player: Player, panel: Sequence[Player], seeds: Seeds) -> Measurement:
        """Measure a generation's incumbent against the stage's start, which comes first, and its yardsticks."""

    def rank(self, candidates: Sequence[Player], seeds: Seeds) -> Standings:
        """Play the playoff's games."""

    def verdict(self, champion: Player, others: Sequence[Player], seeds: Seeds) -> tuple[list[dict[str, Any]], int]:
        """Return the champion's record against each of `others`, as provenance keeps it, and the games played."""
