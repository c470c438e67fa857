"""What to type to carry a run on, or to make it twice as long."""

import shlex
from pathlib import Path
from typing import Any

from evolve.games.passed import PASSED_MODULE
from evolve.text.durations import format_duration, parse_duration


def resumption(folder: Path, recipe: dict[str, Any], **limits: int | dict[str, Any]) -> str:
    module, _, name = recipe.get("game", "").rpartition(":")
    if module == PASSED_MODULE:
        arguments = [repr(str(folder)), f"game={name}", *(f"{key}={value}" for key, value in limits.items())]
        return f"evolve.resume({', '.join(arguments)})"
    assignments = [
        f"{key}{part}={value}"
        for key, limit in limits.items()
        for part, value in ([(f".{k}", v) for k, v in limit.items()] if isinstance(limit, dict) else [("", limit)])
    ]
    return " --set ".join([f"evolve resume {shlex.quote(str(folder))}", *assignments])


def extension(folder: Path, recipe: dict[str, Any], generations: int) -> str:
    """Double the limit that the job gave. The last stage has played so many `generations`."""
    last = recipe.get("stages", [recipe])[-1]
    budget = {key: limit for key, limit in (recipe.get("budget") or last.get("budget") or {}).items() if limit}
    if last.get("generations") or not budget:
        return resumption(folder, recipe, generations=2 * generations)
    if "games" in budget:
        budget["games"] *= 2
    if "time" in budget:
        budget["time"] = format_duration(max(2 * (parse_duration(budget["time"]) or 0), 1))
    return resumption(folder, recipe, budget=budget)
