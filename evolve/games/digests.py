"""Noticing that a program's files, or Yenilmez's own code, have changed."""

import functools
import hashlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import engine
from engine.weights import CHAMPION_FILE
from evolve.games.errors import TRAINER_FOLDER


def named_files(command: Sequence[str], folder: Path) -> list[Path]:
    """Return each word or `--key=value` that is a file, and the champion of each that is a run folder."""
    paths = [folder / part for word in command for part in dict.fromkeys([word, word.partition("=")[2]]) if part]
    paths += [path / CHAMPION_FILE for path in paths]
    return [path for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)]


def digest_of(files: Iterable[Path]) -> str:
    digests = (_file_digest(path, status.st_mtime_ns, status.st_size) for path in files for status in [path.stat()])
    return hashlib.sha256(b"".join(digests)).hexdigest()


@functools.lru_cache(maxsize=256)
def _file_digest(path: Path, modified: int, size: int) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def source_digest(sources: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(source.read_bytes().replace(b"\r\n", b"\n") for source in sources)).hexdigest()


# Taken at import, so that a worker which outlives an upgrade still reports the code that it runs.
OWN_CODE = source_digest(
    source for package in (*engine.__path__, TRAINER_FOLDER) for source in sorted(Path(package).rglob("*.py"))
)
