"""`evolve status`: how a run is doing. It only reads, and imports little, so that it answers at once."""

import math
import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.weights import CHAMPION_FILE, read_weights
from evolve.report.next_steps import extension, resumption
from evolve.stats.elo import Elo, Estimate
from evolve.store.folder import is_locked, is_run, stored_header
from evolve.store.history import Entry, History
from evolve.store.status_file import StatusData, read_status_data
from evolve.text.durations import format_duration
from evolve.text.tables import aligned

Status = dict[str, Any]  # docs/runs.md lists its keys.


def read_status(folder: Path) -> Status:
    if not is_run(folder):
        raise InputError(f"{folder}: is not a run folder. Give one that 'evolve run' made.")
    is_running, notes = is_locked(folder), read_status_data(folder)
    saved = stored_header(folder) or _as_ended(folder)
    recipe, outcomes = saved.get("recipe", {}), saved.get("outcomes", [])
    entries = History(folder).recent_entries() if History(folder).exists() else []
    stages = recipe.get("stages", [recipe] * (1 + max((entry.row.stage for entry in entries), default=0)))
    stage, generation = saved.get("stage", 0), saved.get("generation", 0)
    is_extended = notes is not None and notes.phase == "training"  # Its checkpoint may not show that yet.
    has_ended = len(outcomes) == len(stages) and (folder / CHAMPION_FILE).exists()
    is_finished = has_ended and not is_running and not is_extended
    if entries:  # They run a few seconds ahead of the checkpoint.
        stage, generation = max((stage, generation), (entries[-1].row.stage, entries[-1].row.generation + 1))
    notes = notes or StatusData(generations=stages[stage].get("generations"))
    age = max(time.time() - notes.written_at, 0) if is_running and notes.written_at else 0
    left = None if notes.seconds_left is None else round(max(notes.seconds_left - age, 0), 1)
    games = saved.get("games", 0) + (outcomes[-1]["playoff_games"] if is_finished else 0)
    return {
        "name": recipe.get("name", folder.resolve().name),
        "game": recipe.get("game"),
        "state": "running" if is_running else "finished" if is_finished else "stopped",
        "phase": None if is_finished else notes.phase,
        "stage": stage,
        "stages": len(stages),
        "generation": generation,
        "generations": generation if is_finished else notes.generations,
        "games": games if is_finished else max(games, notes.games),
        "seconds": round(max(saved.get("seconds", 0), notes.seconds + age), 1),
        "seconds_left": 0 if is_finished else left,
        "budget": stages[stage].get("budget") or recipe.get("budget"),
        "rating": _verdict(outcomes[-1]) if is_finished else _latest_rating(entries, stage),
        "failures": {key: getattr(notes, key) for key in ("games_retried", "workers_lost", "last_warning", "error")},
        "next": _next_command(folder, recipe, is_running, is_finished),
        "extend": extension(folder, recipe, generation) if is_finished else None,
    }


def format_status(status: Status) -> str:
    part = f"stage {status['stage']} ({status['stage'] + 1} of {status['stages']}), " * (status["stages"] > 1)
    done = f"{status['generation']:,}" + (f" of {status['generations']:,}" if status["generations"] else "")
    left = "unknown so far" if status["seconds_left"] is None else f"about {format_duration(status['seconds_left'])}"
    budget = [f"{value:,} games" if key == "games" else value for key, value in (status["budget"] or {}).items()]
    rows = {
        "Progress": f"{part}{done} generations" + ", now in the playoff" * (status["phase"] == "playoff"),
        "So far": f"{status['games']:,} games in {format_duration(status['seconds'])}",
        "Budget": " or ".join(budget),
        "Time left": left * (status["state"] != "finished"),
        "Rating": _rating_words(status["rating"]),
        "Failures": _failure_words(status["failures"]),
        "Last warning": status["failures"]["last_warning"],
        "Stopped by": status["failures"]["error"],
        "Next": status["next"],
        "To extend": status["extend"],
    }
    lines = aligned([[name, words] for name, words in rows.items() if words], left=(0, 1), indent="  ")
    return "\n".join([f"{status['name']}: {status['state']}", *lines])


def _as_ended(folder: Path) -> dict[str, Any]:
    """A run whose checkpoints were deleted still has its end in the champion's provenance."""
    with suppress(InputError, LookupError):
        made = read_weights(folder / CHAMPION_FILE).provenance
        last = made["stages"][-1]
        return {
            "recipe": made["job"],
            "outcomes": made["stages"],
            "stage": len(made["stages"]) - 1,
            "generation": last["generations"],
            "games": made["games"] - last["playoff_games"],
        }
    return {}


def _latest_rating(entries: list[Entry], stage: int) -> dict[str, Any] | None:
    for row, readings, _ in (entry for entry in reversed(entries) if entry.row.stage == stage):
        if row.elo is not None:
            return _rating("Elo", row.elo, row.elo_low, row.elo_high, f"generation {row.generation}")
        for lead in readings[:1]:  # The lead over the start comes first.
            if lead.unit == "reward":
                return _rating("reward", lead.value, lead.low, lead.high, f"generation {row.generation}")
    return None


def _verdict(outcome: dict[str, Any]) -> dict[str, Any]:
    on_start = outcome["verdict"][0]
    key, unit = ("gain", "reward") if "gain" in on_start else ("elo", "Elo")
    return _rating(unit, on_start[key], on_start[f"{key}_low"], on_start[f"{key}_high"], "the champion")


def _rating(unit: str, value: float, low: float | None, high: float | None, player: str) -> dict[str, Any]:
    low, high = (end if end is not None and math.isfinite(end) else None for end in (low, high))
    return {"player": player, "unit": unit, "value": value, "low": low, "high": high}


def _rating_words(rating: dict[str, Any] | None) -> str:
    if not rating:
        return "not measured yet"
    ends = {"lead": rating["value"], "lead_low": rating["low"], "lead_high": rating["high"]}
    lead = (Elo if rating["unit"] == "Elo" else Estimate).read(ends, "lead")
    return f"{rating['unit']} over the start {lead}, for {rating['player']}"


def _failure_words(failures: dict[str, Any]) -> str:
    counts = {"games played again": failures["games_retried"], "workers lost": failures["workers_lost"]}
    words = ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
    return words or "none" * (not failures["error"])


def _next_command(folder: Path, recipe: dict[str, Any], is_running: bool, is_finished: bool) -> str:
    if is_running or is_finished:
        return f"evolve report {shlex.quote(str(folder))}" + " --watch" * is_running
    return resumption(folder, recipe)
