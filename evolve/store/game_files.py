"""The user's files that a run's games were played with, so that no game of other rules is counted with them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError
from engine.files import MIB, read_bytes, write_atomically
from evolve.games.digests import digest_of
from evolve.games.identity import program_data, program_files
from evolve.games.loading import game_data, game_files
from evolve.jobs.job import Job
from evolve.jobs.stage import Stage
from evolve.store.folder import stored_header
from evolve.text.run_files import GAME_FILES_FILE

FORMAT = 1

_Digests = dict[str, str]  # By each file's path from the job's folder.
_PARTS = ("game", "read", "named", "inputs")
_WRITTEN = "written by the game"  # In place of a digest.
_MAX_BYTES = 256 * MIB
_NAMES_SHOWN = 3
_IN_BUILD_CACHE = re.compile(r"[0-9a-f]{64}")


def write_game_files(run: Path, job: Job) -> None:
    written = {}
    with suppress(InputError):  # This is also how a damaged file is replaced.
        written = {name: digest for kept in _read(run) for name, digest in kept["named"].items() if digest == _WRITTEN}
    parts = (_of_game(stage) | {"inputs": _of_inputs(stage), "named": _named(stage) | written} for stage in job.stages)
    _write(run, list(parts))


def forget_written_files(run: Path, job: Job) -> None:
    """A file that a game names, and that changes while the run plays, is one that the game writes."""
    stages = _read(run)
    written = [_changed(kept["named"], stage) for kept, stage in zip(stages, job.stages, strict=False)]
    for kept, names in zip(stages, written, strict=False):
        kept["named"] |= dict.fromkeys(names, _WRITTEN)
    if any(written):
        _write(run, stages)


def _write(run: Path, stages: list[dict[str, _Digests]]) -> None:
    write_atomically(run / GAME_FILES_FILE, json.dumps({"format": FORMAT, "stages": stages}, indent=1) + "\n")


def changed_files(run: Path, job: Job, number: int = -1, with_inputs: bool = False) -> str:
    """Name the files of a stage's game that are not as the run had them. Its inputs are its opponents and records."""
    stage, stages = job.stages[number], _read(run)
    if not stages:  # Releases up to 5d118dd kept one digest, which knows nothing of what the game imports.
        is_same = stored_header(run).get("game_files") in (None, "", game_files(job.stages[0].spec).old_digest)
        is_ours = stage.spec.reference.startswith(("engine.", "evolve."))  # A built-in class has only its version.
        return "" if is_same or is_ours else "the game's files"
    then, now = stages[min(number, len(stages) - 1)], _of_game(stage)
    names = _missing(now["game"], then["game"]) + _missing(then["game"], now["game"])
    for part, files in (("read", now["read"]), ("named", _named(stage))):
        # A game may keep what it has read, and not read it again.
        names += _changed({name: then[part][name] for name in _missing(then[part], files)}, stage)
    if with_inputs:
        inputs = _of_inputs(stage)
        names += _missing(inputs, then["inputs"]) + _missing(then["inputs"], inputs)
    names = list(
        dict.fromkeys("the engine's source or build" if _IN_BUILD_CACHE.search(name) else name for name in names)
    )
    return ", ".join(names[:_NAMES_SHOWN]) + " and others" * (len(names) > _NAMES_SHOWN)


def check_game_is_unchanged(run: Path, job: Job, cure: str) -> None:
    if names := changed_files(run, job):
        raise InputError(f"{run}: was trained before a change to {names}. Undo the change, or {cure}.")


def _of_game(stage: Stage) -> dict[str, _Digests]:
    files = game_files(stage.spec)
    return {"game": _by_name(files.meanings, stage), "read": _by_name(files.read, stage)}


def _of_inputs(stage: Stage) -> _Digests:
    files = [file for entrant in (*stage.opponents, *stage.yardsticks) for file in program_files(entrant.player)]
    if learning := stage.learning:
        suffixes = getattr(learning.game, "record_suffixes", ())
        inside = [file for path in learning.paths for file in sorted(path.rglob("[!.]*"))]
        files += filter(Path.is_file, [*learning.paths, *(file for file in inside if file.suffix.lower() in suffixes)])
    return _by_name({file: digest_of([file]) for file in files}, stage)


def _named(stage: Stage) -> _Digests:
    programs = (program_data(entrant.player) for entrant in (*stage.opponents, *stage.yardsticks))
    return _by_name(dict(item for data in (game_data(stage.spec), *programs) for item in data.files.items()), stage)


def _changed(files: _Digests, stage: Stage) -> list[str]:
    paths = {name: Path(stage.spec.folder, name) for name, digest in files.items() if digest != _WRITTEN}
    return [name for name, path in paths.items() if not (path.is_file() and digest_of([path]) == files[name])]


def _by_name(digests: Mapping[Path, str], stage: Stage) -> _Digests:
    folder = Path(stage.spec.folder).resolve()
    paths = (folder.joinpath(path).parent.resolve() / path.name for path in digests)
    names = (path.relative_to(folder) if path.is_relative_to(folder) else path for path in paths)
    return dict(zip(map(Path.as_posix, names), digests.values(), strict=True))


def _missing(files: _Digests, others: _Digests) -> list[str]:
    """A file may have moved, with its project or to another machine."""
    known = {(Path(name).name, digest) for name, digest in others.items()}
    return [name for name, digest in files.items() if (Path(name).name, digest) not in known]


def _read(run: Path) -> list[dict[str, _Digests]]:
    path = run / GAME_FILES_FILE
    if not path.exists():
        return []
    try:
        stored = json.loads(read_bytes(path, _MAX_BYTES))
        if stored["format"] > FORMAT:
            raise InputError(f"{path}: written by a newer release. Upgrade Yenilmez.")
        return [{part: dict(stage.get(part, {})) for part in _PARTS} for stage in stored["stages"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path}: is damaged. If the game is as it was: evolve resume {run} --same-play") from None
