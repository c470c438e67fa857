"""Foreseeing a stage's time from that of its latest generations."""

import itertools
import math
from collections import deque
from collections.abc import Sequence
from statistics import median

from evolve.jobs.job import Stage
from evolve.store.history import Entry
from evolve.training.costs import generation_cost, panel_cost, playoff_cost
from evolve.training.fitting import fitted_playoff
from evolve.training.monitor import is_measured

_REMEMBERED = 3


class Pace:
    def __init__(self, stage: Stage, earlier: Sequence[Entry] = ()) -> None:
        """`earlier` are the stage's latest generations, if it has been resumed."""
        self._stage, self._every = stage, stage.settings.yardsticks.every
        self._plain: deque[float] = deque(maxlen=_REMEMBERED)
        self._measured: deque[float] = deque(maxlen=_REMEMBERED)
        for before, entry in itertools.pairwise(earlier):
            if before.row.seconds and entry.row.seconds:
                self.note(entry.row.generation, entry.row.seconds - before.row.seconds)

    @property
    def is_known(self) -> bool:
        return bool(self._plain or self._measured)

    def note(self, generation: int, seconds: float) -> None:
        if generation == 1:  # Generation 0 may have waited for a compiler.
            self._measured.clear()
        (self._measured if is_measured(generation, self._every) else self._plain).append(max(seconds, 1e-4))

    def generation(self, number: int) -> float:
        times = self._measured if is_measured(number, self._every) else self._plain
        return median(times or self._plain or self._measured or [0])

    def generations(self, count: int) -> float:
        plain, measured = (median(times or self._plain or self._measured) for times in (self._plain, self._measured))
        return count * (plain + max(measured - plain, 0) / self._every)

    @property
    def a_pairing(self) -> float:
        """The mean time of a playoff's, which may include slow yardsticks."""
        stage, playoff = self._stage, self._stage.settings.playoff
        training, measuring = generation_cost(stage), panel_cost(stage, stage.settings.yardsticks.pairs)
        if not self._plain or not self._measured:
            return median(self._plain or self._measured or [1e-4]) / (training + measuring * bool(self._measured))
        usual = min(median(self._plain) / training, median(self._measured) / (training + measuring))
        in_verdict = max((median(self._measured) - median(self._plain)) / measuring, usual)
        return usual + (in_verdict - usual) * panel_cost(stage, playoff.verdict_pairs) / playoff_cost(stage, playoff)

    def playoff(self, seconds: float = math.inf) -> float:
        """Return the time of the playoff that best fits in so many seconds."""
        stage, a_pairing = self._stage, self.a_pairing
        whole = playoff_cost(stage, stage.settings.playoff) * a_pairing
        return (
            whole if whole <= seconds else playoff_cost(stage, fitted_playoff(stage, seconds / a_pairing)) * a_pairing
        )
