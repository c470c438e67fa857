"""Copying an engine's folder, so that a build in the copy is a clean one and can't reach back to the original."""

import fnmatch
import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.errors import InputError
from engine.files import MIB
from evolve.source.tokens import LANGUAGES

MAX_FILES = 20_000
MAX_BYTES = 512 * MIB

_LEFT_OUT = (".git", ".hg", ".svn", "__pycache__")
_MARKS = (  # A folder that holds all of one set is left out.
    {"job.yaml", "history.csv"},  # A run.
    {".starting"},  # A run that is being made.
    {"results.journal"},  # A match.
    {"CACHEDIR.TAG"},  # Cargo's `target`, and other caches.
    {"CMakeCache.txt"},  # Its rules name the original's files by their full paths.
    {"pyvenv.cfg"},
)
_RECIPES = ("makefile", "gnumakefile", "cmakelists.txt", "cargo.toml", "cargo.lock", "go.mod", "meson.build")


def is_code(path: Path) -> bool:
    return path.suffix.lower() in LANGUAGES or path.name.lower() in _RECIPES


def engine_contents(root: Path, exclude: Sequence[str]) -> list[Path]:
    """Return the folders and files to copy, relative to `root`, with links followed. Raises InputError."""
    contents, size = [], 0
    for path, status in _walk(root, Path(), exclude, [root.stat()]):
        contents.append(path)
        size += status.st_size * stat.S_ISREG(status.st_mode)
        if len(contents) > MAX_FILES or size > MAX_BYTES:
            raise InputError(
                f"{root}: holds more than the limit of {MAX_FILES:,} files or {MAX_BYTES // MIB} MiB, and each player "
                "needs a copy. Name the engine's own folder as `root`, or list what it can do without in `exclude`."
            )
    return contents


def _walk(
    root: Path, folder: Path, exclude: Sequence[str], ancestors: list[os.stat_result]
) -> Iterator[tuple[Path, os.stat_result]]:
    for name in sorted(os.listdir(root / folder)):
        path = folder / name
        is_excluded = any(fnmatch.fnmatch(text, pattern) for pattern in exclude for text in (name, str(path)))
        if is_excluded or name in _LEFT_OUT or not os.access(root / path, os.R_OK):
            continue
        status = (root / path).stat()
        if stat.S_ISREG(status.st_mode):
            yield path, status
        elif stat.S_ISDIR(status.st_mode) and not any(os.path.samestat(status, above) for above in ancestors):
            names = set(os.listdir(root / path))
            if not any(marks <= names for marks in _MARKS):
                yield path, status
                yield from _walk(root, path, exclude, [*ancestors, status])


def copy_contents(root: Path, contents: Sequence[Path], copy: Path) -> None:
    """Code in the copy is newer than all else, so that `make` trusts no old product, whatever rules it lacks."""
    copy.mkdir()
    earlier = copy.stat().st_mtime - 60
    for path in contents:
        if (root / path).is_dir():
            (copy / path).mkdir()
            continue
        status = (root / path).stat()
        shutil.copyfile(root / path, copy / path)
        (copy / path).chmod(status.st_mode & 0o777 | stat.S_IWUSR)
        if path.suffix.lower() not in LANGUAGES:
            os.utime(copy / path, (status.st_mtime, min(status.st_mtime, earlier)))
