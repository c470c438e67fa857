"""What runs inside a worker process."""

import os
import pickle
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from engine.conformance import check_results
from engine.external.processes import guarded_group
from engine.game import Game, Pairing, Record, RecordingGame, Results
from evolve.games.errors import ATTEMPTS, describe_error
from evolve.games.loading import GameSpec, fingerprint, load_game

# One game's odds, scores, margins, whether it was capped, any record and any extras, as JSON can hold them.
Row = list[Any]

_EXTRAS = {"digests": 0, "out_of_time": None}  # The fields of Results that a game may leave out, with their blanks.


class Task(NamedTuple):
    spec: GameSpec
    pairings: Sequence[Pairing]
    record: bool
    fingerprint: str | None = None  # Of the code that the worker must have.


class Report(NamedTuple):
    number: int
    rows: list[Row]
    seconds: float
    failure: str | None = None  # The error of the game after the last row, which failed every attempt.
    retried_error: str | None = None  # The error of a game that was then played again with success.
    refusal: str | None = None  # Why this worker must not play at all.


def start_worker(trainer: int) -> None:
    """Tie the lives of this worker and of its children to the trainer's. Ctrl-C then goes to the trainer alone."""
    os.dup2(2, 1)  # What a game prints is no result.
    if os.name == "posix":
        guard = guarded_group()
        os.setpgid(0, guard.pid)
        threading.Thread(target=_watch, args=(trainer, guard), daemon=True).start()


def _watch(trainer: int, guard: object) -> None:
    """Hold the guard's input open for as long as the trainer lives."""
    while os.getppid() == trainer:
        time.sleep(0.1)
    os._exit(1)


def refusal(spec: GameSpec, trainers: str) -> str | None:
    """Say why this worker must not play for a trainer with this fingerprint, or return None."""
    cure = "Give every worker the trainer's release and game files, and restart it."
    try:
        return None if fingerprint(spec) == trainers else f"it runs different code from the trainer's. {cure}"
    except Exception as error:
        return f"it can't load the game ({error}). {cure}"


def run_task(number: int, task: Task | bytes) -> Report:
    """Play a task's games. If they fail together, find the one to blame."""
    task = cast(Task, pickle.loads(task)) if isinstance(task, bytes) else task
    if task.fingerprint and (reason := refusal(task.spec, task.fingerprint)):
        return Report(number, [], 0, refusal=reason)
    game, began = load_game(task.spec), time.perf_counter()
    rows: list[Row] = []
    retried_error = None
    if len(task.pairings) > 1:
        try:
            rows = _play(game, task.pairings, task.record)
        except (Exception, SystemExit) as error:
            retried_error = describe_error(error)
    for pairing in task.pairings[len(rows) :]:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                rows += _play(game, [pairing], task.record)
                break
            except (Exception, SystemExit) as error:
                retried_error = describe_error(error)
                if attempt == ATTEMPTS:
                    return Report(number, rows, 0, failure=retried_error)
    return Report(number, rows, time.perf_counter() - began, retried_error=retried_error)


def _play(game: Game, pairings: Sequence[Pairing], record: bool) -> list[Row]:
    results = game.record(pairings) if record and isinstance(game, RecordingGame) else game.play(pairings)
    check_results(game, results, len(pairings))
    columns = (results.odds, results.scores, results.margins, results.capped)
    records: Sequence[Record | None] = results.records or [None] * len(pairings)
    rows = [list(row) for row in zip(*(column.tolist() for column in columns), records, strict=True)]
    if names := [name for name in _EXTRAS if len(getattr(results, name))]:
        for row, *values in zip(rows, *(getattr(results, name) for name in names), strict=True):
            row.append({name: None if value is None else int(value) for name, value in zip(names, values, strict=True)})
    return rows


def results_of(rows: Sequence[Row]) -> Results:
    odds, scores, margins, capped, records, *_ = zip(*rows, strict=False)
    extras = [row[5] if len(row) > 5 else {} for row in rows]
    more = {name: [found.get(name, blank) for found in extras] for name, blank in _EXTRAS.items() if any(extras)}
    written = [Record(*record) for record in records if record]
    return Results(np.array(odds), np.array(scores), np.array(margins), np.array(capped), written, **more)
