"""A large text file whose lines can be found again by their offsets."""

import bz2
import gzip
import io
import lzma
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import IO, Any

from engine.errors import InputError
from engine.files import MAX_LINE, MIB, decode, encoding_of

MAX_BYTES = 2048 * MIB
_LONG_LINE = 200

Lines = Iterator[tuple[int, str]]  # Each with its offset, and with a character for each of its bytes.

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
PACKED_SUFFIXES = tuple(_UNPACKERS)


class NotationError(ValueError):
    """A fault at an offset of a file. The problem is in sentences, and ends with its cure."""

    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(offset, problem)
        self.offset, self.problem = offset, problem


class ChessFile:
    """Chess notation is ASCII, so bytes are read as Latin-1, which is PGN's own standard. Raises InputError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        unpack = _UNPACKERS.get(path.suffix.lower())
        self.is_pgn = (Path(path.stem) if unpack else path).suffix.lower() == ".pgn"
        self._counted = (0, 1)  # An offset and its line number, from which to count on.
        with ExitStack() as stack:
            try:
                stream = stack.enter_context((unpack or open)(path, "rb"))
                encoding = encoding_of(stream.peek(4))
                if unpack or encoding != "utf-8":
                    stream = self._plain_copy(stream, encoding, stack.enter_context(tempfile.TemporaryFile()))
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                reason = getattr(error, "strerror", None) or error
                raise InputError(f"{path}: can't be read ({reason}). Check the path, and that it is whole.") from None
            self._check(stream)
            self._text = io.TextIOWrapper(stream, "latin-1", newline="")
            weakref.finalize(self, stack.pop_all().close)

    def lines(self, offset: int = 0) -> Lines:
        """Yield the lines from an offset on. Only the latest such iterator is valid."""
        self._text.seek(offset)
        while line := self._text.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise self.error(NotationError(offset, f"longer than the limit of {MAX_LINE // MIB} MiB. Break it up."))
            yield offset, line
            offset += len(line)

    def spread(self, start: int, count: int) -> Lines:
        """Yield so many lines from all through the file after an offset, or all those of a small file."""
        stride = (self._size - start) // count
        if stride < _LONG_LINE:
            yield from self.lines(start)
            return
        for offset in range(start, self._size, stride):
            yield from islice((line for line in islice(self.lines(offset), 1, None) if line[1].strip()), 1)

    def error(self, fault: NotationError) -> InputError:
        """Return the error that names a fault's line. An iterator of `lines` stays valid."""
        stream = self._text.buffer
        resume, (offset, number) = stream.tell(), self._counted if self._counted[0] <= fault.offset else (0, 1)
        stream.seek(offset)
        while offset < fault.offset and (data := stream.read(min(MIB, fault.offset - offset))):
            offset, number = offset + len(data), number + (data.count(b"\n") or data.count(b"\r"))
        stream.seek(resume)
        self._counted = (offset, number)
        return InputError(f"{self.path}, line {number}: {fault.problem}")

    def _plain_copy(self, packed: IO[bytes], encoding: str, copy: IO[bytes]) -> IO[bytes]:
        text = io.TextIOWrapper(packed, encoding, errors="replace", newline="")
        while copy.tell() <= MAX_BYTES and (part := text.read(MIB)):
            copy.write(part.encode())
        return copy

    def _check(self, stream: IO[bytes]) -> None:
        self._size = stream.seek(0, io.SEEK_END)
        if self._size > MAX_BYTES:
            raise InputError(f"{self.path}: larger than the limit of {MAX_BYTES // MIB:,} MiB. Use a part of it.")
        stream.seek(0)
        if b"\0" in stream.read(4096):
            raise InputError(
                f"{self.path}: is not plain text. It may be a zip archive or a Polyglot book. "
                "Give EPD or PGN, as it is or gzipped with a name that ends in .gz."
            )


def decoded(text: str) -> str:
    """Return a part of a line as its writer saw it."""
    return text if text.isascii() else decode(text.encode("latin-1"))
