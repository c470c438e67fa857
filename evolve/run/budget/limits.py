"""A job's limits as its recipe gives them, and the plain job that a budget turned out to be."""

from typing import Any

from evolve.jobs.overrides import merge
from evolve.jobs.schema import DEFAULT_CURVE_SHARE, StageSettings
from evolve.jobs.sizing import SIZES

Recipe = dict[str, Any]
Sizes = dict[str, dict[str, Any]]  # By each stage's number, the keys that a budget has decided.


def limits_of(recipe: Recipe, number: int) -> tuple[object, ...]:
    """Return all that decides where a stage ends, but for the stages after it."""
    stage = _stages_of(recipe)[number]
    return stage.get("generations"), stage.get("budget") or recipe.get("budget"), recipe.get("budget")


def sizes_of(settings: StageSettings, generations: int) -> dict[str, Any]:
    """Return the keys that a budget may decide."""
    return {"generations": generations, **_sizes_in(settings.model_dump(include={section for section, _ in SIZES}))}


def as_played(recipe: Recipe, sizes: Sizes) -> Recipe:
    """Return the job without budgets that plays the same games on any machine."""
    stages = [_unbudgeted(merge(stage, sizes.get(str(n), {}))) for n, stage in enumerate(_stages_of(recipe))]
    for stage in stages:
        if stage["yardsticks"].get("share") == DEFAULT_CURVE_SHARE:  # No stored job has that.
            stage["yardsticks"] = {key: value for key, value in stage["yardsticks"].items() if key != "share"}
    return _unbudgeted(recipe) | {"stages": stages} if "stages" in recipe else stages[0]


def as_asked(recipe: Recipe) -> Recipe:
    """Return the keys that turn the job `as_played` back into this one."""
    stages = [
        {key: stage.get(key) for key in ("budget", "generations")} | _sizes_in(stage) for stage in _stages_of(recipe)
    ]
    return {"budget": recipe.get("budget"), "stages": stages} if "stages" in recipe else stages[0]


def _sizes_in(stage: Recipe) -> Recipe:
    sizes: Recipe = {}
    for section, key in sorted(SIZES):
        if key in stage[section]:
            sizes.setdefault(section, {})[key] = stage[section][key]
    return sizes


def _stages_of(recipe: Recipe) -> list[Recipe]:
    return list(recipe.get("stages", [recipe]))


def _unbudgeted(part: Recipe) -> Recipe:
    return {key: value for key, value in part.items() if key != "budget"}
