"""The commands that train: run, resume, status, check and sweep, and `genes`, which helps to write a job."""

import json
import logging
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from evolve.cli.arguments import AsJson, JobName, Jobs, RunFolder, Scheduler, Sets
from evolve.cli.output import print_result
from evolve.cli.signals import Stopped
from evolve.errors import LearningDiverged, RunError

_log = logging.getLogger(__name__)

commands = typer.Typer()

_LIMITS_HELP = "A new total: generations=N, budget.games=N or budget.time=2h."
_SAME_PLAY_HELP = "Go on although the game's files have changed, because no game's result has."


@commands.command()
def run(
    context: typer.Context,
    job: JobName,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder. Default: runs/NAME.")] = None,
    jobs: Jobs = None,
    sets: Sets = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a job to its champion."""
    from evolve.jobs.job import find_job, load_job
    from evolve.report.progress import Progress
    from evolve.report.summary import summarise
    from evolve.run.lifecycle import start_run
    from evolve.store.folder import default_folder
    from evolve.workers.pools import open_pool

    loaded = load_job(find_job(job), sets or (), probe=True)
    folder = out or default_folder(loaded.name)
    pool = open_pool(jobs, scheduler or loaded.settings.scheduler)
    with _resumable(folder), pool as workers, Progress().live() as progress:
        start_run(loaded, folder, workers, progress, context.obj)
    print_result(summarise(folder))


@commands.command()
def resume(
    context: typer.Context,
    folder: RunFolder,
    jobs: Jobs = None,
    sets: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help=_LIMITS_HELP)] = None,
    scheduler: Scheduler = None,
    job: Annotated[str | None, typer.Option("--job", metavar="JOB", help="The run's job, with more stages.")] = None,
    same_play: Annotated[bool, typer.Option("--same-play", help=_SAME_PLAY_HELP)] = False,
) -> None:
    """Continue a run that stopped, or extend one that finished."""
    from evolve.jobs.job import find_job
    from evolve.report.progress import Progress
    from evolve.report.summary import summarise
    from evolve.run.lifecycle import resume_run

    with _resumable(folder), Progress().live() as progress:
        longer = find_job(job) if job else None
        had_work = resume_run(folder, sets or (), jobs, scheduler, progress, longer, context.obj, same_play)
    cure = "To extend it, add --set generations=N, or a budget.games or budget.time above what it has used."
    print_result(summarise(folder) if had_work else f"{folder} is already finished. {cure}")


@commands.command()
def status(folder: RunFolder, as_json: AsJson = False) -> None:
    """Say how a run is doing, without disturbing it."""
    from evolve.report.status import format_status, read_status

    found = read_status(folder)
    print_result(json.dumps(found, indent=2) if as_json else format_status(found))


@commands.command()
def check(job: JobName, jobs: Jobs = None, sets: Sets = None) -> None:
    """Play a few games of a job, and report its problems and its run time. Exits 1 if it finds a problem."""
    from joblib import cpu_count

    from evolve.jobs.job import find_job, load_job
    from evolve.jobs.job_warnings import job_warnings
    from evolve.learning.surveys import survey, with_findings
    from evolve.run.budget.plan import check_budgets
    from evolve.run.check import check_job, format_check

    loaded = load_job(find_job(job), sets or (), probe=True)
    for warning in job_warnings(loaded):
        _log.warning(warning)
    workers = jobs or cpu_count()
    check_budgets(loaded, {})  # Before the survey, which is slow.
    loaded = with_findings(loaded, survey(loaded))
    checks = check_job(loaded, workers)
    print_result(format_check(loaded, checks, workers))
    if any(stage.problems for stage in checks):
        raise typer.Exit(1)


@commands.command(context_settings={"ignore_unknown_options": True})  # So that a value may be negative.
def sweep(
    job: JobName,
    key: Annotated[str, typer.Argument(metavar="KEY", help="Any key that --set takes, such as rewards.loss.")],
    values: Annotated[list[str], typer.Argument(metavar="VALUE...", help="A run for each.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder, or a sweep to continue.")] = None,
    jobs: Jobs = None,
    sets: Sets = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a job once for each value of a key, and compare the champions."""
    from evolve.jobs.job import find_job
    from evolve.report.progress import Progress
    from evolve.run.sweep import plan_sweep, run_sweep

    for value in values:
        if value.startswith("--"):
            raise InputError(f"{value}: no such option. See evolve sweep --help.")
    planned = plan_sweep(find_job(job), key, values, sets or (), out)
    with Progress().live() as progress:
        table = run_sweep(planned, jobs, scheduler, progress)
    print_result(table)


@contextmanager
def _resumable(folder: Path) -> Iterator[None]:
    try:
        yield
    except (RunError, OSError, Stopped) as error:
        from evolve.store.folder import is_run

        if is_run(folder) and not isinstance(error, LearningDiverged):
            error.add_note(f"The finished work is kept. To go on: evolve resume {shlex.quote(str(folder))}")
        raise


@commands.command()
def genes(files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="An engine's source files.")]) -> None:
    """List every number in an engine's source that a job can name."""
    from evolve.source.listing import list_genes

    print_result(list_genes(files))
