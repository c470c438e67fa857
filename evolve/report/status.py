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
from evolve.report.outcome import Outcome, baseline_of, baseline_words, gain_of, stage_words
from evolve.stats.elo import Elo, Estimate
from evolve.store.folder import check_is_run, is_locked, stored_header
from evolve.store.history import Entry, History, MetricRow
from evolve.store.status_file import StatusData, read_status_data
from evolve.text.durations import format_duration
from evolve.text.tables import aligned
from evolve.training.snapshots import OWN_ENGINE, START

Status = dict[str, Any]  # docs/runs.md lists its keys.

_UNITS = {"elo": "Elo", "reward": "reward"}  # Of the leads in a history.


def read_status(folder: Path) -> Status:
    check_is_run(folder)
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
    part = f"{stage_words(status['stage'], status['stages'])}, " * (status["stages"] > 1)
    done = f"{status['generation']:,}" + (f" of {status['generations']:,}" if status["generations"] else "")
    left = "unknown so far" if status["seconds_left"] is None else f"about {format_duration(status['seconds_left'])}"
    budget = [f"{value:,} games" if key == "games" else value for key, value in (status["budget"] or {}).items()]
    rows = {
        "Progress": f"{part}{done} generations played" + ", now in the playoff" * (status["phase"] == "playoff"),
        "So far": f"{status['games']:,} games in {format_duration(status['seconds'])}",
        "Budget": " or ".join(budget),
        "Time left": left * (status["state"] != "finished"),
        "Rating": _rating_words(status["rating"], status["stage"]),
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
    """As a verdict is, it is against the user's own engine if that differs from the start."""
    for row, readings, _ in (entry for entry in reversed(entries) if entry.row.stage == stage):
        leads = {lead.yardstick: lead for lead in readings if lead.unit in _UNITS}
        if row.elo is not None:
            ends = [math.nan if end is None else end for end in (row.elo_low, row.elo_high)]
            leads[START] = MetricRow(START, "elo", row.elo, ends[0], ends[1])
        if lead := leads.get(OWN_ENGINE) or leads.get(START):
            estimate = Estimate(lead.value, lead.low, lead.high)
            return _rating(estimate, _UNITS[lead.unit], lead.yardstick, f"generation {row.generation}")
    return None


def _verdict(outcome: Outcome) -> dict[str, Any]:
    gain, unit = gain_of(outcome)
    stored = Estimate.read(gain.describe("gain", 1), "gain") if unit == "Elo" else gain
    return _rating(stored, unit, baseline_of(outcome), "the champion")


def _rating(lead: Estimate, unit: str, against: str, player: str) -> dict[str, Any]:
    low, high = (end if math.isfinite(end) else None for end in (lead.low, lead.high))
    return {"player": player, "against": against, "unit": unit, "value": lead.value, "low": low, "high": high}


def _rating_words(rating: dict[str, Any] | None, stage: int) -> str:
    if not rating:
        return "not measured yet"
    ends = {"lead": rating["value"], "lead_low": rating["low"], "lead_high": rating["high"]}
    lead = (Elo if rating["unit"] == "Elo" else Estimate).read(ends, "lead")
    words = f"{rating['unit']} over {baseline_words(rating['against'], stage)}: {lead}, for {rating['player']}"
    return words + ", which is worse" * (lead.high < 0)


def _failure_words(failures: dict[str, Any]) -> str:
    counts = {"games played again": failures["games_retried"], "workers lost": failures["workers_lost"]}
    words = ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
    return words or "none" * (not failures["error"])


def _next_command(folder: Path, recipe: dict[str, Any], is_running: bool, is_finished: bool) -> str:
    if is_running or is_finished:
        return f"evolve report {shlex.quote(str(folder))}" + " --watch" * is_running
    return resumption(folder, recipe)
