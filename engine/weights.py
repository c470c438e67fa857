"""Weights files: a game's gene values as JSON, with a record of where they came from."""

import functools
import json
import math
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError, SettingError, shown, suggest
from engine.files import MIB, read_text, shipped_folder, write_atomically
from engine.genes import MAX_GENES, Gene, Weights
from engine.genes.packing import pack_table, unpack_tables

FORMAT = 2  # Format 1, which is still read, has no tables.
CHAMPION_FILE = "champion.json"
_BEST_OF_A_RUN = (CHAMPION_FILE, "latest.json", "first-best.json")
_MAX_BYTES = 256 * MIB
_JSON_CURE = "A weights file is JSON, with no comments and no comma after a last item; mend it there."
_KEYS = ("format", "game", "weights", "provenance")
_ROW_OF_NUMBERS = re.compile(r"\[\n\s*([-\d][-+\d.e,\s]*?)\s*\]")


@dataclass(frozen=True)
class WeightsFile:
    game: str
    values: dict[str, Any]  # Numbers, and arrays for tables.
    provenance: dict[str, Any] = field(default_factory=dict)
    path: Path = Path()
    text: str = field(default="", repr=False)

    def weights_for(self, game: str, genes: Sequence[Gene]) -> Weights:
        """Return the values in the order of `genes`. A gene that the file lacks takes its default."""
        if self.game.lower() != game.lower():
            raise self._error("game", f"these weights are for {shown(self.game)}. Give weights for {game}.")
        try:
            return Weights.of(genes, self.values)
        except SettingError as error:
            raise self._error(str(error.key[0]), error.problem) from None

    def trained_game(self) -> str:
        """Return the game as its job named it. A user's own game may have the same `game` as a built-in one."""
        job = self.provenance.get("job")
        return str(job.get("game") if isinstance(job, dict) and "game" in job else self.game.lower())

    def trained_options(self) -> dict[str, Any]:
        return self.trained_settings("options")

    def trained_settings(self, key: str) -> dict[str, Any]:
        """Return a mapping from the stage of the job that these weights come from, if the provenance tells."""
        try:
            job, named = self.provenance["job"], re.search(r"of stage (\d+)$", self.provenance.get("role", ""))
            stages = job.get("stages", [job])
            number = int(named[1]) if named else len(self.provenance.get("stages", stages))  # So many had ended.
            return dict(stages[min(number, len(stages) - 1)][key])
        except (LookupError, TypeError, AttributeError, ValueError):  # Provenance is free-form in a file made by hand.
            return {}

    def as_json(self) -> str:
        tables = {name: pack_table(value) for name, value in self.values.items() if isinstance(value, np.ndarray)}
        content = dict(zip(_KEYS, (FORMAT, self.game, self.values | tables, self.provenance), strict=True))
        text = json.dumps(content, indent=1, allow_nan=False) + "\n"
        return _ROW_OF_NUMBERS.sub(lambda row: f"[{' '.join(row[1].split())}]", text) if tables else text

    def write(self, path: Path) -> None:
        write_atomically(path, self.as_json())

    def _error(self, key: str, problem: str) -> InputError:
        return _error_at(self.path, self.text, key, problem)


def shipped_champion(game: str) -> Path:
    return shipped_folder("weights") / f"{game}.json"


def shipped_weights(game: str) -> dict[str, Path]:
    """Return a game's shipped files by name: its `champion`, and any others, such as Go's `mentored`."""
    return {
        path.stem[len(game) + 1 :] or "champion": path
        for path in sorted(shipped_folder("weights").glob("*.json"), key=lambda path: path.stem)
        if path.stem == game or path.stem.startswith(f"{game}-")
    }


def named_weights(name: Path, game: str) -> Path:
    """Return the user's own file or folder if there is one, and otherwise the game's shipped weights of that name."""
    return name if os.path.exists(name) else shipped_weights(game).get(str(name).lower(), name)


