"""A stage of a job, ready to play, and how many pairings each of its parts takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.game import Game
from engine.genes import Gene
from engine.options import Options
from evolve.games.loading import GameSpec
from evolve.jobs.genes.rules import ConfiguredGene, Tie
from evolve.jobs.genes.ties import with_source_ties
from evolve.jobs.learning_rules import Learning
from evolve.jobs.players import Entrant
from evolve.jobs.schema import StageSettings
from evolve.source.builds import is_built

Keys = frozenset[tuple[str, str]]  # Each is a section, and a key in it.


@dataclass(frozen=True)
class Stage:
    settings: StageSettings
    spec: GameSpec
    game: Game
    genes: Sequence[Gene]  # As declared, before the stage narrows them.
    configured_genes: Sequence[ConfiguredGene]
    opponents: Sequence[Entrant]
    yardsticks: Sequence[Entrant]
    learning: Learning | None = None
    open_keys: Keys = frozenset()  # The sizes that are left to its budget. Until that is known, they have usual values.
    starts_as_source: bool = False  # Its start is the engine as the user wrote it.
    source_ties: Mapping[str, Sequence[Tie]] = field(default_factory=dict)  # For whichever genes don't learn.

    @property
    def free_count(self) -> int:
        """The weights that evolve. Cells that a symmetry ties count once."""
        return sum(gene.free_count for gene in self.configured_genes)

    @property
    def evolving_count(self) -> int:
        """Those of them that games alone move."""
        learnt = self.learning.genes if self.learning else ()
        return sum(each.free_count for each in self.configured_genes if each.gene.name not in learnt)

    @property
    def meets_all(self) -> bool:
        """Does each individual meet all the others in a round?"""
        settings = self.settings
        return settings.tournament.pairing == "round_robin" and not (self.is_solo or settings.optimizer.has_own_rivals)

    @property
    def is_solo(self) -> bool:
        """Is each player judged alone, by its reward, rather than by Elo against others?"""
        return self.game.seats == 1 or self.settings.seat is not None

    @property
    def deeper_search(self) -> Options:
        """A source's numbers will ship, so its verdict is repeated with these options, if the game has any."""
        return self.game.deeper_search() if is_built(self.game) and not self.is_solo else {}

    def with_learning(self, learning: Learning | None) -> "Stage":
        configured = with_source_ties(self.configured_genes, self.source_ties, learning.genes if learning else ())
        return replace(self, learning=learning, configured_genes=configured)

    def with_sizes(self, **sections: Mapping[str, Any]) -> "Stage":
        """Return the stage with these keys set, and no longer open."""
        changes = {name: getattr(self.settings, name).model_copy(update=keys) for name, keys in sections.items()}
        still_open = frozenset((name, key) for name, key in self.open_keys if key not in sections.get(name, ()))
        return replace(self, settings=self.settings.model_copy(update=changes), open_keys=still_open)

    def round_pairings(self, population: int) -> int:
        """Count the pairings that one individual adds to a round."""
        if self.is_solo:
            return self._alone(1)
        tournament = self.settings.tournament
        rivals = population - 1 if self.meets_all else tournament.pairing != "none"
        return rivals + 2 * (len(self.opponents) + tournament.past_champions)

    def generation_pairings(self) -> int:
        population, tournament = self.settings.optimizer.population, self.settings.tournament
        if self.is_solo:
            return population * self._alone(tournament.rounds)
        odd_one_out = population % 2 * (tournament.pairing != "none" and not self.meets_all)
        return tournament.rounds * (population * self.round_pairings(population) + odd_one_out)

    def panel_pairings(self, pairs: int, rivals: float | None = None, own: float = 1) -> float:
        """Count a measurement or a verdict. The `rivals` are usually the start, generation 0's best and the yardsticks.

        With a price in place of each player, that of a lone player's `own` games too, this gives their cost.
        """
        rivals = 2 + len(self.yardsticks) if rivals is None else rivals
        return (rivals + own) * self._alone(pairs) if self.is_solo else 2 * pairs * rivals

    def ranking_pairings(self, candidates: int, pairs: int) -> int:
        """Count a playoff's, without its verdict."""
        return candidates * (self._alone(pairs) if self.is_solo else (candidates - 1) * pairs)

    def _alone(self, seeds: int) -> int:
        return (1 if self.game.exact else seeds) * max(len(self.opponents), 1)
