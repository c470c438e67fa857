"""One child's weights while it learns, in a worker."""

import numpy as np
from numpy.typing import NDArray

from engine.genes import Vector
from engine.kernels.jit import compiled
from evolve.learning.batches import VALUE, Batch, Loss
from evolve.learning.kernels import ACCUMULATOR, START, UNIT, WEIGHT, Model, learn_choices, learn_values
from evolve.learning.scales import typical_features
from evolve.learning.space import Space
from evolve.learning.state import Scales

_FIRST_ACCUMULATOR = 10.0  # It keeps a rare weight's first steps small.


class Learner:
    def __init__(self, space: Space, genome: Vector, accumulators: NDArray[np.float32] | None, scales: Scales) -> None:
        self._space, self._genome, self._scales = space, genome, scales
        self.weights = space.genome.freeze(genome)
        self.feature_scales = scales.features
        self._parameters = np.zeros((space.genome.size + len(space.genome.frozen_values), 4), np.float32)
        self._parameters[space.slots, WEIGHT] = self.weights.vector
        self._free = free = self._parameters[: space.genome.size]
        np.copyto(free[:, WEIGHT], space.genome.origin + genome * space.genome.steps, where=space.learns)
        free[:, ACCUMULATOR] = _FIRST_ACCUMULATOR if accumulators is None else accumulators
        free[:, START] = space.genome.origin
        self._before = free[:, WEIGHT].copy()
        self._gradient = np.zeros(len(self._parameters), np.float32)
        self._set_units()

    def learn(self, batch: Batch, rate: float, decay: float, l2: float) -> Loss:
        """Each position's loss is taken before it is learnt from."""
        self._notice_new_features(batch)
        return self._pass_over(batch, rate / self._scales.damping, decay, l2)

    def measure(self, batch: Batch) -> Loss:
        return self._pass_over(batch, 0.0, 1.0, 0.0)

    def outcome(self) -> tuple[Vector, NDArray[np.float32]]:
        """Return the genome and the accumulators. A weight that saw no example stays exactly as it was."""
        change = (self._free[:, WEIGHT] - self._before) / self._space.genome.steps
        return self._space.genome.clip(self._genome + change), self._free[:, ACCUMULATOR].copy()

    def _pass_over(self, batch: Batch, rate: float, decay: float, l2: float) -> Loss:
        scale = self._scales.value if batch.kind == VALUE else self._scales.choice
        model = Model(self._parameters, self._space.slots, float(scale), float(rate), float(l2))
        examples = (model, batch.rows, batch.group_starts, batch.by_row)
        if batch.kind == VALUE:
            nats, hits = compiled(learn_values)(*examples, batch.results, float(decay)), 0
        else:
            nats, hits = compiled(learn_choices)(*examples, np.empty(len(batch.by_row)), self._gradient)
        return Loss(batch.positions, float(nats), batch.blind_loss, int(hits))

    def _notice_new_features(self, batch: Batch) -> None:
        if (is_unknown := self._space.is_learnt & (self.feature_scales == 0)).any():
            typical = typical_features([batch], self.weights.layout)
            if typical[is_unknown].any():
                self.feature_scales = np.where(is_unknown, typical, self.feature_scales)
                self._set_units()

    def _set_units(self) -> None:
        sizes = self.feature_scales
        units = np.divide(1, sizes, out=np.zeros(len(sizes)), where=self._space.is_learnt & (sizes > 0))
        self._free[:, UNIT] = units[self._space.genome.gene_of_slot]
