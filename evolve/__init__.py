"""The trainer: it evolves a game's weights by self-play. docs/your-game.md describes what it offers to Python."""

from typing import TYPE_CHECKING, Any

from engine.errors import InputError
from evolve.games.errors import RunError

if TYPE_CHECKING:
    from evolve.api import Champion, resume, train

__all__ = ["Champion", "InputError", "RunError", "resume", "train"]


def __getattr__(name: str) -> Any:
    """The trainer is slow to import, and workers and `--help` don't need it."""
    if name not in __all__:
        raise AttributeError(f"module 'evolve' has no attribute {name!r}")
    from evolve import api

    return getattr(api, name)
