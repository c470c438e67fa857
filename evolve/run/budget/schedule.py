"""When a stage's generations end, by its count or by the clock, and how long the run has to go."""

import math
import time
from collections import deque
from statistics import median_low
from typing import NamedTuple

from evolve.jobs.job import Job
from evolve.jobs.schema import MAX_PAIRS, PlayoffSettings
from evolve.run.budget import costs
from evolve.run.budget.costs import COUNT, Prices
from evolve.run.budget.fitting import PLAYOFF_SHARE, cut, fitted_playoff, sized
from evolve.run.budget.plan import Place, planned
from evolve.run.budget.shares import pairings_for, seconds_for
from evolve.store.checkpoint import Checkpoint
from evolve.training.monitor import is_measured

_EARLY = 0.015  # Of a stage's time. It aims to end that much early.
_PLAYOFF_FLOOR = 0.04  # Of a stage's time. The playoff may have that much even if the last generation ran late.


class Clock:
    """The seconds that a run has taken, over all its starts and resumes."""

    def __init__(self, seconds_before: float, began: float) -> None:
        self._origin = began - seconds_before  # By time.monotonic.

    def seconds(self) -> float:
        return time.monotonic() - self._origin


class _Timing(NamedTuple):
    pace: float  # The seconds that games took, over their price.
    rest: float  # The seconds that a generation took beside its games, as for lessons.


class Schedule:
    """For the stage that `state` is in. Without a trial's `prices`, all its pairings are taken to be alike."""

    def __init__(self, job: Job, state: Checkpoint, clock: Clock, prices: Prices | None = None) -> None:
        self._job, self._state, self._clock, self._prices = job, state, clock, prices or COUNT
        asked, games_before = job.stages[state.stage], float(state.games_before_stage)
        each = asked.game.games_a_pairing
        if state.stage and not games_before:  # The first release noted none.
            games_before = state.games - each * costs.training_cost(asked, state.generation)
        self._seconds = seconds_for(job, state.stage, state.seconds_before_stage)
        self._end = state.seconds_before_stage + self._seconds * (1 - _EARLY)
        pairings, seconds = pairings_for(job, state.stage, games_before), self._end - clock.seconds()
        stage = sized(asked, pairings, self._seconds if state.generation else max(seconds, 0), self._prices)
        if state.generation:  # Once it has begun, only its playoff still follows the budget.
            kept = state.sizes.get(str(state.stage), {})
            sizes = {section: kept.get(section, {}) for section in ("optimizer", "tournament", "yardsticks")}
            stage = asked.with_sizes(**sizes, playoff=stage.settings.playoff.model_dump())
        self.stage = cut(stage, pairings, played=state.generation)
        games_after = games_before + each * costs.stage_cost(self.stage) if job.settings.budget.games else 0
        self._later = [stage for stage, _ in planned(job, {}, Place(state.stage + 1, games_after))]
        so_far = (state.seconds - state.seconds_before_stage) * each / max(state.games - games_before, 1)
        self._first_timing, self._timings = _Timing(1 if prices else so_far, 0), deque[_Timing](maxlen=3)
        self.closing_seconds = 0.0  # What the stage needs beside its games, at its end.

    @property
    def is_timed(self) -> bool:
        return math.isfinite(self._seconds)

    def note(self, seconds: float, playing: float, measuring: int) -> None:
        """Learn from a generation that took `seconds`, some of them `playing`, with so many `measuring` pairings."""
        stage, prices = self.stage, self._prices
        cost = costs.generation_cost(stage, prices) + measuring * costs.panel_price(stage, prices)
        self._timings.append(_Timing(playing / cost, seconds - playing))

    def has_room(self) -> bool:
        """May another generation begin? The first two always may, or nothing would be bred."""
        stage, number = self.stage, self._state.generation
        if number >= stage.settings.generations or number < 2 or not self.is_timed:
            return number < stage.settings.generations
        (prices, rest), yardsticks = self._present(), stage.settings.yardsticks
        measuring = costs.panel_cost(stage, yardsticks.pairs, prices) * is_measured(number, yardsticks.every)
        playoff = costs.playoff_cost(stage, fitted_playoff(stage, PLAYOFF_SHARE * self._seconds, prices), prices)
        return costs.generation_cost(stage, prices) + rest + measuring + playoff <= self.stage_seconds_left()

    def playoff(self) -> PlayoffSettings:
        """Return the playoff that fits in the time left. Time that nothing else can use goes to its verdict."""
        stage, job, (prices, _), left = self.stage, self._job, self._present(), self.stage_seconds_left()
        playoff = fitted_playoff(stage, max(left, _PLAYOFF_FLOOR * self._seconds), prices) if self.is_timed else None
        is_last_chance = not self._later or self._seconds == stage.settings.budget.seconds
        has_more_games = not (job.settings.budget.games or stage.settings.budget.games)
        if playoff and is_last_chance and has_more_games and self._state.generation < stage.settings.generations:
            a_pair = costs.verdict_cost(stage, playoff, prices) / playoff.verdict_pairs
            more = round((left - costs.playoff_cost(stage, playoff, prices)) / a_pair)
            return playoff.model_copy(update={"verdict_pairs": min(playoff.verdict_pairs + max(more, 0), MAX_PAIRS)})
        return playoff or stage.settings.playoff

    def stage_seconds_left(self) -> float:
        return self._end - self._clock.seconds() - self.closing_seconds

    def seconds_left(self) -> float | None:
        """Estimate the rest of the run, as if later stages' games were as quick as this one's."""
        stage, played, now, (prices, rest) = self.stage, self._state.generation, self._clock.seconds(), self._present()
        if not (played or self.is_timed):
            return None
        left = costs.stage_cost(stage, prices) - costs.training_cost(stage, played, prices)
        left = max(min(left + rest * (stage.settings.generations - played), self._end - now), 0)
        left += sum(min(costs.stage_cost(later, prices), later.settings.budget.seconds) for later in self._later)
        left = max(min(left, self._job.settings.budget.seconds - now), 0)
        return left if math.isfinite(left) else None

    def _present(self) -> tuple[Prices, float]:
        """Return the prices, and a generation's other seconds, by the latest generations. One may have compiled."""
        pace, rest = map(median_low, zip(*self._timings or [self._first_timing], strict=True))
        return self._prices.times(max(pace, 1e-9)), rest
