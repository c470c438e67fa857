"""The sizes that a job leaves open follow from its budget: the population, the measurements and the playoff."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evolve.jobs.learning_rules import LEARNING_SIZES
from evolve.jobs.schema import MAX_PAIRS, StageSettings
from evolve.jobs.stage import Keys, Stage
from evolve.source.builds import is_built

SIZES: Keys = frozenset({("optimizer", "population"), ("tournament", "rounds")}).union(
    [("yardsticks", key) for key in ("every", "pairs", "share")],
    [("playoff", key) for key in ("finalists", "past_champions", "pairs", "verdict_pairs")],
)

_LARGEST_POPULATION, _LARGEST_LEARNING_POPULATION = 128, 16  # Beyond these, individuals play more rounds instead.
_POPULATION_WEIGHTS = 20_000_000
_MEASUREMENTS, _CURVE_SHARE = 6, 0.005


def open_keys(settings: StageSettings) -> Keys:
    """Only the default optimiser's rounds follow the budget, and the curves' share goes with their pairs."""
    keys = {(section, key) for section, key in SIZES if key not in getattr(settings, section).model_fields_set}
    if not settings.optimizer.has_model:
        keys.discard(("tournament", "rounds"))
    if ("yardsticks", "pairs") not in keys:
        keys.discard(("yardsticks", "share"))
    return frozenset(keys)


def with_usual_sizes(stage: Stage) -> Stage:
    """Return a stage as it is if no budget sizes it."""
    is_pupil = stage.settings.learning and stage.settings.optimizer.has_model
    return _with(stage, open_keys(stage.settings), LEARNING_SIZES) if is_pupil else stage


def sized_for(stage: Stage, pairings: float) -> Stage:
    """Give the open keys the values that suit a stage of so many pairings. They stay open."""
    pairings = max(pairings, 1)
    stage = _with(stage, stage.open_keys, _breeding(stage, pairings))
    settings, population = stage.settings, stage.settings.optimizer.population
    generation = population * settings.tournament.rounds * stage.round_pairings(population)
    every = max(round(min(pairings / generation, settings.generations) / _MEASUREMENTS), 1)
    measurements = _MEASUREMENTS + (every - 1).bit_length()
    # A figure's error falls with the root of its games, and so does the champion's, so each gets a multiple of that.
    testing, a_panel = min(3 * math.sqrt(pairings), pairings / 25), stage.panel_pairings(1)
    # A model's estimate already stands on all the games, so its playoff has few candidates and few games.
    finalists, past, part = (
        (int(stage.is_solo and stage.game.exact), 0, 0.2) if settings.optimizer.has_model else (3, 2, 2)
    )
    ranking = _pairs(
        testing * part / stage.ranking_pairings(settings.optimizer.standing_candidates + finalists + past, 1)
    )
    sizes: dict[str, dict[str, Any]] = {
        "yardsticks": {"every": every, "pairs": _pairs(0.6 * testing / measurements / a_panel), "share": _CURVE_SHARE},
        "playoff": {
            "finalists": finalists,
            "past_champions": past,
            "pairs": ranking,
            "verdict_pairs": _pairs(testing / a_panel),
        },
    }
    return _with(stage, stage.open_keys, sizes)


def _breeding(stage: Stage, pairings: float) -> dict[str, dict[str, Any]]:
    settings, learns, fitting = (
        stage.settings,
        stage.settings.learning is not None,
        _POPULATION_WEIGHTS / max(stage.free_count, 1),
    )
    generations = max(math.sqrt(pairings) / 11, min(16, pairings / 16)) if learns else 1.45 * pairings**0.4
    turns = pairings / max(min(generations, settings.generations), 1) / stage.round_pairings(2)
    largest = min(_LARGEST_LEARNING_POPULATION if learns else _LARGEST_POPULATION, fitting)
    if is_built(stage.game):  # Each weight needs a few dozen players in all, and more would only cost builds.
        largest = min(largest, (40 * stage.evolving_count + 200) / generations)
    if ("optimizer", "population") not in stage.open_keys:
        population = settings.optimizer.population
    elif not stage.evolving_count:
        population = 2
    else:
        rounds = (
            math.ceil(turns / largest) if ("tournament", "rounds") in stage.open_keys else settings.tournament.rounds
        )
        wanted = math.sqrt(turns / rounds) if stage.meets_all else turns if stage.game.exact else turns / rounds
        population = max(2 * round(min(wanted, MAX_PAIRS, fitting) / 2), settings.optimizer.least_population)
    rounds = 1 if stage.game.exact else _pairs(turns / population)
    return {"optimizer": {"population": population}, "tournament": {"rounds": rounds}}


def _pairs(wanted: float) -> int:
    return min(max(round(wanted), 1), MAX_PAIRS)


def _with(stage: Stage, keys: Keys, sizes: Mapping[str, Mapping[str, Any]]) -> Stage:
    chosen = {section: {k: v for k, v in values.items() if (section, k) in keys} for section, values in sizes.items()}
    return replace(stage.with_sizes(**chosen), open_keys=stage.open_keys)
