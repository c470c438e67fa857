"""All that a run remembers between generations, and its file: a zip of arrays and JSON, with no pickles."""

import json
import logging
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.files import open_atomically
from engine.genes.values import LARGE
from engine.weights import CHAMPION_FILE
from evolve.chess.migrations import migrated
from evolve.store.folder import CURRENT, JOB_FILE, LATEST_FILE, PREVIOUS
from evolve.store.stage_state import decode_stage, encode_stage
from evolve.training.state import StageState

_log = logging.getLogger(__name__)

FORMAT = 3  # Format 2 has no patches, and format 1 no tables and no record of snapshots either. Both are still read.

_START = "kept.start"


@dataclass
class Checkpoint:
    recipe: dict[str, Any]  # The job, to notice if it was edited.
    game_version: int
    gene_names: list[str]
    current: StageState
    game_files: str = ""  # Only in runs that were begun before there was game-files.json.
    stage: int = 0
    games: int = 0  # Of every kind, before the last stage's playoff.
    training_games: int = 0
    seconds: float = 0
    outcomes: list[dict[str, Any]] = field(default_factory=list)  # Of the stages whose playoffs are over.
    tables: dict[str, list[int]] = field(default_factory=dict)  # The shapes of the genes that have one.
    games_before_stage: int = 0
    seconds_before_stage: float = 0
    sizes: dict[str, dict[str, Any]] = field(default_factory=dict)  # What budgets made of each stage, by its number.

    @property
    def generation(self) -> int:
        """The next to be played."""
        return self.current.generation


def save_checkpoint(checkpoint: Checkpoint, folder: Path) -> None:
    """Write the checkpoint, and keep the one before it."""
    plain = {item.name: getattr(checkpoint, item.name) for item in fields(checkpoint) if item.name != "current"}
    stage_plain, arrays = encode_stage(checkpoint.current)
    header = json.dumps({"format": FORMAT, **plain, **stage_plain}).encode()
    with open_atomically(folder / CURRENT, old_to=folder / PREVIOUS) as stream:
        np.savez(stream, json=np.frombuffer(header, np.uint8), **_as_patches(arrays))


def _as_patches(arrays: dict[str, Any]) -> dict[str, Any]:
    """Where large tables are frozen, a player is stored as the places in which it differs from the start."""
    start, stored = arrays[_START], dict(arrays)
    for name, array in arrays.items() if len(start) > LARGE else ():
        if name != _START and np.shape(array)[-1:] == start.shape and array.dtype == start.dtype:
            differs = array.view(np.uint64) != start.view(np.uint64)
            if len(places := np.flatnonzero(differs.reshape(-1, len(start)).any(axis=0))) < len(start) / 2:
                stored |= {name: array[..., places], f"{name}.places": places}
    return stored


def _from_patches(stored: Mapping[str, Any]) -> dict[str, Any]:
    arrays = dict(stored)
    for name in [name for name in arrays if f"{name}.places" in arrays]:
        patch, arrays[name] = arrays[name], np.tile(arrays[_START], (*arrays[name].shape[:-1], 1))
        arrays[name][..., arrays[f"{name}.places"]] = patch
    return arrays


def load_checkpoint(folder: Path) -> Checkpoint | None:
    """Return the newest sound checkpoint, or None if the run has nothing to lose by starting again."""
    damaged: list[Path] = []
    for path in (folder / CURRENT, folder / PREVIOUS):
        if not path.exists():
            continue
        try:
            checkpoint = _read(path)
        except (InputError, PermissionError, MemoryError):
            raise
        except Exception:  # Damage can surface as almost any error of zipfile's or NumPy's.
            damaged.append(path)
            continue
        for bad in damaged:
            _log.warning(f"{bad} is damaged. Going on from the checkpoint before it.")
            bad.replace(bad.with_suffix(".damaged"))  # Or the next save would keep it, and drop the sound one.
        return checkpoint
    if any((folder / name).exists() for name in (CHAMPION_FILE, LATEST_FILE)):
        raise InputError(
            f"{folder}: no sound checkpoint is left, so it can't go on. Begin a new run with its weights as `start:`, "
            f"as in: evolve run {folder / JOB_FILE} --set start={folder}"
        )
    return None


def _read(path: Path) -> Checkpoint:
    with zipfile.ZipFile(path) as archive:
        if archive.testzip() is not None:
            raise ValueError("bad checksum")
    with np.load(path, allow_pickle=False) as content:
        plain = json.loads(content["json"].tobytes())
        if plain.pop("format") > FORMAT:
            raise InputError(f"{path}: written by a newer release. Upgrade Yenilmez.")
        current = decode_stage(plain, _from_patches(content))
    if (recipe := migrated(plain["recipe"])) != plain["recipe"]:  # Its records now give other transcripts.
        plain["recipe"], current.learning.records_checksum = recipe, None
    known = {item.name for item in fields(Checkpoint)}
    return Checkpoint(current=current, **{key: value for key, value in plain.items() if key in known})
