import os
from importlib.util import find_spec

from tests.support.fake_jobs import job  # noqa: F401

collect_ignore_glob = [] if find_spec("chess") or os.environ.get("CI") else ["*.py"]  # They import python-chess.
