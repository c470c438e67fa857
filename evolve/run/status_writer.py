"""Keeping a run's notes for `evolve status` current while it trains."""

import time
from pathlib import Path

from evolve.jobs.schema import MAX_GENERATIONS
from evolve.run.budget.schedule import Clock, Schedule
from evolve.store.status_file import StatusData, read_status_data, write_status_data
from evolve.workers.runner import GameRunner

_INTERVAL_SECONDS = 1.0


class StatusWriter:
    def __init__(self, folder: Path, clock: Clock, runner: GameRunner) -> None:
        self._folder, self._clock, self._runner = folder, clock, runner
        earlier = read_status_data(folder) or StatusData()
        self._retried_before, self._lost_before = earlier.games_retried, earlier.workers_lost
        self._notes, self._next_write = StatusData(last_warning=earlier.last_warning), 0.0
        self._games_a_pairing = 1
        self._end: float | None = None  # As foreseen, by the clock.

    def progressed(self, schedule: Schedule, games: int, phase: str = "training", at_once: bool = False) -> None:
        """Note the start of a stage or a playoff, or the end of a generation."""
        notes, generations, left = self._notes, schedule.stage.settings.generations, schedule.seconds_left()
        notes.phase, notes.games = phase, games
        notes.generations = None if generations == MAX_GENERATIONS else generations
        self._games_a_pairing = schedule.stage.game.games_a_pairing
        self._end = None if left is None else self._clock.seconds() + left
        self.write(at_once)

    @property
    def seconds_left(self) -> float | None:
        return None if self._end is None else max(self._end - self._clock.seconds(), 0)

    def games_finished(self, count: int) -> None:
        self._notes.games += count * self._games_a_pairing
        self.write(at_once=False)

    def warned(self, message: str) -> None:
        self._notes.last_warning = message
        self.write()

    def failed(self, error: Exception) -> None:
        self._notes.error = str(error)

    def write(self, at_once: bool = True) -> None:
        if not at_once and time.monotonic() < self._next_write:
            return
        notes, runner = self._notes, self._runner
        notes.seconds, notes.seconds_left = self._clock.seconds(), self.seconds_left
        notes.games_retried, notes.workers_lost = (
            self._retried_before + runner.retries,
            self._lost_before + runner.deaths,
        )
        write_status_data(self._folder, notes)
        self._next_write = time.monotonic() + _INTERVAL_SECONDS
