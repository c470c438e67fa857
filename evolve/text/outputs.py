"""Naming and writing the files that commands give the user."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import InputError
from evolve.text.run_files import belongs_to_a_run


def file_name(text: str) -> str:
    """Turn a user's text into a short name that is safe in any folder."""
    return re.sub(r"[^\w.+-]+", "_", text)[:40].strip("._-") or "unnamed"


@contextmanager
def writing(output: Path) -> Iterator[None]:
    """Make the output's folder, and treat a path that can't be written as bad input."""
    if belongs_to_a_run(output):
        raise InputError(f"{output}: that is one of the run's own files. Give another --output.")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        yield
    except (PermissionError, IsADirectoryError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(f"{output}: can't be written ({error.strerror}). Give another --output.") from None
