"""Shrinking a stage's generations, measurements and playoff until it fits in a number of pairings."""

import bisect
from dataclasses import replace
from typing import Any

from evolve.jobs.job import Stage
from evolve.jobs.schema import PlayoffSettings
from evolve.training.costs import panel_cost, playoff_cost, stage_cost, training_cost

PLAYOFF_SHARE = 0.25  # Of a budget. A playoff that would take more shrinks, unless the generations leave it room.
MEASUREMENT_SHARE = 0.05  # Likewise, for one measurement of progress.


def least_cost(stage: Stage) -> int:
    """Count one generation, with the least measurement and playoff."""
    stage = stage.sized(0)
    return training_cost(with_measuring_pairs(stage, 1), 1) + playoff_cost(stage, fitted_playoff(stage, 0))


def fitted_playoff(stage: Stage, pairings: float) -> PlayoffSettings:
    """Shrink the playoff and its verdict alike. If one pair each is still too much, there are fewer candidates."""
    asked = stage.settings.playoff
    most = max(asked.pairs, asked.verdict_pairs)
    extras = asked.finalists + asked.past_champions

    def sized(size: int) -> PlayoffSettings:
        kept, scale = min(size, extras), max(size - extras, 0) / most
        finalists = min(kept, asked.finalists)
        pairs = {key: max(int(getattr(asked, key) * scale), 1) for key in ("pairs", "verdict_pairs")}
        return asked.model_copy(update={"finalists": finalists, "past_champions": kept - finalists, **pairs})

    sizes = range(1, extras + most + 1)
    return sized(bisect.bisect_right(sizes, pairings, key=lambda size: playoff_cost(stage, sized(size))))


def with_measuring_pairs(stage: Stage, most: float) -> Stage:
    """Return the stage with at most so many `yardsticks.pairs`. They never bear on which weights win."""
    yardsticks = stage.settings.yardsticks
    pairs = max(int(min(yardsticks.pairs, most)), 1)
    return with_settings(stage, yardsticks=yardsticks.model_copy(update={"pairs": pairs}))


def with_sizes(stage: Stage, sizes: dict[str, Any]) -> Stage:
    """Put back what a budget decided when the stage began. Only its playoff still follows the budget."""
    changes = {
        section: getattr(stage.settings, section).model_copy(update=sizes.get(section))
        for section in ("optimizer", "tournament", "yardsticks")
    }
    return replace(
        with_settings(stage, **changes), open_keys=frozenset(key for key in stage.open_keys if key[0] == "playoff")
    )


def with_settings(stage: Stage, **changes: object) -> Stage:
    return replace(stage, settings=stage.settings.model_copy(update=changes))


def fitted_stage(stage: Stage, pairings: float) -> Stage:
    """Return the stage with as many generations as fit, which is at least one, and a playoff in what is left."""
    if stage_cost(stage) > pairings:
        stage = stage.sized(pairings)
    if stage_cost(stage) <= pairings:
        return stage
    spare = pairings - least_cost(stage)
    stage = with_measuring_pairs(stage, min(MEASUREMENT_SHARE * pairings, spare / 2) / panel_cost(stage, 1))
    for_training = pairings - playoff_cost(stage, fitted_playoff(stage, PLAYOFF_SHARE * pairings))
    counts = range(2, stage.settings.generations + 1)
    generations = 1 + bisect.bisect_right(counts, for_training, key=lambda count: training_cost(stage, count))
    playoff = fitted_playoff(stage, pairings - training_cost(stage, generations))
    return with_settings(stage, generations=generations, playoff=playoff)
