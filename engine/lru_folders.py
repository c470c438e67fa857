"""Caches on disk that many processes share. The least recently used folders go first, and one that is held never."""

import os
import shutil
import sys
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_LOCK = "in-use.lock"


def hold(folder: Path) -> int:
    """Make a folder if need be, and return a descriptor. No process removes the folder until that is closed."""
    while True:
        with suppress(FileExistsError):  # `exist_ok` would look again, and fail if it was evicted by then.
            folder.mkdir(parents=True)
        with suppress(FileNotFoundError):  # It was evicted between two of these steps.
            if (lock := _lock(folder, is_exclusive=False)) is not None:
                os.utime(folder)
                return lock


def evict(sizes: Mapping[Path, float], limit: float) -> None:
    """Remove folders until the sizes of the others add up to no more than the limit."""
    total = sum(sizes.values())
    for folder in sorted(sizes, key=last_use):
        if total > limit and remove_unless_held(folder):
            total -= sizes[folder]


def last_use(folder: Path) -> float:
    with suppress(OSError):
        return folder.stat().st_mtime
    return 0


def remove_unless_held(folder: Path) -> bool:
    """Where there are no locks, nothing is removed."""
    with suppress(OSError):
        if sys.platform != "win32" and (lock := _lock(folder, is_exclusive=True)) is not None:
            with open(lock):
                shutil.rmtree(folder.rename(folder.with_name(uuid.uuid4().hex[:16])), ignore_errors=True)
            return True
    return False


def _lock(folder: Path, is_exclusive: bool) -> int | None:
    """Return None if the folder went while this waited, or if an exclusive lock would have to wait."""
    lock = os.open(folder / _LOCK, os.O_RDWR | os.O_CREAT, 0o666)
    with suppress(BlockingIOError, FileNotFoundError):
        if sys.platform != "win32":
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB if is_exclusive else fcntl.LOCK_SH)
        if os.path.samestat(os.fstat(lock), os.stat(folder / _LOCK)):
            return lock
    os.close(lock)
    return None
