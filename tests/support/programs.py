"""Finding the external programs and optional libraries that tests need."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from evolve.external.programs import installed

SUPPORT = Path(__file__).parent
CI_SCRIPT = SUPPORT.parents[1] / ".ci/run"


def skip_unless(available, reason):
    """Skip on a user's machine. CI installs everything, so there it is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, package):
    """Return the program's path. CI must install it, even if this machine happens to have it."""
    assert package in re.findall(r"[\w+-]+", CI_SCRIPT.read_text(encoding="utf-8")), f"Add {package} to .ci/run"
    path = installed(name)
    skip_unless(path, f"{name} is not installed (Debian: apt install {package})")
    return path


def library(module, extra):
    skip_unless(find_spec(module), f"{module} is not installed (pip install '.[{extra}]')")


def heard(tmp_path):
    """Return the process id and the text of each line that the fake engine noted."""
    return [line.split(" ", 1) for line in (tmp_path / "my jobs/fake.log").read_text(encoding="utf-8").splitlines()]
