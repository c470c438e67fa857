"""The players that runs have kept, from their starts to their champions, lined up for `evolve compare`."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.game import Player
from engine.genes import Weights
from engine.weights import CHAMPION_FILE, WeightsFile, read_weights
from evolve.games.loading import game_files
from evolve.jobs.job import Job, load_job
from evolve.matches.lineup import Lineup
from evolve.report.curves import run_names
from evolve.store.csv_import import open_history
from evolve.store.folder import JOB_FILE, check_is_run
from evolve.store.game_files import check_game_is_unchanged
from evolve.store.history import History, HistoryRow, Place
from evolve.store.snapshots import snapshot_files
from evolve.store.stored_job import job_in
from evolve.training.snapshots import START_SNAPSHOT

_log = logging.getLogger(__name__)

MAX_RUNS = 20
_SNAPSHOTS = 6  # Of a run, between its start and its champion.
_PLAY_A_MATCH = "play the champions in one game with `evolve match`"


class SavedPlayer(NamedTuple):
    role: str
    player: Player
    games: int = 0  # Of training, that it took to get here.
    seconds: float = 0


@dataclass(frozen=True)
class KeptRun:
    name: str
    folder: Path
    job: Job
    saved_players: list[SavedPlayer]  # The start comes first, and the champion last.


def line_up_runs(folders: Sequence[Path], overrides: Sequence[str]) -> tuple[Lineup, list[KeptRun]]:
    """The game is the last stage of the first run. Raises InputError."""
    if not 2 <= len(folders) <= MAX_RUNS:
        raise InputError(f"a comparison takes from 2 to {MAX_RUNS} runs, not {len(folders)}. Name that many folders.")
    for number, folder in enumerate(folders):
        check_is_run(folder)
        if any(map(folder.samefile, folders[:number])):
            raise InputError(f"{folder}: given twice. Name each run once.")
    runs = [_kept_run(folder, name) for folder, name in zip(folders, run_names(folders), strict=True)]
    job = load_job(folders[0] / JOB_FILE, overrides, probe=True)
    game = job.stages[-1].game
    for run in runs:
        trained = run.job.stages[-1].game
        if trained.name != game.name or run.job.start.layout != job.start.layout:
            problem = f"trained {trained.name}, not {game.name}" if trained.name != game.name else "has other genes"
            raise InputError(f"{run.folder}: {problem}, unlike {folders[0]}. Compare runs of one game and its genes.")
        check_game_is_unchanged(run.folder, run.job, _PLAY_A_MATCH)
        if _code_of(run.job) != _code_of(job):
            raise InputError(f"{run.folder}: its game has other code than {folders[0]}'s. Instead, {_PLAY_A_MATCH}.")
        if changed := [key for key, value in game.options.items() if trained.options.get(key) != value]:
            played = ", ".join(f"{key} {game.options[key]}" for key in changed)
            _log.warning(f"{run.folder} ended its training with other options. All the games here have {played}.")
    champions = [run.saved_players[-1].player for run in runs]
    return Lineup(job.stages[-1], job.settings.seed, champions, None), runs


def _code_of(job: Job) -> set[str]:
    return {digest for path, digest in game_files(job.stages[-1].spec).meanings.items() if path.suffix == ".py"}


def _kept_run(folder: Path, name: str) -> KeptRun:
    job, last = job_in(folder), read_weights(folder)
    with open_history(folder) as history:
        rows = {entry.place: entry.row for entry in history.entries()}
        snapshots = _snapshots(folder, job, history, rows)
    if not rows:
        raise InputError(f"{folder}: its history holds no generation. If the run has just begun, compare it later.")

    def saved_player(role: str, weights: Weights, row: HistoryRow | None) -> SavedPlayer:
        costs = (row.games or 0, row.seconds or 0) if row else ()
        return SavedPlayer(role, Player(weights, name=f"{role} of {name}"), *costs)

    stage = "stage {0}, " * (len(job.stages) > 1)
    saved_players = [
        saved_player("the start", job.start, None),
        *(
            saved_player(f"{stage}generation {{1}}".format(*place), kept, rows[place])
            for place, kept in snapshots.items()
        ),
        saved_player(
            "the champion" if last.path.name == CHAMPION_FILE else "the latest weights",
            _weights(last, job),
            rows[max(rows)],
        ),
    ]
    return KeptRun(name, folder, job, saved_players)


def _snapshots(folder: Path, job: Job, history: History, rows: Mapping[Place, HistoryRow]) -> dict[Place, Weights]:
    """A run from before there were snapshots has its generations' mean weights in its history."""
    files = {at: path for at, path in snapshot_files(folder).items() if at[1] != START_SNAPSHOT and at in rows}
    first = min(files, default=(len(job.stages), 0))
    means = [] if job.start.layout.tables else [place for place, _ in history.gene_rows() if place < first]
    chosen = _spread([place for place in (*means, *files) if place in rows], rows)
    names, snapshots = history.gene_names(), {}
    for place, values in history.gene_rows() if set(chosen) - set(files) else ():
        if place in chosen and place not in files:
            known = dict(zip(names, values.tolist(), strict=True))
            snapshots[place] = Weights(job.start.layout, np.array([known.get(*gene) for gene in job.start.items()]))
    for place in sorted(set(chosen) & set(files)):
        try:
            snapshots[place] = _weights(read_weights(files[place]), job)
        except InputError as error:
            _log.warning(f"a snapshot is left out: {error}")
    return snapshots


def _spread(places: list[Place], rows: Mapping[Place, HistoryRow]) -> list[Place]:
    """Choose a few, closer together at first, where a run changes fastest."""
    if len(places) <= _SNAPSHOTS:
        return places
    order = {place: number for number, place in enumerate(rows, 1)}
    along = np.sqrt([order[place] / len(rows) for place in places])
    return sorted({places[np.abs(along - target).argmin()] for target in np.linspace(0, 1, _SNAPSHOTS + 2)[1:-1]})


def _weights(file: WeightsFile, job: Job) -> Weights:
    return file.weights_for(job.stages[-1].game.name, job.stages[-1].genes)
