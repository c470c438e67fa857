"""Choosing a scale by trial, where no one scale suits every gene.

A scale that is fine enough for an integer gene with a large feature, or that fits a start with large sums, may leave
other genes no reach within their ranges. Only the games can tell which of the genes matter.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.genes import Gene, Vector
from evolve.learning.batches import Batch, Loss
from evolve.learning.learner import Learner
from evolve.learning.scales import scale_within_ranges, typical_sum
from evolve.learning.space import Space
from evolve.learning.state import Scales

_RATIO, _MOST_TRIALS = 3.0, 12  # Between one scale that is tried and the next, unless that would make too many.
_RATE, _DECAY = 0.1, 1.0  # A trial learns the results themselves, which its loss is measured against.
_NEARLY = 0.8  # Of the best gain over knowing nothing. A coarse scale may gain a little by the luck of its rounding.


def best_fit(space: Space, sample: Sequence[Batch], genes: Sequence[Gene], largest: Scales) -> tuple[Scales, Vector]:
    """Return the largest scale that learns nearly as well as any, and the genome from which to learn at it."""
    origin = np.zeros(space.genome.size)
    smallest = scale_within_ranges(genes, largest.features, space.is_learnt)
    count = min(round(np.log(largest.value / smallest) / np.log(_RATIO)) + 1, _MOST_TRIALS)
    if count < 2:
        return largest, origin
    sums = typical_sum(sample, space.genome.freeze(origin))
    trials = [(largest, origin)] + [
        (replace(largest, value=scale, choice=scale), _shrunk_start(space, scale / max(sums, scale)))
        for scale in np.geomspace(largest.value, smallest, count)[1:].tolist()
    ]
    losses = [_loss_as_played(space, sample, genes, *trial) for trial in trials]
    gains = np.array([loss.blind_nats - loss.nats for loss in losses])
    return trials[int(np.argmax(gains >= min(_NEARLY * gains.max(), gains.max())))]


def _shrunk_start(space: Space, factor: float) -> Vector:
    """A weighted sum makes the same moves when all its weights shrink alike."""
    genome = space.genome
    return genome.clip(np.where(space.learns, (factor - 1) * genome.origin / genome.steps, 0.0))


def _loss_as_played(
    space: Space, sample: Sequence[Batch], genes: Sequence[Gene], scales: Scales, start: Vector
) -> Loss:
    """Learn from the sample, and measure the weights once they are clipped and rounded."""
    genome, learner = space.genome, Learner(space, start, None, scales)
    for batch in sample:
        learner.learn(batch, _RATE, _DECAY, 0.0)
    learnt, _ = learner.outcome()
    is_whole = np.array([gene.kind == "integer" for gene in genes])[genome.gene_of_slot]
    rounded = (np.rint(genome.origin + learnt * genome.steps) - genome.origin) / genome.steps
    return sum(map(Learner(space, np.where(is_whole, rounded, learnt), None, scales).measure, sample), Loss())
