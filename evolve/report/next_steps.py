"""What to type to carry a run on, or to make it twice as long."""

import shlex
from pathlib import Path
from typing import Any

from evolve.games.passed import PASSED_MODULE


def resumption(folder: Path, recipe: dict[str, Any], **limits: int) -> str:
    module, _, name = recipe.get("game", "").rpartition(":")
    assignments = [f"{key}={value}" for key, value in limits.items()]
    if module == PASSED_MODULE:
        return f"evolve.resume({', '.join([repr(str(folder)), f'game={name}', *assignments])})"
    return " --set ".join([f"evolve resume {shlex.quote(str(folder))}", *assignments])


def extension(folder: Path, recipe: dict[str, Any], generations: int) -> str:
    return resumption(folder, recipe, generations=2 * generations)
