"""Folders that are made once, shared by every process of the machine, and removed when space runs short."""

import os
import shutil
import sys
import uuid
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError

if sys.platform != "win32":
    import fcntl

MAX_ENTRIES = 500

_IN_USE, _MAKING, _SIZE, _CONTENT = "in-use.lock", "making.lock", "size", "copy"
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"  # Backups leave out a folder with this tag, as our copies do.


class Entry:
    """No process removes its `folder` while this object lives."""

    def __init__(self, path: Path, lock: int) -> None:
        self.path, self.folder = path, path / _CONTENT
        weakref.finalize(self, os.close, lock)


class Cache:
    def __init__(self, limit: int) -> None:
        self._limit = limit  # In bytes.
        base = os.environ.get("YENILMEZ_BUILD_CACHE") or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        self.folder = Path(base, "yenilmez", "builds").absolute()

    def entry(self, key: str, make: Callable[[Path], None]) -> Entry:
        """Return the entry for a key. If it is new, one caller has `make` create its folder while the others wait."""
        entry = self._hold(self.folder / key)
        with (entry.path / _MAKING).open("w") as making:
            fcntl.flock(making, fcntl.LOCK_EX)
            is_new = not ((entry.path / _SIZE).exists() and entry.folder.exists())
            if is_new:
                (entry.path / _SIZE).unlink(missing_ok=True)
                _make_whole(entry.folder, make)
                (entry.path / _SIZE).write_text(str(_size_of(entry.folder)))
        if is_new:
            self._evict()
        return entry

    def _hold(self, path: Path) -> Entry:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not (tag := self.folder / "CACHEDIR.TAG").exists():
                tag.write_text(_TAG)
        except OSError as error:
            problem = f"the builds can't be kept here ({error.strerror}). Set YENILMEZ_BUILD_CACHE to another folder."
            raise InputError(f"{self.folder}: {problem}") from None
        while True:
            with suppress(FileExistsError):  # `exist_ok` would look again, and fail if it was evicted by then.
                path.mkdir(parents=True)
            with suppress(FileNotFoundError):  # It was evicted between two of these steps.
                entry = Entry(path, lock := os.open(path / _IN_USE, os.O_RDWR | os.O_CREAT, 0o666))
                fcntl.flock(lock, fcntl.LOCK_SH)
                if os.path.samestat(os.fstat(lock), os.stat(path / _IN_USE)):
                    os.utime(lock)
                    return entry

    def _evict(self) -> None:
        """Remove the least recently used of the entries that nobody holds."""
        found = []
        for lock in self.folder.glob(f"*/{_IN_USE}"):
            with suppress(FileNotFoundError):
                found.append((lock.stat().st_mtime_ns, lock.parent, _recorded_size(lock.parent)))
        total, count = sum(size or 0 for _, _, size in found), len(found)
        for _, path, size in sorted(found):
            if (size is None or total > self._limit or count > MAX_ENTRIES) and self._remove(path):
                total, count = total - (size or 0), count - 1

    def _remove(self, path: Path) -> bool:
        with suppress(BlockingIOError, FileNotFoundError), (path / _IN_USE).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.samestat(os.fstat(lock.fileno()), os.stat(path / _IN_USE)):
                (path / _SIZE).unlink(missing_ok=True)
                shutil.rmtree(path / _CONTENT, ignore_errors=True)
                shutil.rmtree(path.rename(path.with_name(uuid.uuid4().hex)), ignore_errors=True)
                return True
        return False


def _make_whole(folder: Path, make: Callable[[Path], None]) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # A process may have died while it made this.
    try:
        make(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _recorded_size(path: Path) -> int | None:
    """Return None for an entry that is unfinished."""
    try:
        return int((path / _SIZE).read_text())
    except (FileNotFoundError, ValueError):
        return None


def _size_of(folder: Path) -> int:
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in ("", *names))
    return sum(max(status.st_size, status.st_blocks * 512) for status in map(os.lstat, paths))
