"""Noticing that a program's files, or Yenilmez's own code, have changed."""

import ast
import functools
import hashlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import engine
from engine.imports import live_code
from engine.weights import weights_of_run
from evolve.games.errors import TRAINER_FOLDER


def named_files(command: Sequence[str], folder: Path) -> list[Path]:
    """Return each word or `--key=value` that is a file, and the weights of each that is a run folder.

    A log is left out, since a program writes that.
    """
    paths = [folder / part for word in command for part in dict.fromkeys([word, word.partition("=")[2]]) if part]
    paths += [file for path in paths if os.path.isdir(path) and (file := weights_of_run(path))]
    return [path for path in paths if path.suffix != ".log" and os.path.isfile(path) and os.access(path, os.R_OK)]


def digest_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(file_digest, files))).hexdigest()


def file_digest(path: Path) -> bytes:
    status = path.stat()
    return _file_digest(path, status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=256)
def _file_digest(path: Path, *signs_of_change: int) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def code_digest(source: bytes) -> str:
    """Of what a Python module does when it is imported. Its comments, layout and `__main__` part don't count."""
    try:
        return hashlib.sha256(ast.unparse(live_code(source)).encode()).hexdigest()
    except (SyntaxError, ValueError, RecursionError):  # It is compiled code.
        return hashlib.sha256(source).hexdigest()


def source_digest(sources: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(source.read_bytes().replace(b"\r\n", b"\n") for source in sources)).hexdigest()


# Taken at import, so that a worker which outlives an upgrade still reports the code that it runs.
OWN_CODE = source_digest(
    source for package in (*engine.__path__, TRAINER_FOLDER) for source in sorted(Path(package).rglob("*.py"))
)
