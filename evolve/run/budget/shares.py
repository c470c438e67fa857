"""How much of a budget each stage may use. A stage that leaves some over passes it on."""

import math
from collections.abc import Sequence

from engine.errors import InputError
from evolve.jobs.job import Job, Stage
from evolve.text.durations import format_duration
from evolve.training.costs import stage_cost
from evolve.training.fitting import fitted_stage, least_cost


def games_for(job: Job, number: int, spent: float) -> float:
    """Return a stage's games, when the stages before it have played `spent`. Without a budget, that is infinite."""
    stages = job.stages[number:]
    left = (job.settings.budget.games or math.inf) - spent
    limits = [stage.settings.budget.games or math.inf for stage in stages]
    wanted = [min(limit, _games(stage, stage_cost(stage))) for limit, stage in zip(limits, stages, strict=True)]
    floors = [_games(stage, least_cost(stage)) for stage in stages]
    if sum(floor if math.isinf(want) else want for want, floor in zip(wanted, floors, strict=True)) <= left:
        limits = wanted
    above_floors = [max(limit - floor, 0) for limit, floor in zip(limits, floors, strict=True)]
    return min(limits[0], floors[0] + _first_share(left - sum(floors), above_floors, wanted))


def seconds_for(job: Job, number: int, spent: float) -> float:
    stages = job.stages[number:]
    limits = [stage.settings.budget.seconds for stage in stages]
    return _first_share(
        job.settings.budget.seconds - spent, limits, [_games(stage, stage_cost(stage)) for stage in stages]
    )


def planned_stages(job: Job, first: int = 0, spent: float = 0) -> list[Stage]:
    """Return the stages from `first` on, as the budgets of games size them. Raises InputError if one can't fit."""
    stages = []
    for number, stage in enumerate(job.stages[first:], first):
        least = _games(stage, least_cost(stage))
        if least > (stage.settings.budget.games or math.inf):
            raise _too_small(job, number, "games", f"{least:,}")
        if least > games_for(job, number, spent):
            rest = sum(_games(later, least_cost(later)) for later in job.stages[number:])
            raise _too_small(job, None, "games", f"{spent + rest:,.0f}")
        stages.append(fitted_stage(stage, games_for(job, number, spent) / stage.game.games_a_pairing))
        spent += _games(stage, stage_cost(stages[-1])) if job.settings.budget.games else 0
    return stages


def check_time(job: Job, number: int, spent: float, least: float) -> None:
    """Raise InputError if a stage has less than the `least` seconds that it needs."""
    if least > (seconds := seconds_for(job, number, spent)):
        is_its_own = seconds == job.stages[number].settings.budget.seconds
        share = 1 if is_its_own or seconds <= 0 else seconds / (job.settings.budget.seconds - spent)
        wanted = format_duration(math.ceil(2 * least / share + (0 if is_its_own else spent)))
        raise _too_small(job, number if is_its_own else None, "time", wanted)


def _too_small(job: Job, stage: int | None, unit: str, least: str) -> InputError:
    """`stage` is the one whose own budget is at fault, or None for the whole job's."""
    key = ("stages", stage, "budget", unit) if job.settings.stages and stage is not None else ("budget", unit)
    each = " in each stage" * (stage is None and len(job.stages) > 1)
    cure = f"Give at least {least}, or a smaller optimizer.population."
    return job.document.error(key, f"too small for one generation and a playoff{each}. {cure}")


def _first_share(left: float, limits: Sequence[float], sizes: Sequence[float]) -> float:
    """Stages with a limit get it, if all can. The others share the rest by their sizes, or equally if one has none."""
    if math.isinf(left):
        return limits[0]
    promised = sum(filter(math.isfinite, limits))
    if promised < left and math.isfinite(limits[0]):
        return limits[0]
    if promised < left:
        left, sizes = left - promised, [size for size, limit in zip(sizes, limits, strict=True) if math.isinf(limit)]
    return min(limits[0], left * (1 / len(sizes) if math.inf in sizes else sizes[0] / sum(sizes)))


def _games(stage: Stage, pairings: float) -> float:
    return pairings * stage.game.games_a_pairing
