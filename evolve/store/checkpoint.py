"""All that a run remembers between generations, and its file: a zip of arrays and JSON, with no pickles."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.files import write_atomically
from engine.genes import Vector

FORMAT = 1
CURRENT, PREVIOUS = "checkpoint.npz", "checkpoint-previous.npz"

_ARRAY_FIELDS = ("kept", "optimizer")


@dataclass
class Checkpoint:
    recipe: dict[str, Any]  # The job, to notice if it was edited.
    game_version: int
    gene_names: list[str]
    game_files: str = ""  # A digest of the user's own.
    stage: int = 0
    generation: int = 0  # The next to be played.
    games: int = 0  # Of every kind, before the last stage's playoff.
    training_games: int = 0
    seconds: float = 0
    rung_elo: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])  # Value, low and high.
    past_generations: list[int] = field(default_factory=list)  # Of the past champions.
    outcomes: list[dict[str, Any]] = field(default_factory=list)  # Of the stages whose playoffs are over.
    kept: dict[str, Vector] = field(default_factory=dict)  # Frozen weights, by their part in the run.
    optimizer: dict[str, Vector] = field(default_factory=dict)


def save_checkpoint(checkpoint: Checkpoint, folder: Path) -> None:
    """Write the checkpoint, and keep the one before it."""
    plain = {item.name: getattr(checkpoint, item.name) for item in fields(checkpoint)}
    plain |= {part: list(getattr(checkpoint, part)) for part in _ARRAY_FIELDS}
    arrays = {f"{part}.{key}": array for part in _ARRAY_FIELDS for key, array in getattr(checkpoint, part).items()}
    content = io.BytesIO()
    np.savez(content, json=np.frombuffer(json.dumps({"format": FORMAT, **plain}).encode(), np.uint8), **arrays)
    write_atomically(folder / CURRENT, content.getvalue(), old_to=folder / PREVIOUS)


def load_checkpoint(folder: Path, warn: Callable[[str], None]) -> Checkpoint | None:
    """Return the newest sound checkpoint, or None if the run never wrote one."""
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
            warn(f"{bad} is damaged. Going on from the checkpoint before it.")
            bad.replace(bad.with_suffix(".damaged"))  # Or the next save would keep it, and drop the sound one.
        return checkpoint
    if damaged:
        names = " and ".join(path.name for path in damaged)
        raise InputError(f"{folder}: no sound checkpoint is left. Delete {names}, and resume plays from the start.")
    return None


def _read(path: Path) -> Checkpoint:
    with zipfile.ZipFile(path) as archive:
        if archive.testzip() is not None:
            raise ValueError("bad checksum")
    with np.load(path, allow_pickle=False) as content:
        plain = json.loads(content["json"].tobytes())
        if plain.pop("format") > FORMAT:
            raise InputError(f"{path}: written by a newer release. Upgrade Yenilmez.")
        plain |= {part: {key: content[f"{part}.{key}"] for key in plain[part]} for part in _ARRAY_FIELDS}
    return Checkpoint(**plain)
