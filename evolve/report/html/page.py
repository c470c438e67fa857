"""Gathering what the page shows. The template escapes all of it."""

import base64
import logging
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.errors import InputError
from engine.exhibits import ExhibitingGame
from engine.game import Player, TurnGame
from engine.turns.replay import text_replay
from engine.weights import CHAMPION_FILE, WeightsFile, read_weights, weights_of_run
from evolve.games.errors import describe_error
from evolve.jobs.job import Job
from evolve.report.charts import lay_out, render
from evolve.report.curves import Curves, read_curves
from evolve.report.findings import UNCLEAR, Words, findings_sentence, findings_table, words_in
from evolve.report.html.heat_maps import MAX_TABLES, heat_maps
from evolve.report.html.weights_table import MAX_ROWS, weight_rows
from evolve.report.next_steps import resumption
from evolve.report.outcome import Outcome, figures_table, playoff_table, verdict_sentence, verdict_table
from evolve.report.plot import panels
from evolve.report.trend import trend_sentence
from evolve.stats.seeds import Seeds, Stream
from evolve.store.folder import JOB_FILE, LATEST_FILE, is_locked
from evolve.store.snapshots import snapshot_file
from evolve.store.stored_job import job_in
from evolve.text.outputs import write_output
from evolve.text.run_files import belongs_to_a_run
from evolve.training.snapshots import START_SNAPSHOT

_log = logging.getLogger(__name__)

REPORT_FILE = "report.html"

_SOURCES = (".py", ".yaml", ".yml", ".json")  # A user's games, jobs and weights.


class Watched(NamedTuple):
    poll_script: str  # The name of the script, beside the page, that tells its latest version.
    version: str


def has_finished(folder: Path) -> bool:
    """A run that is being extended still has its old champion."""
    return weights_of_run(folder) == folder / CHAMPION_FILE and not is_locked(folder)


def write_report(folder: Path, output: Path, watched: Watched | None = None) -> None:
    """A run that is still going gets a page without a verdict."""
    if output.suffix.lower() in _SOURCES and output.exists() and not belongs_to_a_run(output):
        raise InputError(f"{output}: a report is an HTML page, and would replace that file. Give another --output.")
    curves, is_finished = read_curves(folder, folder.resolve().name), has_finished(folder)
    if not is_finished and not (folder / LATEST_FILE).exists():
        raise InputError(f"{folder}: has saved no weights yet. Report on it later.")
    file = read_weights(folder if is_finished else folder / LATEST_FILE)
    try:
        job = job_in(folder)
    except InputError as error:
        _log.warning(f"the page lacks the genes' meanings, since the job can't be loaded: {error}")
        job = None
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    genes, recipe = job.stages[-1].genes if job else (), file.provenance.get("job") or {}
    start, words = _start_of(folder, job), words_in(recipe)
    tables = {name: value for name, value in file.values.items() if isinstance(value, np.ndarray)}
    singles = {name: value for name, value in file.values.items() if name not in tables}
    page = templates.get_template("page.html").render(
        name=curves.name,
        game=file.game,
        provenance=file.provenance,
        is_finished=is_finished,
        is_going=is_locked(folder),
        generation=int(curves.history["x"][-1]) + 1,
        trend=trend_sentence(curves),
        watched=watched and watched._replace(poll_script=quote(watched.poll_script)),
        stages=[_stage(outcome, number, words) for number, outcome in enumerate(file.provenance.get("stages", ()))],
        unclear=UNCLEAR,
        is_rated=bool(curves.ratings),
        curves=_curve_images(curves),
        weights=weight_rows(singles, start, curves, genes, words),
        hidden_weights=max(len(singles) - MAX_ROWS, 0),
        heat_maps=heat_maps(start, tables, genes) if tables else (),
        hidden_tables=max(len(tables) - MAX_TABLES, 0),
        repeat=f"evolve run {shlex.quote(str(folder / JOB_FILE))}",
        resume=resumption(folder, recipe),
        text_frames=_text_frames(job, file),
        **_exhibits(job, file),
    )
    write_output(output, page.encode(errors="replace"), lambda old: " · Yenilmez</title>".encode() in old[:2000])


def _start_of(folder: Path, job: Job | None) -> Mapping[str, Any]:
    try:
        return job.start if job else read_weights(snapshot_file(folder, 0, START_SNAPSHOT)).values
    except InputError as error:
        _log.warning(f"the page can't show the starting weights, since they are lost: {error}")
        return {}


def _stage(outcome: Outcome, number: int, words: Words) -> dict[str, Any]:
    tables = {"verdict": verdict_table(outcome), "figures": figures_table(outcome), "playoff": playoff_table(outcome)}
    genes = findings_table(outcome, words)
    findings = {"sentence": findings_sentence(outcome), "table": genes} if genes else None
    return {"sentence": verdict_sentence(outcome, number), "findings": findings, **tables}


def _curve_images(curves: Curves) -> list[dict[str, str]]:
    """Each panel is an image of its own, so that a narrow page can stack them."""
    figures = [lay_out("", [panel]) for panel in panels([curves])]
    return [
        {"title": figure.axes[0].get_title("left"), "svg": base64.b64encode(render(figure, "svg")).decode()}
        for figure in figures
    ]


def _exhibits(job: Job | None, file: WeightsFile) -> dict[str, Any]:
    if job is None or not isinstance(game := job.stages[-1].game, ExhibitingGame):
        return {"galleries": (), "replay": None}
    player = Player(file.weights_for(file.game, job.stages[-1].genes))
    replay = game.replay(player, Seeds(job.settings.seed).take(Stream.MATCH, 1)[0])
    return {
        "galleries": game.galleries(player),
        "replay": {**replay._asdict(), "frames": [f._asdict() for f in replay.frames]},
    }


def _text_frames(job: Job | None, file: WeightsFile) -> list[dict[str, str]]:
    if job is None or not isinstance(game := job.stages[-1].game, TurnGame):
        return []
    try:
        player = Player(file.weights_for(file.game, job.stages[-1].genes))
        return [
            frame._asdict() for frame in text_replay(game, player, Seeds(job.settings.seed).take(Stream.MATCH, 1)[0])
        ]
    except Exception as error:
        _log.warning(f"the page lacks its replay, since the game failed: {describe_error(error)}")
        return []
