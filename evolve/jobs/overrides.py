"""Laying settings over a job's own: `--set KEY=VALUE`, and a stage's keys over the top-level ones."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.errors import InputError, SettingError, shown
from evolve.games.loading import GameSpec, load_game
from evolve.jobs.schema import StageSettings
from evolve.text.document import MAX_DEPTH, Document, Key, parse_yaml

_SECTIONS_WITH_KINDS = [("optimizer",), *(("optimizer", part) for part in ("selection", "crossover", "mutation"))]
_STAGE_DEFAULTS = StageSettings.model_fields.keys() - {"budget"}


def merge(base: Any, changes: Any, path: Key = ()) -> Any:
    """Lay `changes` over a stage's keys, mapping by mapping. A None takes a key back to its default."""
    if path in _SECTIONS_WITH_KINDS:
        base, changes = ({"kind": section} if isinstance(section, str) else section for section in (base, changes))
    if not isinstance(changes, dict):
        return changes
    merged = dict(base) if isinstance(base, dict) else {}
    if path == ("optimizer",) and _changes_kind(merged, changes):
        merged = {"population": merged.get("population")}  # The other keys belong to the old kind.
    merged |= {key: merge(merged.get(key), value, (*path, key)) for key, value in changes.items()}
    return {key: value for key, value in merged.items() if value is not None or path != ("genes",)}


def _changes_kind(optimizer: dict[str, Any], changes: Any) -> bool:
    return isinstance(changes, dict) and changes.get("kind", optimizer.get("kind", "ga")) != optimizer.get("kind", "ga")


def apply_overrides(document: Document, assignments: Sequence[str]) -> None:
    """Apply each `KEY=VALUE` to a job. A top-level key also overrides the stages that set it.

    A key under `learning` leaves alone a stage that has switched learning off.
    """
    parsed = [parse_assignment(assignment) for assignment in assignments]
    for key, value in sorted(
        parsed, key=lambda item: "optimizer" not in item[0][-1:] and item[0][-2:] != ("optimizer", "kind")
    ):
        assign(document, key, value)
        stages = document.data.get("stages")
        for number, stage in enumerate(stages if isinstance(stages, list) else []):
            is_set = isinstance(stage, dict) and key[0] in stage and key[0] in _STAGE_DEFAULTS
            if is_set and not (key[0] == "learning" and key[1:] and stage["learning"] in (None, False)):
                assign(document, ("stages", number, *key), value)


def parse_assignment(assignment: str) -> tuple[Key, Document]:
    dotted, equals, text = assignment.partition("=")
    parts = dotted.strip().split(".")
    if not equals or not all(parts) or len(parts) > MAX_DEPTH:
        raise InputError(f"--set {shown(assignment)}: write KEY=VALUE, as in optimizer.population=32.")
    value = parse_yaml(text, f"--set {dotted}")
    if "genes" in parts[:-2]:  # A gene's name may hold dots.
        name = slice(parts.index("genes") + 1, None if isinstance(value.data, dict) else -1)
        parts[name] = [".".join(parts[name])]
    if parts[0] == "stages" and len(parts) > 1 and parts[1].isdecimal():
        return ("stages", int(parts[1]), *parts[2:]), value
    return tuple(parts), value


def assign(document: Document, key: Key, given: Document) -> None:
    document.overridden.add(key)
    document.spellings.pop(key, None)
    document.spellings |= {(*key, *inner): spelling for inner, spelling in given.spellings.items()}
    document.bare = [bare for bare in document.bare if bare[: len(key)] != key]
    document.bare += [(*key, *inner) for inner in given.bare]
    value = given.data
    if key[0] != "stages" or len(key) == 1:
        document.data = merge(document.data, _nested(key, value))
        return
    stages, number = document.data.get("stages"), key[1]
    if not isinstance(stages, list) or not isinstance(number, int) or number >= len(stages):
        raise document.error(key, "the job has no such stage. Stages count from 0.")
    stages[number] = merge(stages[number], _nested(key[2:], value))


def _nested(key: Key, value: Any) -> Any:
    return {key[0]: _nested(key[1:], value)} if key else value


def without_defaults(spec: GameSpec) -> dict[str, Any]:
    """Return only the options that the game wouldn't have chosen itself.

    A run's job has every default written out. Those that follow from other options must follow a change of them too.
    """
    options, resolved = json.loads(spec.options_json), load_game(spec).options
    for key in list(options):
        fewer = {name: value for name, value in options.items() if name != key}
        try:
            if load_game(replace(spec, options_json=json.dumps(fewer))).options == resolved:
                options = fewer
        except SettingError:
            continue  # The game needs it.
    return dict(options)


def with_command_line_paths(options: dict[str, Any], document: Document, folder: os.PathLike[str]) -> dict[str, Any]:
    """A data file that `--set` names is looked for in the current folder first, as the shell's completion would."""

    def is_command_line_file(key: str, value: object) -> bool:
        if not isinstance(value, str) or not document.is_overridden(("options", key)) or not os.path.splitext(value)[1]:
            return False
        return os.path.isfile(value) and not os.access(value, os.X_OK) and os.path.abspath(folder) != os.getcwd()

    return {
        key: os.path.abspath(value) if is_command_line_file(key, value) else value for key, value in options.items()
    }
