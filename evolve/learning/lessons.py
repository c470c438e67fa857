"""The tasks that learning gives the workers. Each result depends on its task alone."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engine.game import Game
from engine.genes import Gene, Vector
from engine.learning import LearningGame
from evolve.games.loading import GameSpec
from evolve.learning.batches import Batch, Loss, batches
from evolve.learning.scales import calibrate, fitted_scale
from evolve.learning.space import Space
from evolve.learning.state import Scales
from evolve.workers.shipping import Shared

Losses = dict[str, Loss]  # By the kind of example.


class Calibration(NamedTuple):
    spec: GameSpec
    space: Shared[Space]
    ranges: Sequence[Gene]  # Each gene's range and kind.
    transcripts: Sequence[bytes]
    guess: float | None  # At the value scale, if the game has one.

    def perform(self, game: Game) -> tuple[Scales, Vector]:
        """Return the scales, and the genome from which to learn at them."""
        from evolve.learning.scale_trial import best_fit  # It imports Numba.

        space = self.space.value
        origin = np.zeros(space.genome.size)
        start = space.genome.freeze(origin)
        sample = list(batches(cast(LearningGame, game), self.transcripts, start))
        if self.guess:
            scale = fitted_scale(sample, start, self.guess)
            return Scales(scale, scale, np.ones(len(self.ranges))), origin
        return best_fit(space, sample, self.ranges, calibrate(sample, start, self.ranges, space.is_learnt))


class Learnt(NamedTuple):
    genome: Vector
    accumulators: NDArray[np.float32]
    feature_scales: Vector
    training: Losses
    held_out: Losses
    before: Loss  # On the lesson's first positions.
    after: Loss


class Lesson(NamedTuple):
    """One child learns from some games, in their order, and is then tested on others."""

    spec: GameSpec
    space: Shared[Space]
    scales: Scales
    genome: Vector
    accumulators: NDArray[np.float32] | None
    rate: float
    decay: float  # The λ of TD(λ).
    l2: float
    transcripts: Sequence[bytes]
    held_out: Sequence[bytes]

    def perform(self, game: Game) -> Learnt:
        from evolve.learning.learner import Learner  # Numba is slow to import, and only the workers need it.

        teaching, learner = (
            cast(LearningGame, game),
            Learner(self.space.value, self.genome, self.accumulators, self.scales),
        )
        training, held_out = defaultdict[str, Loss](Loss), defaultdict[str, Loss](Loss)
        probe: list[Batch] = []
        before = Loss()
        for batch in batches(teaching, self.transcripts, learner.weights):
            if not probe:
                probe.append(batch)
                before += learner.measure(batch)
            training[batch.kind] += learner.learn(batch, self.rate, self.decay, self.l2)
        for batch in batches(teaching, self.held_out, learner.weights):
            held_out[batch.kind] += learner.measure(batch)
        after = sum(map(learner.measure, probe), Loss())
        return Learnt(*learner.outcome(), learner.feature_scales, dict(training), dict(held_out), before, after)
