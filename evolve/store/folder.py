"""Naming and holding a run's folder. It imports little, so that `status` starts at once."""

import itertools
import json
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from engine.errors import InputError
from evolve.text.outputs import file_name
from evolve.text.run_files import JOB_FILE as JOB_FILE
from evolve.text.run_files import STARTED_MARK
from evolve.text.run_files import is_run as is_run

JOURNAL_FILE = "games.journal"
PLOT_FILE = "fitness.png"
LATEST_FILE = "latest.json"
FIRST_BEST_FILE = "first-best.json"
CURRENT, PREVIOUS = "checkpoint.npz", "checkpoint-previous.npz"

_LOCK_FILE = ".lock"
_PATIENCE_SECONDS = 0.5  # `is_locked` holds the lock for an instant.


def default_folder(name: str) -> Path:
    """Return `runs/NAME`, or the first of `runs/NAME-2` and so on that is free."""
    stem = file_name(name)
    folders = (Path("runs", stem if number == 1 else f"{stem}-{number}") for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def check_is_run(folder: Path) -> None:
    if not is_run(folder):
        raise InputError(f"{folder}: is not a run folder. Give one that 'evolve run' made.")


def check_is_free(folder: Path) -> None:
    """Refuse a folder that holds anything but the leavings of a run that died before it wrote its job."""
    if is_run(folder):
        raise InputError(f"{folder}: holds a run already. Continue it with 'evolve resume', or give another --out.")
    check_is_empty(folder, unless=STARTED_MARK)


def check_is_empty(folder: Path, unless: str) -> None:
    """Refuse a path that holds anything, unless it holds the file that marks it as ours."""
    if not folder.exists() or (folder / unless).exists():
        return
    if not folder.is_dir() or any(path.name != _LOCK_FILE for path in folder.iterdir()):
        raise InputError(f"{folder}: exists and is not an empty folder. Give another --out.")


def stored_header(folder: Path) -> dict[str, Any]:
    """Return the newest sound checkpoint's header, without reading its arrays. A run that has just begun has none."""
    for name in (CURRENT, PREVIOUS):
        with (
            suppress(OSError, ValueError, LookupError, EOFError, zipfile.BadZipFile),
            np.load(folder / name) as content,
        ):
            return dict(json.loads(content["json"].tobytes()))
    return {}


def is_locked(folder: Path) -> bool:
    """Is a trainer at work there? This changes nothing in the folder."""
    if sys.platform == "win32":  # There the file goes when the lock does.
        return (folder / _LOCK_FILE).exists()
    import fcntl

    try:
        with (folder / _LOCK_FILE).open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and be its only writer. The system frees the lock if this process dies."""
    lock = FileLock(folder / _LOCK_FILE)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=_PATIENCE_SECONDS)
    except Timeout:
        raise InputError(f"{folder}: in use by another process. Wait for it, or stop it.") from None
    except OSError as error:
        raise InputError(f"{folder}: can't be written ({error.strerror}). Give another folder.") from None
    try:
        for draft in folder.glob(".*.[0-9]*.tmp"):
            draft.unlink()
        yield
    finally:
        lock.release()
