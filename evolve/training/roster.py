"""The weights that a stage remembers, as players with names."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from engine.game import UNTUNED, Player
from engine.genes import Layout, Vector, Weights
from evolve.games.identity import identity
from evolve.jobs.genes.rules import ConfiguredGene
from evolve.jobs.players import find_player
from evolve.jobs.stage import Stage
from evolve.optimizers.genome import Genome
from evolve.source.builds import is_built
from evolve.training.snapshots import OWN_ENGINE, START
from evolve.training.state import StageState

FIRST_BEST = "generation 0's best"


class Roster:
    def __init__(self, stage: Stage, state: StageState) -> None:
        self._stage, self._state = stage, state
        self._layout = Layout.of(stage.genes)
        new_genes = np.zeros(len(stage.genes)) if state.new_genes is None else state.new_genes
        genes = [
            ConfiguredGene(configured.gene, frozen=True) if is_new else configured
            for configured, is_new in zip(stage.configured_genes, new_genes, strict=True)
        ]
        self.genome = Genome(genes, Weights(self._layout, state.start))
        self.start = Player(self.genome.freeze(np.zeros(self.genome.size)), name=START)
        # Self-play's best individual is mostly lucky, and the other optimisers only probe around their mean.
        optimizer = stage.settings.optimizer
        breeds_elites = stage.game.exact if optimizer.has_model else optimizer.kind == "ga"
        self.incumbent_is_best = stage.is_solo and breeds_elites

    def player(self, weights: Vector | None, name: str) -> Player:
        assert weights is not None
        return Player(Weights(self._layout, weights), name=name)

    def incumbent(self, weights: Vector, generation: int) -> Player:
        """Name the player that stands for a generation: its best individual or its mean."""
        return self.player(weights, f"generation {generation}'s {'best' if self.incumbent_is_best else 'mean'}")

    def past_champions(self, most: int) -> list[Player]:
        return [self.incumbent(weights, generation) for generation, weights in self._state.hall_of_fame[:most]]

    def yardsticks(self) -> list[Player]:
        """The user's own engine is always one. If the job doesn't list it, it has the games of generation 0's best.

        A source has no use for that player, which would cost a build and half of its verdict.
        """
        first_best, others = self.player(self._state.first_best, FIRST_BEST), self._other_yardsticks
        has_room = len(others) <= len(self._stage.yardsticks) and not is_built(self._stage.game)
        return [first_best, *others] if has_room and identity(first_best) != identity(self.start) else others

    @cached_property
    def _other_yardsticks(self) -> list[Player]:
        """Leave out any that is the start, or an earlier one, under another name."""
        game, genes = self._stage.game, self._stage.genes
        own = [find_player(OWN_ENGINE, game, genes, Path()).player] if OWN_ENGINE in game.fixed_players else []
        untuned = game.untuned_values(genes) if own else {}
        starts_untuned = bool(untuned) and all(
            name in untuned and np.array_equal(untuned[name], self.start[name]) for name in self._layout.names
        )
        known = {identity(player): player for player in [self.start, *[UNTUNED] * starts_untuned]}
        listed = (
            replace(player, name=f"{OWN_ENGINE}.json") if file and player.name == OWN_ENGINE else player
            for player, file in ((entrant.player, entrant.file) for entrant in self._stage.yardsticks)
        )
        return [player for player in [*own, *listed] if known.setdefault(identity(player), player) is player]
