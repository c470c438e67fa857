"""A job's `learning`: its defaults, the genes that it reaches, and the records that it names."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError, SettingError, shown, suggest
from engine.game import Game
from engine.genes import Gene, Weights
from engine.learning import LearningGame, LearningPlan, RecordReadingGame, SurveyingGame
from evolve.games.errors import describe_error
from evolve.jobs.genes.rules import ConfiguredGene, matching
from evolve.jobs.overrides import merge
from evolve.jobs.schema import SELF_PLAY, LearningSettings, StageSettings, names_operators, validate

# Each child replays a share of all the games, so few individuals with many games each learn fastest.
LEARNING_SIZES = {"optimizer": {"population": 8}, "tournament": {"rounds": 32}}
_CLASSIC_KEYS = merge(LEARNING_SIZES, {"optimizer": {"elites": 0, "selection": {"share": 0.5}}})
_METHODS = ("learning_plan", "transcribe", "examples")


@dataclass(frozen=True)
class Learning:
    game: LearningGame
    plan: LearningPlan
    settings: LearningSettings  # With the game's defaults.
    genes: frozenset[str]  # Those that learn.
    paths: Sequence[Path]  # Of the user's records.

    @property
    def is_pooled(self) -> bool:
        """Does one fit to all the games take the place of lessons?"""
        return isinstance(self.game, SurveyingGame)


def check_stage_keys(keys: dict[str, Any]) -> StageSettings:
    """Check a stage's keys. Learning changes the defaults of some. Raises SettingError."""
    optimizer = keys.get("optimizer")
    kind = optimizer.get("kind") if isinstance(optimizer, dict) else optimizer
    if kind not in (None, "ga"):
        return validate(StageSettings, keys)
    keys = _without_nulls(keys)
    others = validate(StageSettings, keys | {"optimizer": None})
    # Only selection among individuals can use a round robin's ranking, or evolve a learner's settings.
    needs_selection = others.tournament.pairing == "round_robin" or (others.learning and others.learning.evolve)
    if names_operators(optimizer) or needs_selection:
        keys = merge(_CLASSIC_KEYS if others.learning else {"optimizer": {"founders": "near_start"}}, keys)
    return validate(StageSettings, keys)


def _without_nulls(keys: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _without_nulls(value)
        if isinstance(value, dict) and key in ("optimizer", "selection", "tournament")
        else value
        for key, value in keys.items()
        if value is not None
    }


def plan_learning(settings: StageSettings, game: Game, genes: Sequence[Gene], folder: Path) -> Learning | None:
    """Raises SettingError."""
    if settings.learning is None:
        return None
    if not isinstance(game, LearningGame):
        missing = [name for name in _METHODS if not getattr(game, name, None)]
        cure = "Remove it." if len(missing) == len(_METHODS) else f"Give the game `{'` and `'.join(missing)}` too."
        raise SettingError(("learning",), f"{game.name} gives no positions to learn from. {cure}")
    if settings.optimizer.kind != "ga":
        raise SettingError(
            ("learning",), f"works only within `ga`. Give {settings.optimizer.kind} a stage with `learning: null`."
        )
    try:
        plan = game.learning_plan(genes)
        given = settings.learning.model_dump(by_alias=True, exclude_unset=True)
        whole_share = {"share": 1} if settings.optimizer.has_model else {}  # Its lessons are few.
        learning = validate(LearningSettings, {**plan.settings, **whole_share, **given})
    except SettingError:
        raise
    except (Exception, SystemExit) as error:
        raise SettingError(("learning",), f"the game's learning_plan failed: {describe_error(error)}") from None
    paths = [folder / os.path.expanduser(source) for source in learning.sources if source != SELF_PLAY]
    if paths and not isinstance(game, RecordReadingGame):
        raise SettingError(("learning", "from"), f"{game.name} reads no records. Use {SELF_PLAY}.")
    _check_plan(plan, genes)
    return Learning(game, plan, learning, _learnt_genes(plan, learning, genes), paths)


def _check_plan(plan: LearningPlan, genes: Sequence[Gene]) -> None:
    shapes = {gene.name: gene.shape for gene in genes}
    for name in sorted({*plan.genes, *plan.feature_sizes} - shapes.keys()):
        raise SettingError(("learning",), f"the game's plan names {name!r}, which is no gene. {suggest(name, shapes)}")
    for name, sizes in plan.feature_sizes.items():
        if (shape := np.shape(sizes)) not in ((), shapes[name]):
            problem = f"the game's plan gives `feature_sizes` of shape {shape} for {name!r}"
            raise SettingError(("learning",), f"{problem}. Give one number, or one for each cell of a table.")


def _learnt_genes(plan: LearningPlan, settings: LearningSettings, genes: Sequence[Gene]) -> frozenset[str]:
    kinds, reached = {gene.name: gene.kind for gene in genes}, dict.fromkeys(plan.genes)
    names = set(reached) if settings.genes is None else set()
    for place, selector in enumerate(settings.genes or ()):
        if not (found := matching(selector, reached)):
            problem = f"learning reaches no such gene. {suggest(selector, reached)}"
            raise SettingError(("learning", "genes", place), problem)
        names.update(found)
    return frozenset(name for name in names if kinds[name] != "choice")


def check_something_learns(learning: Learning, genes: Sequence[ConfiguredGene]) -> None:
    if all(configured.frozen for configured in genes if configured.gene.name in learning.genes):
        raise SettingError(("learning",), "every gene that it could reach is frozen. Free one, or remove `learning`.")


def probe_records(learning: Learning, start: Weights) -> None:
    """Read as far as the first usable record of each path. Raises SettingError."""
    for path in learning.paths:
        try:
            next(record for record in _records_at(path, learning, start) if isinstance(record, bytes))
        except InputError as error:
            raise SettingError(("learning", "from"), str(error)) from None


def records_in(learning: Learning, start: Weights) -> Iterator[bytes | InputError]:
    """Yield each record's transcript, or its error. Raises InputError for a path with no usable record."""
    for path in learning.paths:
        yield from _records_at(path, learning, start)


def _records_at(path: Path, learning: Learning, start: Weights) -> Iterator[bytes | InputError]:
    game, has_usable, first_error = learning.game, False, None
    assert isinstance(game, RecordReadingGame)
    if not os.path.exists(path):
        raise InputError(f"{path}: no such file or folder. Give records, or {SELF_PLAY}.")
    inside = (file for file in path.rglob("*") if file.suffix.lower() in game.record_suffixes and file.is_file())
    for file in sorted(file for file in inside if not file.name.startswith(".")) if path.is_dir() else [path]:
        for record in _read_file(game, file, start):
            has_usable |= isinstance(record, bytes)
            first_error = first_error or (record if isinstance(record, InputError) else None)
            yield record
    if not has_usable:
        cure = f"The first fault: {first_error}" if first_error else f"Give {' or '.join(game.record_suffixes)} files."
        raise InputError(f"{path}: holds no usable record. {cure}")


def _read_file(game: RecordReadingGame, file: Path, start: Weights) -> Iterator[bytes | InputError]:
    try:
        for record in game.read_records(file, start):
            if not isinstance(record, bytes | InputError):
                raise InputError(f"{file}: the game's read_records gave {shown(record)}. Give bytes, or an InputError.")
            yield record
    except InputError as error:
        yield error
    except Exception as error:
        yield InputError(f"{file}: {describe_error(error)}")
