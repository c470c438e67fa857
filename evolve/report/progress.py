"""Progress on standard error: a live line on a terminal or in a notebook, and a plain line at each measurement."""

import logging
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from evolve.jobs.job import Job
from evolve.jobs.schema import MAX_GENERATIONS, Budget, CmaSettings
from evolve.jobs.stage import Stage
from evolve.optimizers.cma import SLOW_CMA_GENES
from evolve.report.notebook import NotebookDisplay, is_in_notebook
from evolve.report.outcome import stage_words
from evolve.stats.numbers import format_number
from evolve.text.durations import format_duration
from evolve.text.messages import showing_messages
from evolve.training.evaluator import ELO, PANEL, REWARD, Measurement
from evolve.training.evolution import Generation
from evolve.training.snapshots import OWN_ENGINE, START

_log = logging.getLogger(__name__)

STARTING_WORKERS = "starting the workers (a first run also compiles the game)"
_QUIET_SECONDS = 30.0  # Without a terminal, the longest wait for a line.
_SLOW_GAMES_A_SECOND = 0.1  # Slower games are counted by the hour.


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self._console = Console(stderr=True, quiet=quiet, soft_wrap=True, markup=False, highlight=False, emoji=False)
        self._notebook = NotebookDisplay() if is_in_notebook() and not quiet else None
        self._spinner = Spinner("dots")
        self._status = "starting"
        self._first_status = STARTING_WORKERS  # What to show once a stage's first games are in.
        self._games, self._out_of = 0, ""
        self._games_a_pairing = 1
        self._game_times: deque[tuple[float, int]] = deque(maxlen=400)
        self._printed_at = time.monotonic()

    @contextmanager
    def live(self) -> Iterator["Progress"]:
        with ExitStack() as stack:
            if self._notebook:
                stack.callback(self._notebook.show, "", at_once=True)
            elif self._console.is_terminal and not self._console.quiet:
                options: dict[str, Any] = {"transient": True, "refresh_per_second": 4, "redirect_stdout": False}
                stack.enter_context(Live(self._spinner, console=self._console, **options))
            stack.enter_context(showing_messages(self.say, self._say_warning))
            yield self

    def say(self, line: str) -> None:
        if self._notebook:
            self._notebook.say(line)
        else:
            self._console.print(line)
        self._printed_at = time.monotonic()

    def _say_warning(self, line: str) -> None:
        if self._notebook:  # Where it can't scroll away.
            print(line, file=sys.stderr)
        else:
            self.say(line)

    def show(self, status: str, at_once: bool = False) -> None:
        self._status = status
        if self._notebook:
            self._notebook.show(self._line(), at_once)
        self._spinner.update(text=Text(self._line()))

    def games_finished(self, count: int) -> None:
        self._games += count * self._games_a_pairing
        self._game_times.append((time.monotonic(), self._games))
        self.show(self._first_status if self._status == STARTING_WORKERS else self._status)
        is_live = self._notebook or self._console.is_terminal
        if not is_live and time.monotonic() - self._printed_at > _QUIET_SECONDS:
            self.say(self._line())

    def stage_begins(self, job: Job, stage: Stage, number: int, generation: int) -> None:
        """`stage` is the job's, as a budget of games has sized it."""
        optimizer, free = stage.settings.optimizer, stage.free_count
        counts = [stage.settings.generations] * (stage.settings.generations < MAX_GENERATIONS)
        self._out_of, self._games_a_pairing = "".join(f"/{n - 1}" for n in counts), stage.game.games_a_pairing
        limits = [f"generations 0 to {count - 1}" if count > 1 else "generation 0 alone" for count in counts]
        limits += _time_limit(stage.settings.budget, job.settings.budget)
        self._game_times.clear()
        part = f", {stage_words(number, len(job.stages))}" * (len(job.stages) > 1)
        resumed = f", going on from generation {generation}" if generation else ""
        self.say(
            f"{job.name}{part}: {optimizer.kind} on {free:,} weights of {stage.game.name}, "
            f"{optimizer.population} individuals, {' or '.join(limits)}{resumed}"
        )
        if isinstance(optimizer, CmaSettings) and free > SLOW_CMA_GENES:
            _log.warning(f"CMA is slow to compute and to learn above {SLOW_CMA_GENES} genes. Remove `optimizer`.")
        self._first_status = f"playing generation {generation}{self._out_of}"
        self.show(STARTING_WORKERS, at_once=True)

    def generation_ends(self, generation: Generation, measured: Measurement | None, seconds_left: float | None) -> None:
        left = "" if seconds_left is None or not generation.number else f" | {format_duration(seconds_left)} left"
        self.show(f"generation {generation.number}{self._out_of}{left}")
        if measured:
            self.say(" | ".join([self._line(), *_metrics(measured)]))

    def playoff_begins(self, is_out_of_time: bool) -> None:
        self.say("playoff" + ", since the time allows no more generations" * is_out_of_time)
        self.show("playoff", at_once=True)

    def _line(self) -> str:
        if len(self._game_times) < 2:
            return self._status
        (began, before), (now, games) = self._game_times[0], self._game_times[-1]
        return f"{self._status} | {_format_rate((games - before) / max(now - began, 1e-9))}"


def _format_rate(games_a_second: float) -> str:
    rate, unit = (games_a_second, "s") if games_a_second >= _SLOW_GAMES_A_SECOND else (games_a_second * 3600, "h")
    return f"{rate:,.{0 if rate >= 10 else 2}f} games/{unit}"


def _time_limit(own: Budget, whole: Budget) -> list[str]:
    return [own.time] if own.time else [f"its share of {whole.time}"] if whole.time else []


def _metrics(measured: Measurement) -> list[str]:
    """Other yardsticks get a score, since a few clean sweeps give a bound in Elo that looks like a fall."""
    metrics = measured.metrics
    figures = [f"{m.name} {format_number(m.estimate.value)}" for m in metrics if m.unit not in (ELO, REWARD, PANEL)]
    matches = [metric for metric in metrics if metric.unit in (ELO, REWARD)]
    unit = "reward" if any(metric.unit == REWARD for metric in matches) else "Elo"
    main = [metric for metric in matches if metric.name in (START, OWN_ENGINE)]
    others = [] if figures else [metric for metric in matches if metric not in main]
    leads = [f"{START}: {measured.elo}"] if measured.elo else []
    leads += [f"{m.name}: {m.estimate}" for m in main + others if m in main or m.score is None]
    scores = [f"{metric.name}: {metric.score:.0%}" for metric in others if metric.score is not None]
    parts = {f"{unit} over ": leads, "score against ": scores, "": figures}
    return [heading + ", ".join(items) for heading, items in parts.items() if items]
