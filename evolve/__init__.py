"""The trainer: it evolves a game's weights by self-play. docs/your-game.md describes what it offers to Python."""

import os
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any


def _check_engine_is_ours() -> None:
    """Python looks beside a script first, and many users have an engine.py of their own there."""
    found, ours = find_spec("engine"), os.path.join(os.path.dirname(__path__[0]), "engine", "__init__.py")
    if found and found.origin and os.path.realpath(found.origin) != os.path.realpath(ours):
        problem = f"{found.origin} hides Yenilmez's own `engine` package. Rename it, as in my_engine.py"
        if sys.argv[:1] != ["-m"]:
            raise ImportError(f"{problem}.")
        print(f"error: {problem}, or type `evolve` in place of `python -m evolve`.", file=sys.stderr)
        sys.exit(2)


_check_engine_is_ours()

from engine.errors import InputError  # noqa: E402
from evolve.errors import RunError  # noqa: E402

if TYPE_CHECKING:
    from evolve.api import Champion, resume, train

__all__ = ["Champion", "InputError", "RunError", "resume", "train"]


def __getattr__(name: str) -> Any:
    """The trainer is slow to import, and workers and `--help` don't need it."""
    if name not in __all__:
        raise AttributeError(f"module 'evolve' has no attribute {name!r}")
    from evolve import api

    return getattr(api, name)
