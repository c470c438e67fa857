"""Finding the external programs that tests need."""

import os
from pathlib import Path

import pytest

from evolve.external.programs import installed

SUPPORT = Path(__file__).parent


def skip_unless(available, reason):
    """Skip on a user's machine. CI installs everything, so there it is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, package):
    path = installed(name)
    skip_unless(path, f"{name} is not installed (Debian: apt install {package})")
    return path


def heard(tmp_path):
    """Return the process id and the text of each line that the fake engine noted."""
    return [line.split(" ", 1) for line in (tmp_path / "my jobs/fake.log").read_text(encoding="utf-8").splitlines()]
