"""Every seed of a run derives from the job's seed and its place in the run, never from timing or workers."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np


class Use(IntEnum):
    """A seed's last four bits name its use, so no measurement can meet a seed of training."""

    OPTIMIZER = 0
    SCHEDULE = 1
    TRAINING = 2
    YARDSTICK = 3
    ANCHOR = 4
    PLAYOFF = 5
    VERDICT = 6
    MATCH = 7


@dataclass(frozen=True)
class Seeds:
    job_seed: int
    stage: int = 0
    generation: int = 0

    def take(self, use: Use, count: int) -> list[int]:
        """Return `count` seeds below 2**53, which JSON carries exactly. A longer list starts the same way."""
        sequence = np.random.SeedSequence(self.job_seed, spawn_key=(self.stage, self.generation, use))
        return [bits >> 15 << 4 | use for bits in sequence.generate_state(count, np.uint64).tolist()]
