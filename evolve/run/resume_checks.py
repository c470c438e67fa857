"""What may differ between a stopped run and the job and game that carry it on."""

import logging
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError
from evolve.games.loading import has_built_in_version
from evolve.jobs.job import Job
from evolve.jobs.schema import StageSettings
from evolve.learning.records import read_records
from evolve.store.checkpoint import Checkpoint
from evolve.store.folder import JOB_FILE, LATEST_FILE
from evolve.store.game_files import changed_files
from evolve.training.roster import Roster

_log = logging.getLogger(__name__)

_NAMES_SHOWN = 10


def check_is_same_job(recipe: dict[str, Any], state: Checkpoint, path: Path) -> None:
    """A job may only grow: by the limits of its last stage, and by stages after that."""
    begun = _with_stages(state.recipe) if "stages" in recipe else state.recipe
    now, then, stages = _flat_keys(recipe), _flat_keys(begun), len(begun.get("stages", ()))
    last = f"stages.{stages - 1}." if stages else ""
    limits = ("budget.", f"{last}budget.", f"{last}generations")
    ended_by_budgets = {f"stages.{number}.generations" for number in state.sizes if int(number) < state.stage}
    then = {key: value for key, value in then.items() if not key.startswith(limits) and key not in ended_by_budgets}
    if len(recipe.get("stages", ())) < stages:
        then = {"the number of stages": stages}
    # A later release may write keys that the checkpoint lacks; the genes must match in full.
    if changed := [key for key, value in then.items() if now.get(key) != value]:
        raise InputError(
            f"{path}: `{changed[0]}` was {then[changed[0]]!r} when the run began. "
            "Put it back, or begin a new run with `start:`."
        )


def _with_stages(recipe: dict[str, Any]) -> dict[str, Any]:
    stage = {key: value for key, value in recipe.items() if key in StageSettings.model_fields}
    return {"stages": [stage]} | {key: value for key, value in recipe.items() if key not in stage}


def _flat_keys(data: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in data.items():
        if isinstance(value, dict) and key != "genes":
            keys |= _flat_keys(value, f"{prefix}{key}.")
        elif (prefix, key) == ("", "stages"):
            keys |= _flat_keys({str(number): stage for number, stage in enumerate(value)}, "stages.")
        else:
            keys[prefix + key] = value
    return keys


def check_is_same_game(job: Job, state: Checkpoint, folder: Path) -> None:
    """A game may only gain genes, not reshape them, and only Yenilmez may raise its version."""
    game, known = job.stages[0].game, set(state.gene_names)
    may_go_on = game.version == state.game_version or (has_built_in_version(game) and game.version > state.game_version)
    tables = shapes(job)
    kept = [name for name in job.start if name in known and tables.get(name) == state.tables.get(name)]
    if not may_go_on or kept != state.gene_names:
        change = "has other genes" if may_go_on else f"is at version {game.version}"
        latest = f" --set start={folder / LATEST_FILE}" if (folder / LATEST_FILE).exists() else ""
        gone = ", ".join(sorted(known - set(kept))[:_NAMES_SHOWN])
        first = f"delete {gone} from {LATEST_FILE} and " * bool(gone and latest)
        raise InputError(
            f"{folder}: was trained on version {state.game_version} of {game.name}, which now {change}, so old and new "
            f"games can't be mixed. Resume with the old version, or {first}begin anew: "
            f"evolve run {folder / JOB_FILE}{latest}"
        )


def check_has_same_files(job: Job, state: Checkpoint, folder: Path, same_play: bool) -> None:
    """A run that has no generation yet has nothing to mix, since the journal names each game by its files."""
    if same_play or (state.stage, state.generation) == (0, 0):
        return
    if names := changed_files(folder, job, state.stage, with_inputs=True):
        raise _changed(folder, names)


def check_has_same_records(job: Job, state: Checkpoint, folder: Path, same_play: bool) -> None:
    """Releases up to 5d118dd kept a checksum of what was read, in place of digests of the files."""
    stage, learnt = job.stages[state.stage], state.current.learning
    if learnt.records_checksum is not None and stage.learning and not same_play:
        start = Roster(stage, state.current).start.weights
        assert start is not None
        if zlib.crc32(b"".join(read_records(stage.learning, start)[0])) != learnt.records_checksum:
            raise _changed(folder, "its records, or to how they are read")
    learnt.records_checksum = None


def _changed(folder: Path, names: str) -> InputError:
    return InputError(
        f"{folder}: was trained before a change to {names}, so old and new games can't be mixed. Undo the change, "
        "or add --same-play (same_play=True in Python) if it alters no game's result, or begin anew: "
        f"evolve run {folder / JOB_FILE} --set start={folder}"
    )


def accept_new_version(job: Job, state: Checkpoint) -> None:
    """The journal names each game by its version too, so no game of the old play is used again."""
    game = job.stages[0].game
    if game.version != state.game_version:
        _log.warning(
            f"this release plays {game.name} differently (version {game.version}, not {state.game_version}). "
            "The run goes on from its last checkpoint, and its ratings from here on count only games of the new play."
        )
        state.current.forget_games()
        state.game_version = game.version


def accept_new_genes(job: Job, state: Checkpoint) -> None:
    """Give the kept weights the genes that the game has gained. They stay frozen until the stage ends."""
    known = set(state.gene_names)
    is_old = np.array([name in known for name in job.start])
    if is_old.all():
        return
    names = ", ".join([name for name in job.start if name not in known][:_NAMES_SHOWN])
    _log.warning(f"the game has new genes, which keep their defaults until this stage ends: {names}.")
    state.current.add_genes(is_old, job.start)
    state.gene_names, state.tables = list(job.start), shapes(job)


def shapes(job: Job) -> dict[str, list[int]]:
    return {name: list(shape) for name, shape in job.start.layout.tables.items()}
