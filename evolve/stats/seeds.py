"""Every seed of a run derives from the job's seed and its place in the run, never from timing or workers."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.chance import SEED_USE_BITS

_FREE_BITS = 53 - SEED_USE_BITS


class Stream(IntEnum):
    """A seed's last four bits name its stream, so no measurement can meet a seed of training."""

    OPTIMIZER = 0
    SCHEDULE = 1
    TRAINING = 2
    YARDSTICK = 3
    RATING = 4
    PLAYOFF = 5
    VERDICT = 6
    MATCH = 7
    PANEL = 8


_CHECKS = {Stream.VERDICT: Stream.PLAYOFF}  # Games that check what other games chose.


@dataclass(frozen=True)
class Seeds:
    job_seed: int
    stage: int = 0
    generation: int = 0
    book_size: int = 0  # Of the game's opening book, if it has one.

    def take(self, stream: Stream, count: int) -> list[int]:
        """Return `count` seeds below 2**53, which JSON carries exactly. In a match, a longer list starts the same way.

        With a book, they stand for each of its openings once before any repeats.
        """
        bits = self._bits(stream, count)
        if (size := self.book_size) and stream not in (Stream.OPTIMIZER, Stream.SCHEDULE):
            bits = bits % ((1 << _FREE_BITS) // size) * size + self._book_indices(stream, count)
        seeds: list[int] = (bits << SEED_USE_BITS | stream).tolist()
        return seeds

    def _bits(self, stream: Stream, count: int) -> NDArray[np.int64]:
        sequence = np.random.SeedSequence(self.job_seed, spawn_key=(self.stage, self.generation, stream))
        return (sequence.generate_state(count, np.uint64) >> 64 - _FREE_BITS).astype(np.int64)

    def _book_indices(self, stream: Stream, count: int) -> NDArray[np.int32]:
        """Take openings from the stage's shuffled book. Training goes on where the last generation left off.

        Any other stream starts at a random offset. A check goes backward from the offset of the games that it checks,
        so that they share as few openings as can be.
        """
        offset = (
            self.generation * count if stream == Stream.TRAINING else int(self._bits(_CHECKS.get(stream, stream), 1)[0])
        )
        turns = -1 - np.arange(count) if stream in _CHECKS else np.arange(count)
        return _shuffled(self.job_seed, self.stage, self.book_size)[(offset + turns) % self.book_size]


@lru_cache(maxsize=1)
def _shuffled(job_seed: int, stage: int, size: int) -> NDArray[np.int32]:
    rng = np.random.default_rng(np.random.SeedSequence(job_seed, spawn_key=(stage,)))
    return rng.permutation(np.arange(size, dtype=np.int32))
