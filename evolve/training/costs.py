"""How many pairings each part of a stage takes at most, and the sizes at which a stage fits in a number of them."""

import bisect
import math
from dataclasses import replace

from evolve.jobs.job import Stage
from evolve.jobs.schema import MAX_GENERATIONS, PlayoffSettings
from evolve.training.monitor import measuring_games

PLAYOFF_SHARE = 0.25  # Of a budget. A playoff that would take more shrinks, unless the generations leave it room.
MEASUREMENT_SHARE = 0.05  # Likewise, for one measurement of progress.

_STANDING_CANDIDATES = 3  # The start, the last mean and the average of the recent means.


def generation_cost(stage: Stage) -> int:
    settings, tournament = stage.settings, stage.settings.tournament
    population = settings.optimizer.population
    if stage.is_solo:
        return population * _alone(stage, tournament.rounds)
    meets_all = tournament.pairing == "round_robin" and not settings.optimizer.has_own_rivals
    rivals = population * (population - 1) if meets_all else population + population % 2
    others = 2 * population * (len(stage.opponents) + tournament.past_champions)
    return tournament.rounds * (rivals * (tournament.pairing != "none") + others)


def training_cost(stage: Stage, generations: int) -> int:
    """Count a stage's first generations, with their measurements."""
    each = generation_cost(stage)
    return generations * each + measuring_games(stage, each, generations)


def ranking_cost(stage: Stage, candidates: int, pairs: int) -> int:
    return candidates * (_alone(stage, pairs) if stage.is_solo else (candidates - 1) * pairs)


def panel_cost(stage: Stage, pairs: int) -> int:
    """Count one player's games beside the start, generation 0's best and the yardsticks, as in a verdict."""
    panel = 2 + len(stage.yardsticks)
    return (panel + 1) * _alone(stage, pairs) if stage.is_solo else 2 * pairs * panel


def playoff_cost(stage: Stage, playoff: PlayoffSettings) -> int:
    candidates = _STANDING_CANDIDATES + playoff.finalists + playoff.past_champions
    return ranking_cost(stage, candidates, playoff.pairs) + panel_cost(stage, playoff.verdict_pairs)


def stage_cost(stage: Stage) -> float:
    if stage.settings.generations == MAX_GENERATIONS:
        return math.inf
    return training_cost(stage, stage.settings.generations) + playoff_cost(stage, stage.settings.playoff)


def least_cost(stage: Stage) -> int:
    """Count one generation, with the least measurement and playoff."""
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


def with_settings(stage: Stage, **changes: object) -> Stage:
    return replace(stage, settings=stage.settings.model_copy(update=changes))


def fitted_stage(stage: Stage, pairings: float) -> Stage:
    """Return the stage with as many generations as fit, which is at least one, and a playoff in what is left."""
    if stage_cost(stage) <= pairings:
        return stage
    spare = pairings - least_cost(stage)
    stage = with_measuring_pairs(stage, min(MEASUREMENT_SHARE * pairings, spare / 2) / panel_cost(stage, 1))
    for_training = pairings - playoff_cost(stage, fitted_playoff(stage, PLAYOFF_SHARE * pairings))
    counts = range(2, stage.settings.generations + 1)
    generations = 1 + bisect.bisect_right(counts, for_training, key=lambda count: training_cost(stage, count))
    playoff = fitted_playoff(stage, pairings - training_cost(stage, generations))
    return with_settings(stage, generations=generations, playoff=playoff)


def _alone(stage: Stage, seeds: int) -> int:
    return (1 if stage.game.exact else seeds) * max(len(stage.opponents), 1)