def read_weights(path: Path) -> WeightsFile:
    """Read a weights file, or a run folder's champion, or its latest weights if it has none yet. Raises InputError."""
    if path.suffix.lower() == ".npz" and path.is_file():
        raise InputError(f"{path}: NumPy's arrays are not a weights file. Give a .json file, or the run's folder.")
    if not path.is_dir():
        return parse_weights(read_text(path, _MAX_BYTES), path)
    found = weights_of_run(path)
    if found is None:
        raise InputError(f"{path}: holds no weights. Give a run that has finished a generation, or a weights file.")
    if found.name != CHAMPION_FILE:
        _note_unfinished(found, found.stat().st_mtime_ns)
    try:
        return read_weights(found)
    except InputError as error:
        if not (path / "checkpoint.npz").exists():
            raise
        raise InputError(f"{error} Or have it written afresh: evolve resume {path}") from None


def weights_of_run(folder: Path) -> Path | None:
    """Return the file of a run's champion, or of its latest weights if it has trained on since, or has no champion."""
    found = [folder / name for name in _BEST_OF_A_RUN if os.path.exists(folder / name)]
    if [path.name for path in found[:2]] == list(_BEST_OF_A_RUN[:2]):
        with suppress(InputError, LookupError, TypeError):
            at_end, at_last = (_training_games(path, path.stat().st_ctime_ns) for path in found[:2])
            return found[at_last > at_end]
    return next(iter(found), None)


@functools.cache
def _training_games(file: Path, changed: int) -> int:
    return int(_parse(file, read_text(file, _MAX_BYTES))["provenance"]["training_games"])


@functools.cache
def _note_unfinished(file: Path, modified: int) -> None:
    print(f"note: {file.parent} has no champion yet, so its latest weights are used: {file.name}", file=sys.stderr)


def parse_weights(text: str, path: Path) -> WeightsFile:
    """Read the text of a weights file, as an exported bot holds it. Raises InputError."""
    try:
        content = _parse(path, text)
        _check(content)
        values = unpack_tables(content["weights"])
    except SettingError as error:
        raise _error_at(path, text, str(error.key[0]), error.problem) from None
    return WeightsFile(content["game"].strip(), values, content.get("provenance", {}), path, text)


def _parse(path: Path, text: str) -> dict[str, Any]:
    try:
        content = json.loads(text, object_pairs_hook=_checked_object)
    except SettingError:
        raise
    except json.JSONDecodeError as error:
        comma = re.search(r":\s*-?\d+,\d+$", text[max(0, error.pos - 40) : error.pos + 1])
        cure = "That is a decimal comma: use a point." if comma else _JSON_CURE
        raise InputError(f"{path}, line {error.lineno}: {error.msg}. {cure}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: nested too deeply, or holds a huge number. Export it again.") from None
    if not isinstance(content, dict):
        raise InputError(f'{path}, line 1: a weights file is an object, {{"format": 1, "game": ..., "weights": ...}}.')
    return content


def _checked_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise SettingError((key,), "duplicate key. Keep one of them.")
        if not _is_finite(value):
            raise SettingError((key,), "NaN and infinity are not allowed. Give a finite number.")
        content[key] = value
    return content


def _is_finite(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)


def _check(content: dict[str, Any]) -> None:
    version = content.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise SettingError(("format",), f"{version} is newer than this release reads. Upgrade Yenilmez.")
    for key in content:
        if key not in _KEYS:
            raise SettingError((key,), f"unknown key. {suggest(key, _KEYS)}")
    if version not in (1, FORMAT) or isinstance(version, bool):
        raise SettingError(("format",), f'missing or unknown. Write "format": {FORMAT}.')
    if not isinstance(content.get("game"), str):
        raise SettingError(("game",), 'must name a game, as in "game": "go".')
    if not isinstance(content.get("weights"), dict):
        raise SettingError(("weights",), "must be an object of gene names and numbers.")
    if len(content["weights"]) > MAX_GENES:
        raise SettingError(("weights",), f"more than the limit of {MAX_GENES:,} genes.")
    if not isinstance(content.get("provenance", {}), dict):
        raise SettingError(("provenance",), "must be an object, or be left out.")


def _error_at(path: Path, text: str, key: str, problem: str) -> InputError:
    found = re.search(re.escape(json.dumps(key, ensure_ascii=False)) + r"\s*:", text)
    line = text.count("\n", 0, found.start()) + 1 if found else 1
    return InputError(f"{path}, line {line}: {key[:60]}: {problem}")
