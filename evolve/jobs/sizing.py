"""The sizes that a job leaves open follow from its budget: the population, the measurements and the playoff."""

import math
from dataclasses import dataclass
from typing import Any

from evolve.jobs.schema import MAX_PAIRS, ClassicSettings, GaSettings, StageSettings

Keys = frozenset[tuple[str, str]]  # Each is a section, and a key in it.

SIZES: Keys = frozenset({("optimizer", "population"), ("tournament", "rounds")}).union(
    [("yardsticks", key) for key in ("every", "pairs", "share")],
    [("playoff", key) for key in ("finalists", "past_champions", "pairs", "verdict_pairs")],
)

LEARNING_SIZES = {"optimizer": {"population": 8}, "tournament": {"rounds": 32}}

_LARGEST_POPULATION, _LARGEST_LEARNING_POPULATION = 128, 16  # Beyond these, individuals play more rounds instead.
_POPULATION_WEIGHTS = 20_000_000
_MEASUREMENTS, _CURVE_SHARE = 6, 0.005


@dataclass(frozen=True)
class Scope:
    """What sizing needs to know of a stage, beside its settings."""

    open_keys: Keys
    evolving: int  # The weights that games alone move.
    free: int  # Those, and the weights that learn.
    opponents: int
    yardsticks: int
    is_solo: bool
    is_exact: bool
    is_built: bool  # Each player costs a build.


def open_keys(settings: StageSettings) -> Keys:
    """Only the default optimiser's rounds follow the budget, and the curves' share goes with their pairs."""
    keys = {(section, key) for section, key in SIZES if key not in getattr(settings, section).model_fields_set}
    if not isinstance(settings.optimizer, GaSettings):
        keys.discard(("tournament", "rounds"))
    if ("yardsticks", "pairs") not in keys:
        keys.discard(("yardsticks", "share"))
    return frozenset(keys)


def with_usual_sizes(settings: StageSettings) -> StageSettings:
    """Return the settings of a stage that no budget sizes. Learning needs few individuals, with many games each."""
    unset = open_keys(settings) if settings.learning and isinstance(settings.optimizer, GaSettings) else frozenset()
    return _with(settings, unset, LEARNING_SIZES)


def sized(settings: StageSettings, scope: Scope, pairings: float) -> StageSettings:
    """Give the open keys the values that suit a stage of so many pairings."""
    pairings = max(pairings, 1)
    settings = _with(settings, scope.open_keys, _breeding(settings, scope, pairings))
    generation = settings.optimizer.population * settings.tournament.rounds * _a_round(settings, scope)
    generations, is_default = (
        min(pairings / generation, settings.generations),
        isinstance(settings.optimizer, GaSettings),
    )
    # A figure's error falls with the root of its games, and so does the champion's, so each gets a multiple of that.
    testing = min(3 * math.sqrt(pairings), pairings / 25)
    a_panel = _against(scope, 3 + scope.yardsticks) if scope.is_solo else 2 * (2 + scope.yardsticks)
    finalists = int(scope.is_solo and scope.is_exact) if is_default else 3
    candidates = finalists + (2 if is_default else 5)
    a_ranking = _against(scope, candidates) if scope.is_solo else candidates * (candidates - 1)
    every = max(round(generations / _MEASUREMENTS), 1)
    measurements = _MEASUREMENTS + (every - 1).bit_length()
    sizes: dict[str, dict[str, Any]] = {
        "yardsticks": {"every": every, "pairs": _pairs(0.6 * testing / measurements / a_panel), "share": _CURVE_SHARE},
        "playoff": {
            "finalists": finalists,
            "past_champions": 0 if is_default else 2,
            "pairs": _pairs(testing * (0.2 if is_default else 2) / a_ranking),
            "verdict_pairs": _pairs(testing / a_panel),
        },
    }
    return _with(settings, scope.open_keys, sizes)


def _breeding(settings: StageSettings, scope: Scope, pairings: float) -> dict[str, dict[str, Any]]:
    optimizer, learns = settings.optimizer, settings.learning is not None
    generations = max(math.sqrt(pairings) / 11, min(16, pairings / 16)) if learns else 1.45 * pairings**0.4
    turns = pairings / max(min(generations, settings.generations), 1) / _a_round(settings, scope)
    largest = min(_LARGEST_LEARNING_POPULATION if learns else _LARGEST_POPULATION, _POPULATION_WEIGHTS / scope.free)
    if scope.is_built:  # Each weight needs a few dozen players in all, and more would only cost builds.
        largest = min(largest, (40 * scope.evolving + 200) / generations)
    least = 2 * optimizer.elites + 4 if isinstance(optimizer, ClassicSettings) else 4
    if ("optimizer", "population") not in scope.open_keys:
        population = optimizer.population
    elif not scope.evolving:
        population = 2
    else:
        rounds = (
            math.ceil(turns / largest) if ("tournament", "rounds") in scope.open_keys else settings.tournament.rounds
        )
        wanted = min(turns, _POPULATION_WEIGHTS / scope.free) if scope.is_exact else turns / rounds
        population = max(2 * round(min(wanted, MAX_PAIRS, _POPULATION_WEIGHTS / scope.free) / 2), least)
    rounds = 1 if scope.is_exact else _pairs(turns / population)
    return {"optimizer": {"population": population}, "tournament": {"rounds": rounds}}


def _a_round(settings: StageSettings, scope: Scope) -> int:
    """Count the pairings that one individual adds to a round."""
    if scope.is_solo:
        return _against(scope, 1)
    return (settings.tournament.pairing != "none") + 2 * (scope.opponents + settings.tournament.past_champions)


def _against(scope: Scope, players: int) -> int:
    return players * max(scope.opponents, 1)


def _pairs(wanted: float) -> int:
    return min(max(round(wanted), 1), MAX_PAIRS)


def _with(settings: StageSettings, keys: Keys, sizes: dict[str, dict[str, Any]]) -> StageSettings:
    changes = {
        section: getattr(settings, section).model_copy(update={k: v for k, v in values.items() if (section, k) in keys})
        for section, values in sizes.items()
    }
    return settings.model_copy(update=changes)
