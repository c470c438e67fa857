"""Starting a run, and taking up one that stopped."""

import logging
import math
import time
from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.weights import CHAMPION_FILE, read_weights
from evolve.jobs.job import Job, build_job, read_job
from evolve.jobs.job_warnings import job_warnings, opening_warnings, rule_warnings
from evolve.jobs.overrides import apply_overrides
from evolve.jobs.resolve import ResolvedJob
from evolve.learning.surveys import keep_findings, survey, with_findings
from evolve.report.progress import STARTING_WORKERS, Progress
from evolve.run.budget.costs import Prices
from evolve.run.budget.extending import set_limits
from evolve.run.budget.fitting import least_cost
from evolve.run.budget.limits import limits_of
from evolve.run.budget.plan import Place, check_budgets
from evolve.run.budget.schedule import Clock, Schedule
from evolve.run.budget.shares import seconds_for
from evolve.run.budget.trial import trial_prices
from evolve.run.resume_checks import (
    accept_new_genes,
    accept_new_version,
    check_has_same_files,
    check_has_same_records,
    check_is_same_game,
    check_is_same_job,
    shapes,
)
from evolve.run.trainer import Trainer
from evolve.store.checkpoint import Checkpoint, load_checkpoint
from evolve.store.csv_import import import_history
from evolve.store.folder import JOB_FILE, check_is_free, check_is_run, locked
from evolve.store.game_files import write_game_files
from evolve.store.stored_job import fill, job_in, read_stored, restore_asked, write_job
from evolve.text.durations import format_duration
from evolve.training.state import StageState
from evolve.workers.pools import Pool, open_pool

_log = logging.getLogger(__name__)

_NOTICEABLY_LATE = 1.05  # Times the budget.


def start_run(job: Job, folder: Path, pool: Pool, progress: Progress, began: float | None = None) -> None:
    """A budget of time counts from `began`, by time.monotonic."""
    clock = Clock(0, began or time.monotonic())
    check_is_free(folder)
    for warning in (*job_warnings(job), *opening_warnings(job), *rule_warnings(job)):
        _log.warning(warning)
    check_budgets(job, {})
    job = with_findings(job, findings := survey(job))
    check_budgets(job, prices := _prices(job, 0, pool, progress))
    if 0 in prices:
        seconds, least = seconds_for(job, 0, 0), clock.seconds() + 2 * least_cost(job.stages[0], prices[0])
        if least > _NOTICEABLY_LATE * seconds:
            late = format_duration(least - seconds)
            _log.warning(f"starting and compiling took most of the budget, so the run may end {late} late.")
    with locked(folder):
        fill(folder, ResolvedJob(job))
        keep_findings(findings, folder)
        job = with_findings(job_in(folder, job), findings)  # Read back, so that a first run is like a resumed one.
        write_game_files(folder, job)
        Trainer(job, folder, _first_state(job), pool, progress, clock).train(prices)


def resume_run(
    folder: Path,
    overrides: Sequence[str],
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
    longer: Path | None = None,
    began: float | None = None,
    same_play: bool = False,
) -> bool:
    """Carry a run on to its end, or to the end of a `longer` form of its job. Return False if it was there already.

    `same_play` is the user's word that no change to the game's files alters a result.
    """
    began = began or time.monotonic()
    check_is_run(folder)
    with locked(folder):
        state = load_checkpoint(folder)
        import_history(folder, folder)
        if longer:
            _adopt(longer, state or _first_state(job_in(folder)), folder, same_play)
        document = read_stored(folder)
        set_limits(document, overrides, state)
        job = build_job(document, folder / JOB_FILE)
        state = state or _first_state(job)
        clock = Clock(state.seconds, began)
        resolved = ResolvedJob(job)
        check_is_same_job(resolved.recipe, state, folder / JOB_FILE)
        if _goes_further(job, state, clock, folder):
            del state.outcomes[state.stage :]
        if len(state.outcomes) == len(job.stages) and _has_champion(folder):
            if same_play:
                write_game_files(folder, job)
            return False
        check_is_same_game(job, state, folder)
        check_has_same_files(job, state, folder, same_play)
        accept_new_version(job, state)
        accept_new_genes(job, state)
        check_has_same_records(job, state, folder, same_play)
        keep_findings(findings := survey(job, folder), folder)
        job = with_findings(job, findings)
        with open_pool(jobs, scheduler or job.settings.scheduler) as pool:
            prices = _prices(job, len(state.outcomes), pool, progress)
            if overrides or longer:  # A run that has begun may always end as it was planned.
                check_budgets(job, prices, _first_unplayed(state))
            if overrides:
                write_job(folder, resolved)
            write_game_files(folder, job)
            state.recipe = resolved.recipe
            Trainer(job, folder, state, pool, progress, clock).train(prices)
    return True


def _adopt(path: Path, state: Checkpoint, folder: Path, same_play: bool) -> None:
    """Make a job the run's own, if it only adds to the one that the run has."""
    stored = ResolvedJob(job_in(folder))
    document = restore_asked(read_job(path))
    apply_overrides(document, stored.source_overrides(folder))
    job = build_job(document, path, probe=True)
    given = ResolvedJob(job)
    check_is_same_job(given.recipe, state, path)
    for name, text in stored.inputs.items():
        if given.inputs.get(name) != text:
            raise InputError(f"{path}: names other weights than {folder / name}. Put those back, or begin a new run.")
    if len(state.outcomes) < len(job.stages) or _goes_further(
        job, state, Clock(state.seconds, time.monotonic()), folder
    ):
        check_is_same_game(job, state, folder)
        check_has_same_files(job, state, folder, same_play)
        write_job(folder, given)


def holds_job(folder: Path, job: Job) -> bool:
    """Is the run in `folder` one of this very job?"""
    stored, given = ResolvedJob(job_in(folder)), ResolvedJob(job)
    return (stored.recipe, stored.inputs) == (given.recipe, given.inputs)


def _first_state(job: Job) -> Checkpoint:
    version, recipe = job.stages[0].game.version, ResolvedJob(job).recipe
    return Checkpoint(recipe, version, list(job.start.names), StageState(job.start.vector), tables=shapes(job))


def _prices(job: Job, first: int, pool: Pool, progress: Progress) -> dict[int, Prices]:
    """Time the games of the stages from `first` on that have a budget of time."""
    progress.show(STARTING_WORKERS)
    timed = (number for number in range(first, len(job.stages)) if math.isfinite(seconds_for(job, number, 0)))
    return {number: trial_prices(job, number, pool) for number in timed}


def _first_unplayed(state: Checkpoint) -> Place:
    if state.generation:
        return Place(state.stage + 1, state.games, state.seconds)
    return Place(state.stage, state.games, state.seconds_before_stage)


def _goes_further(job: Job, state: Checkpoint, clock: Clock, folder: Path) -> bool:
    """Has the run's present stage got new limits, with room for another generation?"""
    if job.stages[state.stage].settings.generations < state.generation:
        raise InputError(f"{folder}: has played {state.generation} generations already. Give at least that many.")
    if limits_of(ResolvedJob(job).recipe, state.stage) == limits_of(state.recipe, state.stage):
        return False
    return Schedule(job, state, clock).has_room()


def _has_champion(folder: Path) -> bool:
    """One that is missing or damaged is rebuilt from the checkpoint."""
    try:
        read_weights(folder / CHAMPION_FILE)
    except InputError:
        return False
    return True
