"""One child's weights while it learns, in a worker."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.genes import Vector, Weights
from engine.kernels.jit import compiled
from evolve.learning.batches import ADVANTAGE, VALUE, Batch, Loss
from evolve.learning.kernels import PARAMETER, Model, learn_advantages, learn_choices, learn_values, load, unload
from evolve.learning.scales import typical_features
from evolve.learning.space import Space
from evolve.learning.state import Scales

_FIRST_ACCUMULATOR = 10.0  # It keeps a rare weight's first steps small.
_ADVANTAGE_NOISE = 2.0  # Times the typical advantage, so that errors are about as large as those of a choice.


class _ChildWeights(Weights):
    """Most games read only the layout, so the values are worked out when they are first asked for."""

    def __init__(self, space: Space, genome: Vector) -> None:
        self.layout, self._space, self._genome = space.genome.layout, space, genome

    @cached_property
    def vector(self) -> Vector:  # type: ignore[override]
        return self._space.genome.freeze(self._genome).vector


class Learner:
    def __init__(self, space: Space, genome: Vector, accumulators: NDArray[np.float32] | None, scales: Scales) -> None:
        self._space, self._scales, self.feature_scales = space, scales, scales.features
        self.weights, size = _ChildWeights(space, genome), space.genome.size
        accumulators = np.full(size, _FIRST_ACCUMULATOR, np.float32) if accumulators is None else accumulators.copy()
        self._before = genome
        self._child = genome.copy(), accumulators, space.genome.origin, space.genome.steps
        self._parameters = np.zeros(size + len(space.genome.frozen_values), PARAMETER)
        compiled(load)(self._parameters, *self._child)
        self._parameters["weight"][size:] = space.genome.frozen_values
        if not space.learns.all():  # The other genes count as they play: rounded, or as their choices.
            is_fixed = ~space.is_learnt[self.weights.layout.gene_of_place]
            self._parameters["weight"][space.slots[is_fixed]] = self.weights.vector[is_fixed]
        self._gradient = np.zeros(len(self._parameters), np.float32)
        self._advantages = Loss()  # Those so far, for their typical size.
        self._set_units()

    def learn(self, batch: Batch, rate: float, decay: float, l2: float) -> Loss:
        """Each position's loss is taken before it is learnt from."""
        self._notice_new_features(batch)
        return self._pass_over(batch, rate / self._scales.damping, decay, l2)

    def measure(self, batch: Batch) -> Loss:
        return self._pass_over(batch, 0.0, 1.0, 0.0)

    def outcome(self) -> tuple[Vector, NDArray[np.float32]]:
        """Return the genome and the accumulators."""
        compiled(unload)(self._parameters, *self._child)
        genome, accumulators, *_ = self._child
        genome = self._space.smoothed(self._before, genome)
        return np.clip(genome, self._space.genome.low, self._space.genome.high, out=genome), accumulators

    def _pass_over(self, batch: Batch, rate: float, decay: float, l2: float) -> Loss:
        scale = self._scales.value if batch.kind == VALUE else self._scales.choice
        model = Model(self._parameters, self._space.slots, float(scale), float(rate), float(l2))
        examples = (model, batch.rows, batch.group_starts, batch.by_row)
        space = (np.empty(len(batch.by_row)), self._gradient)
        if batch.kind == VALUE:
            nats, hits = compiled(learn_values)(*examples, batch.results, float(decay)), 0
        elif batch.kind == ADVANTAGE:
            self._advantages += Loss(batch.positions, batch.blind_loss)
            noise = _ADVANTAGE_NOISE * math.sqrt(2 * self._advantages.mean) if self._advantages.nats else 1.0
            nats, hits = compiled(learn_advantages)(*examples, *space, batch.results, noise), 0
        else:
            nats, hits = compiled(learn_choices)(*examples, *space)
        return Loss(batch.positions, float(nats), batch.blind_loss, int(hits))

    def _notice_new_features(self, batch: Batch) -> None:
        if (is_unknown := self._space.is_learnt & (self.feature_scales == 0)).any():
            typical = typical_features([batch], self.weights.layout)
            if typical[is_unknown].any():
                self.feature_scales = np.where(is_unknown, typical, self.feature_scales)
                self._set_units()

    def _set_units(self) -> None:
        self._parameters["unit"][: self._space.genome.size] = self._space.units(self.feature_scales)
