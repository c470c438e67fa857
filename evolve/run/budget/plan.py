"""Foreseeing what budgets make of a job's stages, and refusing one that is too small to breed."""

import bisect
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from engine.errors import InputError
from evolve.jobs.job import Job
from evolve.jobs.schema import Budget
from evolve.jobs.stage import Stage
from evolve.run.budget.costs import COUNT, Prices, stage_cost
from evolve.run.budget.fitting import cut, sized
from evolve.run.budget.shares import pairings_for, seconds_for
from evolve.text.durations import format_duration

_MARGIN = 1.5  # A cure must hold when the games are timed again.
_MOST = 10**12


class Place(NamedTuple):
    """A stage, and what the run had used before it."""

    stage: int = 0
    games: float = 0
    seconds: float = 0


_START = Place()


def planned(job: Job, prices: Mapping[int, Prices], place: Place = _START) -> Iterator[tuple[Stage, str | None]]:
    """Yield each stage as it should turn out, and the key of any budget that is too small for it.

    Time limits only the stages that have prices.
    """
    first, games, spent = place
    for number, asked in enumerate(job.stages[first:], first):
        unit, pairings = prices.get(number, COUNT), pairings_for(job, number, games)
        seconds = seconds_for(job, number, spent) if number in prices else math.inf
        by_games = cut(sized(asked, pairings, seconds, unit), pairings)
        stage, short = cut(by_games, seconds, unit), None
        for key, fitted, allowance, each in (("time", stage, seconds, unit), ("games", by_games, pairings, COUNT)):
            if fitted.settings.generations == 1 and (
                asked.settings.generations > 1 or stage_cost(fitted, each) > allowance
            ):
                short = key
        yield stage, short
        games += stage_cost(stage) * stage.game.games_a_pairing if job.settings.budget.games else 0
        spent += stage_cost(stage, unit) if math.isfinite(seconds) else 0


def check_budgets(job: Job, prices: Mapping[int, Prices], place: Place = _START) -> None:
    """Raise InputError if a budget leaves a stage only one generation, and name the sizes that would do."""
    for number, (_, key) in enumerate(planned(job, prices, place), place.stage):
        if key:
            raise _refusal(job, {n: unit.times(_MARGIN) for n, unit in prices.items()}, place, number, key)


def _refusal(job: Job, prices: Mapping[int, Prices], place: Place, number: int, key: str) -> InputError:
    stage, whole = job.stages[number], job.settings.budget

    def does(of_job: Budget, **sizes: dict[str, Any]) -> bool:
        """A size goes to every stage, as `--set` gives it, and a budget to this one."""
        stages = [
            each.with_sizes(**sizes) if n == number or "budget" not in sizes else each
            for n, each in enumerate(job.stages)
        ]
        other = replace(job, stages=stages, settings=job.settings.model_copy(update={"budget": of_job}))
        return [short for _, short in planned(other, prices, place)][number - place.stage] != key

    def does_with(amount: int) -> bool:
        more = {key: amount if key == "games" else f"{amount}s"}
        return does(Budget(), budget=more) if is_its_own else does(whole.model_copy(update=more))

    is_its_own = not does(Budget())
    least = bisect.bisect_left(range(_MOST), True, lo=1, key=does_with)
    cure = f"Give at least {f'{least:,}' if key == 'games' else format_duration(least)}, so that two fit"
    fewest = stage.settings.optimizer.least_population
    for section, name, lowest, step in (("optimizer", "population", fewest, 2), ("tournament", "rounds", 1, 1)):
        given = 0 if (section, name) in stage.open_keys else getattr(getattr(stage.settings, section), name)
        counts = range(lowest, given, step)
        if fit := bisect.bisect_left(counts, True, key=lambda count: not does(whole, **{section: {name: count}})):
            cure += f", or lower {section}.{name} to {counts[fit - 1]:,}"
    staged = job.settings.stages is not None
    where = ("stages", number, "budget", key) if staged and is_its_own else ("budget", key)
    which = f" of stage {number}" * (staged and not is_its_own)
    return job.document.error(where, f"too small for one generation{which} to breed another. {cure}.")
