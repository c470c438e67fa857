"""Folders that are made once, shared by a command's processes, and removed when it ends or space runs short.

A key is `COMMAND` or `COMMAND-PART`. The parts of a command are kept only while some process holds its own entry.
"""

import os
import shutil
import stat
import sys
import uuid
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import InputError
from engine.lru_folders import evict, hold, remove_unless_held

if sys.platform != "win32":
    import fcntl

MAX_ENTRIES = 500

_MAKING, _SIZE, _CONTENT = "making.lock", "size", "copy"
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"  # Backups leave out a folder with this tag, as our copies do.


class Entry:
    """No process removes its `folder` while this object lives."""

    def __init__(self, path: Path, lock: int, command: Path | None) -> None:
        self.path, self.folder = path, path / _CONTENT
        self.name = path.name  # Two entries of one name have the same contents.
        weakref.finalize(self, _release, lock, command)


class Cache:
    def __init__(self, limit: int, command: str = "") -> None:
        self._limit = limit  # In bytes.
        base = os.environ.get("YENILMEZ_BUILD_CACHE") or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        self.folder = Path(base, "yenilmez", "builds").resolve()
        self._command = self.folder / command if command else None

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

    @contextmanager
    def bench(self, key: str) -> Iterator[Entry]:
        """Lend the place for a folder to one caller at a time. The same key always gets the same path."""
        entry = self._hold(self.folder / key)
        entry.name = uuid.uuid4().hex
        with (entry.path / _MAKING).open("w") as making:
            fcntl.flock(making, fcntl.LOCK_EX)
            shutil.rmtree(entry.folder, ignore_errors=True)
            try:
                yield entry
            finally:
                shutil.rmtree(entry.folder, ignore_errors=True)

    def _hold(self, path: Path) -> Entry:
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.chmod(0o700)
            if not (tag := self.folder / "CACHEDIR.TAG").exists():
                tag.write_text(_TAG)
        except OSError as error:
            problem = f"the builds can't be kept here ({error.strerror}). Set YENILMEZ_BUILD_CACHE to another folder."
            raise InputError(f"{self.folder}: {problem}") from None
        return Entry(path, hold(path), self._command)

    def sweep(self) -> None:
        _sweep(self.folder)

    def _evict(self) -> None:
        sizes = {path: _recorded_size(path) for path in self.folder.iterdir() if path.is_dir()}
        evict({path: 1 for path, size in sizes.items() if size is None}, 0)
        least = self._limit / MAX_ENTRIES
        evict({path: max(size, least) for path, size in sizes.items() if size is not None}, self._limit)


def _release(lock: int, command: Path | None) -> None:
    """The last to let go of a command's entries removes them."""
    os.close(lock)
    if command and (not command.exists() or remove_unless_held(command)):
        _sweep(command.parent)


def _sweep(folder: Path) -> None:
    """Remove all that ended commands have left."""
    with suppress(OSError):
        for path in sorted(folder.iterdir()):  # A command's own entry comes before its parts.
            command, _, part = path.name.partition("-")
            if not (part and (folder / command).exists()):
                remove_unless_held(path)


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
    return sum(
        max(status.st_size, status.st_blocks * 512) // (status.st_nlink if stat.S_ISREG(status.st_mode) else 1)
        for status in map(os.lstat, paths)
    )
