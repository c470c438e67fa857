"""Telling a run's folder, and the files that it can't do without, from anything else."""

from fnmatch import fnmatch
from pathlib import Path

JOB_FILE = "job.yaml"
WHEREABOUTS_FILE = "whereabouts.json"
GAME_FILES_FILE = "game-files.json"
EXPORTS_FOLDER = "exports"
STARTED_MARK = ".starting"

_SIGNS = (STARTED_MARK, "history.journal", "history.csv", "checkpoint.npz", "checkpoint-previous.npz")
_KEPT = (
    *(JOB_FILE, WHEREABOUTS_FILE, GAME_FILES_FILE, STARTED_MARK, ".lock", "status.json", "inputs/*", "snapshots/*"),
    *("champion.json", "latest.json", "first-best.json", "stage-[0-9]*.json"),
    *("checkpoint*.npz", "*.journal", "history.csv", "yardsticks.csv", "genes.csv", f"{EXPORTS_FOLDER}/*"),
)


def is_run(folder: Path) -> bool:
    """People call their own jobs job.yaml too, so that file alone doesn't tell."""
    return (folder / JOB_FILE).is_file() and any((folder / name).exists() for name in _SIGNS)


def belongs_to_a_run(path: Path) -> bool:
    """Is this the path of a file that a run writes for itself, whether or not it has yet?"""
    path = path.parent.resolve() / path.name
    names = (path.relative_to(folder).as_posix().lower() for folder in path.parents[:2] if is_run(folder))
    return any(fnmatch(name, pattern) for name in names for pattern in _KEPT)
