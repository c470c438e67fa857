"""A game's chance: which opening of a book its seed stands for, and whether two games drew the same."""

from random import Random
from typing import Any

SEED_USE_BITS = 4  # The last bits of a seed name what the trainer uses it for.

_TOO_MANY_TO_REPEAT = 1 << 48


def book_place(seed: int, size: int) -> int:
    """Return which of a book's openings a seed stands for. The trainer deals seeds so that each has its turn."""
    return (seed >> SEED_USE_BITS) % size


class TracedRandom(Random):
    """Draws what Random draws, and remembers the outcomes of randrange, choice, shuffle and the like."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._seed, self._ways = seed, 1
        self._draws: list[tuple[int, int]] = []

    def _randbelow(self, bound: int) -> int:
        """Random draws all its whole numbers through this."""
        drawn: int = Random._randbelow(self, bound)  # type: ignore[attr-defined]
        if self._ways < _TOO_MANY_TO_REPEAT:
            self._ways *= bound
            self._draws.append((bound, drawn))
        return drawn

    def getstate(self) -> tuple[Any, ...]:
        self._ways = _TOO_MANY_TO_REPEAT  # What a copy draws can't be seen.
        return super().getstate()

    def digest(self) -> int:
        """Return a number that is equal for equal draws, or 0 if they were too many, or not all whole numbers."""
        if self._ways >= _TOO_MANY_TO_REPEAT:
            return 0
        replay = Random(self._seed)
        for bound, _ in self._draws:
            replay.randrange(bound)
        return hash(tuple(self._draws)) if replay.random() == self.random() else 0
