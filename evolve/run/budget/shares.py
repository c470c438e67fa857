"""How much of a budget each stage may use. A stage that leaves some over passes it on."""

import math
from collections.abc import Sequence

from evolve.jobs.job import Job
from evolve.run.budget.costs import stage_cost
from evolve.run.budget.fitting import least_cost


def pairings_for(job: Job, number: int, spent: float) -> float:
    """Return a stage's, when the stages before it have played `spent` games. Without a budget, that is infinite."""
    stages, left = job.stages[number:], (job.settings.budget.games or math.inf) - spent
    limits = [stage.settings.budget.games or math.inf for stage in stages]
    wanted = list(map(min, limits, _whole_games(job, number)))
    floors = [least_cost(stage) * stage.game.games_a_pairing for stage in stages]
    if sum(floor if math.isinf(want) else want for want, floor in zip(wanted, floors, strict=True)) <= left:
        limits = wanted
    above_floors = [max(limit - floor, 0) for limit, floor in zip(limits, floors, strict=True)]
    games = min(limits[0], floors[0] + _first_share(left - sum(floors), above_floors, wanted))
    return games / stages[0].game.games_a_pairing


def seconds_for(job: Job, number: int, spent: float) -> float:
    limits = [stage.settings.budget.seconds for stage in job.stages[number:]]
    return _first_share(job.settings.budget.seconds - spent, limits, _whole_games(job, number))


def _whole_games(job: Job, first: int) -> list[float]:
    return [stage_cost(stage) * stage.game.games_a_pairing for stage in job.stages[first:]]


def _first_share(left: float, limits: Sequence[float], sizes: Sequence[float]) -> float:
    """Stages with a limit get it, if all can. The others share the rest by their sizes, or equally if one has none."""
    promised = sum(filter(math.isfinite, limits))
    if math.isinf(left) or (promised < left and math.isfinite(limits[0])):
        return limits[0]
    if promised < left:
        left, sizes = left - promised, [size for size, limit in zip(sizes, limits, strict=True) if math.isinf(limit)]
    return min(limits[0], left * (1 / len(sizes) if math.inf in sizes else sizes[0] / sum(sizes)))
