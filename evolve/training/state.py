"""All that a stage remembers from one generation to the next."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.genes import Vector, Weights
from evolve.learning.state import LearningState
from evolve.optimizers.base import State
from evolve.training.snapshots import ProgressRecord


class PastChampion(NamedTuple):
    generation: int
    weights: Vector


@dataclass
class StageState:
    """Every vector but `average_genome` is a player's weights. Most that may be None are set by generation 0."""

    start: Vector
    generation: int = 0  # The next to be played.
    optimizer: State = field(default_factory=dict)
    first_best: Vector | None = None  # Generation 0's best individual.
    mean: Vector | None = None  # Of the last generation.
    average_genome: Vector | None = None  # A running average of the recent means.
    finalists: list[Vector] = field(default_factory=list)  # The last generation's best individuals.
    hall_of_fame: list[PastChampion] = field(default_factory=list)  # The latest measured players, newest first.
    progress: ProgressRecord = field(default_factory=ProgressRecord)
    learning: LearningState = field(default_factory=LearningState)
    new_genes: NDArray[np.bool_] | None = None  # Genes that the game gained during the stage, which stay frozen.

    def forget_games(self) -> None:
        """Let no game so far count with those to come, whose rules are others."""
        self.progress.rated_from, self.learning.games = self.generation, []
        self.optimizer = {key: value for key, value in self.optimizer.items() if not key.startswith("games.")}

    def add_genes(self, is_old: NDArray[np.bool_], defaults: Weights) -> None:
        """Widen every player to a game that has gained genes. `is_old` marks the genes that it had before."""

        def widened(weights: Vector) -> Vector:
            wide = defaults.vector.copy()
            wide[defaults.layout.by_place(is_old.tolist())] = weights
            return wide

        self.start, self.finalists = widened(self.start), [widened(finalist) for finalist in self.finalists]
        self.first_best, self.mean = (
            None if weights is None else widened(weights) for weights in (self.first_best, self.mean)
        )
        self.hall_of_fame = [past._replace(weights=widened(past.weights)) for past in self.hall_of_fame]
        new_genes = ~is_old
        new_genes[is_old] = False if self.new_genes is None else self.new_genes
        self.new_genes = new_genes
        if scales := self.learning.scales:
            features, scales.features = scales.features, np.zeros(len(is_old))
            scales.features[is_old] = features
