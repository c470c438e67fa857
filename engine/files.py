"""Reading text as people save it, writing files whole or not at all, and finding shipped files."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from engine.errors import InputError

MIB = 1 << 20
MAX_LINE = 4 * MIB

encoding_of = json.detect_encoding  # UTF-8, UTF-16 or UTF-32, by the first four bytes of any text.


def decode(data: bytes, errors: str = "replace") -> str:
    """Turn bytes into text, without the byte order marks that begin a file, or that joining files leaves within it."""
    return data.decode(encoding_of(data), errors).replace("\ufeff", "")


def read_text(path: Path, limit: int, errors: str = "strict") -> str:
    """Return a file's text as `read_stream` does."""
    return read_stream(io.BytesIO(read_bytes(path, limit)), str(path), limit, errors)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as stream:
            return _read_within(limit, stream, str(path))
    except OSError as error:
        raise InputError(f"{path}: can't be read ({error.strerror}). Check the path.") from None


def read_stream(stream: BinaryIO, name: str, limit: int, errors: str = "strict") -> str:
    """Return text with plain newlines. Where only ASCII matters, `errors` can let other encodings pass."""
    data = _read_within(limit, stream, name)
    try:
        text = decode(data, errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: not {error.encoding.upper()} text. Save it as UTF-8.") from None
    if "\0" in text:
        raise InputError(f"{name}: holds NUL bytes, so it is not plain text. Save it as UTF-8.")
    return re.sub(r"\r+\n|\r", "\n", text)


def _read_within(limit: int, stream: BinaryIO, name: str) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name}: larger than the limit of {limit // MIB} MiB. Check that it is the right file.")
    return data


def read_lines(stream: BinaryIO, name: str) -> Iterator[tuple[int, str]]:
    """Yield each line that isn't blank, with its number, as soon as it arrives."""
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(cast(io.RawIOBase, stream))
    text = io.TextIOWrapper(buffered, encoding_of(buffered.peek(4)), errors="replace")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise InputError(f"{name}, line {number}: longer than the limit of {MAX_LINE // MIB} MiB. Shorten it.")
        if line := line.lstrip("\ufeff").strip():
            yield number, line


def write_atomically(
    path: Path, content: str | bytes | Iterable[bytes], old_to: Path | None = None, mode: int | None = None
) -> None:
    data = content.encode() if isinstance(content, str) else content
    with open_atomically(path, old_to, mode) as stream:
        stream.writelines([data] if isinstance(data, bytes) else data)


@contextmanager
def open_atomically(path: Path, old_to: Path | None = None, mode: int | None = None) -> Iterator[BinaryIO]:
    """Replace `path` so that a reader, or a crash, finds a whole file. The old one may be kept as `old_to`."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as stream:
            if mode is not None:
                draft.chmod(mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if old_to and path.exists():
            path.replace(old_to)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def shipped_folder(name: str) -> Path:
    """Return the shipped `configs` or `weights`: inside an installed package, or else in the checkout."""
    package = Path(__file__).parent
    installed = package / "data" / name
    return installed if installed.is_dir() else package.parent / name
