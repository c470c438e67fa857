"""Files that the user names as a command's output."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import InputError


@contextmanager
def writing(output: Path) -> Iterator[None]:
    """Make the output's folder, and treat a path that can't be written as bad input."""
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        yield
    except (PermissionError, IsADirectoryError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(f"{output}: can't be written ({error.strerror}). Give another --output.") from None
