"""When a stage's generations end, by its count or by the clock, and how long the run has to go."""

import math
import time
from collections.abc import Sequence

from evolve.jobs.job import Job
from evolve.run.budget.pace import Pace
from evolve.run.budget.shares import games_for, seconds_for
from evolve.store.checkpoint import Checkpoint
from evolve.store.history import Entry
from evolve.training.costs import stage_cost, training_cost
from evolve.training.fitting import PLAYOFF_SHARE, fitted_stage, with_settings, with_sizes
from evolve.training.timed_playoff import Deadline

_GRACE = 0.015  # Of a stage's time. It aims to end that much early, and may use that much more.
_PLAYOFF_MARGIN = 1.2
_PLAYOFF_FLOOR = 0.04  # Of a stage's time. The playoff may have that much even if the last generation ran late.


class Clock:
    """The seconds that a run has taken, over all its starts and resumes."""

    def __init__(self, seconds_before: float, began: float) -> None:
        self.origin = began - seconds_before  # By time.monotonic.

    def seconds(self) -> float:
        return time.monotonic() - self.origin


class Schedule:
    """For the stage that `state` is in. `recent` are the run's latest generations."""

    def __init__(self, job: Job, state: Checkpoint, clock: Clock, recent: Sequence[Entry]) -> None:
        self._job, self._state, self._clock, self._number = job, state, clock, state.stage
        stage, sizes = job.stages[state.stage], state.sizes.get(str(state.stage))
        stage = with_sizes(stage, sizes) if sizes else stage
        each, games_before = stage.game.games_a_pairing, state.games_before_stage
        if state.stage and not games_before:  # The first release noted none.
            games_before = state.games - each * training_cost(stage, state.generation)
        self._games = games_for(job, state.stage, games_before)
        if sizes and math.isinf(self._games) and stage.open_keys:  # A trial has sized it for its time.
            stage = with_settings(stage, playoff=stage.settings.playoff.model_copy(update=sizes["playoff"]))
        self.stage = fitted_stage(stage, self._games / each)
        self._seconds = seconds_for(job, state.stage, state.seconds_before_stage)
        self._end = state.seconds_before_stage + self._seconds * (1 - _GRACE)
        self.pace = Pace(self.stage, [entry for entry in recent if entry.row.stage == state.stage])
        self.closing_seconds = 0.0  # What the stage needs beside its games, at its end.

    @property
    def is_timed(self) -> bool:
        return math.isfinite(self._seconds)

    def has_room(self) -> bool:
        """May another generation begin? The first always may."""
        number = self._state.generation
        if number >= self.stage.settings.generations:
            return False
        if not number or not self.is_timed:
            return True
        needed = self.pace.generation(number) + self._playoff_seconds() + self.closing_seconds
        return self._clock.seconds() + needed <= self._end

    def deadline(self) -> Deadline | None:
        """Return the playoff's."""
        if not self.is_timed:
            return None
        job, settings = self._job, self.stage.settings
        is_last_chance = self._number == len(job.stages) - 1 or self._seconds == settings.budget.seconds
        has_more_games = not (job.settings.budget.games or settings.budget.games)
        fills = is_last_chance and has_more_games and self._state.generation < settings.generations
        least = min(self._playoff_seconds(), _PLAYOFF_FLOOR * self._seconds)
        at = max(self._clock.origin + self._end - self.closing_seconds, time.monotonic() + least)
        return Deadline(at, _GRACE * self._seconds, self.pace.a_pairing, fills)

    def seconds_left(self) -> float | None:
        """Estimate the rest of the run, as if later stages' games were as quick as this one's."""
        job, now, left = self._job, self._clock.seconds(), math.inf
        a_pairing = self.pace.a_pairing if self.pace.is_known else math.inf
        if self.pace.is_known:
            left = self.pace.generations(self.stage.settings.generations - self._state.generation) + self.pace.playoff()
        left = max(min(left, self._end - now), 0)
        games_left = (job.settings.budget.games or math.inf) - self._state.games_before_stage
        games_left -= self._games if math.isfinite(games_left) else 0
        for stage in job.stages[self._number + 1 :]:
            each = stage.game.games_a_pairing
            games = min(stage_cost(stage) * each, stage.settings.budget.games or math.inf, max(games_left, 1))
            left += min(games / each * a_pairing, stage.settings.budget.seconds)
            games_left -= games if math.isfinite(games) else 0
        left = max(min(left, job.settings.budget.seconds - now), 0)
        return left if math.isfinite(left) else None

    def _playoff_seconds(self) -> float:
        return self.pace.playoff(PLAYOFF_SHARE * self._seconds / _PLAYOFF_MARGIN) * _PLAYOFF_MARGIN
