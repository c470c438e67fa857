"""`evolve sweep`: one job over a list of values for a key, each in a run folder of its own."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes

from engine.errors import InputError, shown
from engine.files import write_atomically
from engine.weights import CHAMPION_FILE, read_weights, weights_of_run
from evolve.jobs.job import Job, load_job
from evolve.report.charts import lay_out, render
from evolve.report.outcome import Outcome, baseline_of, baseline_words, gain_of
from evolve.report.progress import Progress
from evolve.run.budget.plan import check_budgets
from evolve.run.lifecycle import holds_job, resume_run, start_run
from evolve.store.folder import JOB_FILE, check_is_empty, default_folder, locked, stored_header
from evolve.store.game_files import changed_files
from evolve.text.outputs import file_name
from evolve.text.tables import Table, aligned, as_csv
from evolve.training.snapshots import OWN_ENGINE, START
from evolve.workers.pools import open_pool

_log = logging.getLogger(__name__)

TABLE_FILE, PLOT_FILE = "sweep.csv", "sweep.png"


@dataclass(frozen=True)
class Sweep:
    key: str
    jobs: dict[str, Job]  # By value, as typed.
    folder: Path

    def run_folder(self, value: str) -> Path:
        return self.folder / file_name(f"{self.key.rpartition('.')[2][:15]}_{value}")


def plan_sweep(path: Path, key: str, values: Sequence[str], overrides: Sequence[str], folder: Path | None) -> Sweep:
    """Check every job before any runs. Raises InputError."""
    jobs = {value: load_job(path, [*overrides, f"{key}={value}"], probe=True) for value in values}
    sweep = Sweep(key, jobs, folder or default_folder(f"{jobs[values[0]].name}-sweep"))
    check_is_empty(sweep.folder, unless=TABLE_FILE)
    uses = Counter(map(sweep.run_folder, values))
    for value, job in jobs.items():
        run_folder = sweep.run_folder(value)
        check_budgets(job, {})
        if uses[run_folder] > 1:
            raise InputError(
                f"{shown(value)}: shares the folder {run_folder} with another value. Give each value once."
            )
        if (run_folder / JOB_FILE).exists():
            _check_is_comparable(run_folder, job)
    return sweep


def _check_is_comparable(run: Path, job: Job) -> None:
    if not holds_job(run, job):
        raise InputError(f"{run}: holds a run of a different job. Give another --out.")
    made = stored_header(run) or (read_weights(run).provenance if weights_of_run(run) else {})
    if made.get("game_version", version := job.stages[0].game.version) != version:
        raise InputError(f"{run}: holds a run of version {made['game_version']} of the game. Give another --out.")
    for number in range(len(job.stages)) if weights_of_run(run) else ():
        if names := changed_files(run, job, number, with_inputs=True):
            raise InputError(f"{run}: was trained before a change to {names}. Undo the change, or give another --out.")


def run_sweep(sweep: Sweep, workers: int | None, scheduler: str | None, progress: Progress) -> str:
    """Finish what the folder lacks, write the table and the plot, and return the table as text."""
    outcomes = {}
    with locked(sweep.folder):
        (sweep.folder / TABLE_FILE).touch()
        for value, job in sweep.jobs.items():
            _log.info(f"{sweep.key} = {value}")
            folder = sweep.run_folder(value)
            if not (folder / JOB_FILE).exists():
                with open_pool(workers, scheduler or job.settings.scheduler) as pool:
                    start_run(job, folder, pool, progress)
            elif stored_header(folder) or weights_of_run(folder) != folder / CHAMPION_FILE:
                resume_run(folder, (), workers, scheduler, progress)
            outcomes[value] = read_weights(folder).provenance["stages"][-1]
        write_atomically(sweep.folder / TABLE_FILE, as_csv(_numbers(sweep.key, outcomes)))
        write_atomically(sweep.folder / PLOT_FILE, _plot(sweep.key, outcomes))
    files = f"Table: {sweep.folder / TABLE_FILE}. Plot: {sweep.folder / PLOT_FILE}"
    return "\n".join([*aligned(_words(sweep.key, outcomes), left=()), files])


def _figures(outcomes: dict[str, Outcome], part: str) -> dict[str, dict[str, object]]:
    """Return a part of each figure, by its name and then by the swept value."""
    columns: dict[str, dict[str, object]] = {}
    for value, outcome in outcomes.items():
        for figure in outcome["figures"]:
            columns.setdefault(figure["name"], {})[value] = figure[part]
    return columns


def _baseline(outcomes: dict[str, Outcome]) -> str:
    """Where one run has the user's own engine in its verdict, the others began with it."""
    return baseline_words(OWN_ENGINE if OWN_ENGINE in map(baseline_of, outcomes.values()) else START)


def _words(key: str, outcomes: dict[str, Outcome]) -> Table:
    figures = _figures(outcomes, "exactly")
    return [[key, f"gain over {_baseline(outcomes)}", *figures]] + [
        [value, "{} {}".format(*gain_of(outcome)), *(str(column.get(value, "")) for column in figures.values())]
        for value, outcome in outcomes.items()
    ]


def _numbers(key: str, outcomes: dict[str, Outcome]) -> list[list[object]]:
    figures = _figures(outcomes, "value")
    rows: list[list[object]] = [[key, "gain", "gain_low", "gain_high", "unit", *figures]]
    for value, (gain, unit) in zip(outcomes, map(gain_of, outcomes.values()), strict=True):
        rows.append([value, gain.value, gain.low, gain.high, unit, *(column.get(value) for column in figures.values())])
    return rows


def _plot(key: str, outcomes: dict[str, Outcome]) -> bytes:
    units = dict.fromkeys(figure["unit"] for outcome in outcomes.values() for figure in outcome["figures"])
    panels = [partial(_draw_figures, key, outcomes, unit) for unit in units]
    return render(lay_out(f"Champions by {key}", [*panels, partial(_draw_gains, key, outcomes)]), "png")


def _draw_figures(key: str, outcomes: dict[str, Outcome], unit: str, axes: Axes) -> None:
    units, values = _figures(outcomes, "unit"), _figures(outcomes, "value")
    for number, name in enumerate(name for name in values if unit in units[name].values()):
        heights = [values[name].get(value, math.nan) for value in outcomes]
        axes.plot(heights, "o-", label=name, gid=f"figure-{number}", markersize=4)  # type: ignore[arg-type]
    axes.set(title=f"Exactly: {unit}", xlabel=key, xticks=range(len(outcomes)), xticklabels=list(outcomes))


def _draw_gains(key: str, outcomes: dict[str, Outcome], axes: Axes) -> None:
    for place, (gain, unit) in enumerate(map(gain_of, outcomes.values())):
        ends = [end if math.isfinite(end) else gain.value for end in (gain.low, gain.high)]
        marker = "^" if math.isinf(gain.high) else "v" if math.isinf(gain.low) else "o"
        axes.plot([place, place], ends, "C0-", [place], [gain.value], f"C0{marker}")
        axes.set_ylabel(f"{unit}, with 95% intervals")
    title = f"The last stage's gain over {_baseline(outcomes)}"
    axes.set(title=title, xlabel=key, xticks=range(len(outcomes)), xticklabels=list(outcomes))
