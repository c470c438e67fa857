"""Naming and writing the files that commands give the user, without ever replacing one of the user's own."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from engine.errors import InputError
from engine.files import MIB, write_atomically
from evolve.text.run_files import belongs_to_a_run, is_run

MARK = "Exported by Yenilmez"
CODE_MARK = f"// {MARK}"  # How a file of constants begins.

_MAX_EARLIER_BYTES = 256 * MIB
_VIEWS_OF_A_RUN = ("fitness.png", "report.html")


def file_name(text: str) -> str:
    """Turn a user's text into a short name that is safe in any folder."""
    return re.sub(r"[^\w.+-]+", "_", text)[:40].strip("._-") or "unnamed"


def write_output(output: Path, content: str | bytes, is_earlier: Callable[[bytes], object], cure: str = "") -> None:
    """Replace a file only if it is empty, or if `is_earlier` takes it for an output of this kind. Raises InputError."""
    if belongs_to_a_run(output) or belongs_to_a_run(Path(os.path.realpath(output))):
        raise InputError(f"{output}: that is one of the run's own files. Give another --output.")
    try:
        if os.path.lexists(output) and not output.is_dir() and not _may_replace(output, is_earlier):
            problem = "is not an earlier output of this kind, so it is left alone"
            raise InputError(f"{output}: {problem}. Give another --output, or delete it.{cure and ' '}{cure}")
        output.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(output.resolve(), content, mode=output.stat().st_mode if output.is_file() else None)
    except (PermissionError, IsADirectoryError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(f"{output}: can't be written ({error.strerror}). Give another --output.") from None


def has_mark(data: bytes) -> bool:
    """Does a picture's metadata, or an archive's comment, say that Yenilmez wrote it?"""
    return MARK.encode() in data[:2000] + data[-100:]


def is_exported_code(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(CODE_MARK)) == CODE_MARK.encode()


def _may_replace(output: Path, is_earlier: Callable[[bytes], object]) -> bool:
    if output.name in _VIEWS_OF_A_RUN and is_run(output.parent):
        return True
    if not output.is_file() or output.stat().st_size > _MAX_EARLIER_BYTES:
        return False
    return not (data := output.read_bytes()) or bool(is_earlier(data))
