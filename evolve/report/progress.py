"""Progress on standard error: a live line on a terminal, and a plain line at each measurement."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from evolve.jobs.job import Job
from evolve.jobs.schema import CmaSettings
from evolve.optimizers.cma import SLOW_CMA_GENES
from evolve.training.evaluator import ELO, PANEL, REWARD, Measurement
from evolve.training.evolution import Generation
from evolve.training.roster import START

_QUIET_SECONDS = 30.0  # Without a terminal, the longest wait for a line.


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self._console = Console(stderr=True, quiet=quiet, soft_wrap=True, markup=False, highlight=False, emoji=False)
        self._spinner = Spinner("dots")
        self._status = "starting"
        self._games = self._generations = 0
        self._games_a_pairing = 1
        self._game_times: deque[tuple[float, int]] = deque(maxlen=400)
        self._generation_times: deque[float] = deque(maxlen=50)
        self._printed_at = time.monotonic()

    @contextmanager
    def live(self) -> Iterator["Progress"]:
        if not self._console.is_terminal:
            yield self
            return
        with Live(self._spinner, console=self._console, transient=True, refresh_per_second=4, redirect_stdout=False):
            yield self

    def say(self, line: str) -> None:
        self._console.print(line)
        self._printed_at = time.monotonic()

    def warn(self, message: str) -> None:
        self.say(f"warning: {message}")

    def show(self, status: str) -> None:
        self._status = status
        self._spinner.update(text=Text(self._line()))

    def games_finished(self, count: int) -> None:
        self._games += count * self._games_a_pairing
        self._game_times.append((time.monotonic(), self._games))
        self.show(self._status)
        if not self._console.is_terminal and time.monotonic() - self._printed_at > _QUIET_SECONDS:
            self.say(self._line())

    def stage_begins(self, job: Job, number: int, generation: int) -> None:
        stage = job.stages[number]
        optimizer, free = stage.settings.optimizer, stage.free_count
        self._generations, self._games_a_pairing = stage.settings.generations, stage.game.games_a_pairing
        self._generation_times.clear()
        self._game_times.clear()
        part = f", stage {number} ({number + 1} of {len(job.stages)})" if len(job.stages) > 1 else ""
        resumed = f", {generation} of them done" if generation else ""
        self.say(
            f"{job.name}{part}: {optimizer.kind} on {free:,} genes of {stage.game.name}, "
            f"{optimizer.population} individuals, {self._generations} generations{resumed}"
        )
        if isinstance(optimizer, CmaSettings) and free > SLOW_CMA_GENES:
            self.warn(f"CMA is slow to compute and to learn above {SLOW_CMA_GENES} genes. Try optimizer.kind=twins.")
        self.show("starting the workers (a first run also compiles the game)")

    def generation_ends(self, generation: Generation, measured: Measurement | None) -> None:
        times, done = self._generation_times, generation.number + 1
        times.append(time.monotonic())
        status = f"generation {done}/{self._generations}"
        if len(times) > 1:
            left = (times[-1] - times[0]) / (len(times) - 1) * (self._generations - done)
            status += f" | {timedelta(seconds=round(left))} left"
        self.show(status)
        if measured:
            self.say(" | ".join([self._line(), *_metrics(measured)]))

    def playoff_begins(self) -> None:
        self.show("playoff")
        self.say("playoff")

    def _line(self) -> str:
        if len(self._game_times) < 2:
            return self._status
        (began, before), (now, games) = self._game_times[0], self._game_times[-1]
        rate = (games - before) / max(now - began, 1e-9)
        return f"{self._status} | {rate:,.{0 if rate >= 10 else 2}f} games/s"


def _metrics(measured: Measurement) -> list[str]:
    leads = [f"{START} {measured.elo}"] if measured.elo else []
    leads += [f"{metric.name} {metric.estimate}" for metric in measured.metrics if metric.unit in (ELO, REWARD)]
    exact = [metric for metric in measured.metrics if metric.unit not in (ELO, REWARD, PANEL)]
    figures = [f"{metric.name} {metric.estimate.value:.6g}" for metric in exact]
    unit = "Elo" if any(metric.unit == ELO for metric in measured.metrics) else "reward"
    return [f"{unit} over {leads[0]}", ", ".join(figures)] if figures else [f"{unit} over {', '.join(leads)}"]
