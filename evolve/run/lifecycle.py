"""Starting a run, and taking up one that stopped."""

from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.weights import CHAMPION_FILE, read_weights
from evolve.games.loading import files_digest
from evolve.jobs.doubts import doubts, doubts_of_openings
from evolve.jobs.job import Job, load_job
from evolve.jobs.resolve import ResolvedJob
from evolve.report.progress import Progress
from evolve.run.continuity import check_is_same_game, check_is_same_job, shapes, take_in_new_genes, take_in_new_version
from evolve.run.trainer import Trainer
from evolve.store.checkpoint import Checkpoint, load_checkpoint
from evolve.store.csv_import import import_history
from evolve.store.folder import JOB_FILE, check_is_free, is_run, locked
from evolve.store.stored_job import fill, job_in, write_job
from evolve.training.state import StageState
from evolve.workers.pools import Pool, open_pool


def start_run(job: Job, folder: Path, pool: Pool, progress: Progress) -> None:
    check_is_free(folder)
    for doubt in (*doubts(job), *doubts_of_openings(job)):
        progress.warn(doubt)
    with locked(folder):
        fill(folder, ResolvedJob(job))
        job = job_in(folder)  # Read back, so that a first run and a resumed one are the same thing.
        Trainer(job, folder, _first_state(job), pool, progress).train()


def resume_run(
    folder: Path,
    overrides: Sequence[str],
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
    longer: Path | None = None,
) -> bool:
    """Carry a run on to its end, or to the end of a `longer` form of its job. Return False if it was there already."""
    if not is_run(folder):
        raise InputError(f"{folder}: is not a run folder. Give one that 'evolve run' made.")
    with locked(folder):
        state = load_checkpoint(folder, progress.warn)
        import_history(folder, folder, progress.warn)
        if longer:
            _adopt(longer, state or _first_state(job_in(folder)), folder)
        job = job_in(folder, overrides)
        state = state or _first_state(job)
        resolved = ResolvedJob(job)
        check_is_same_job(resolved.recipe, state, folder / JOB_FILE)
        if _is_finished(job, state, folder):
            return False
        check_is_same_game(job, state, folder)
        take_in_new_version(job, state, progress)
        take_in_new_genes(job, state, progress)
        if state.game_files != (files := files_digest(job.stages[0].spec)):
            changed = f"the game's files have changed, in {resolved.folder}"
            progress.warn(f"{changed}. If its play has too, this run now mixes old and new games.")
            state.game_files = files
        with open_pool(jobs, scheduler or job.settings.scheduler) as pool:
            if overrides:
                write_job(folder, resolved)
            if state.generation < job.stages[state.stage].settings.generations:
                del state.outcomes[state.stage :]
            state.recipe = resolved.recipe
            Trainer(job, folder, state, pool, progress).train()
    return True


def _adopt(path: Path, state: Checkpoint, folder: Path) -> None:
    """Make a job the run's own, if it only adds to the one that the run has."""
    stored = ResolvedJob(job_in(folder))
    job = load_job(path, stored.source_overrides(folder), probe=True)
    given = ResolvedJob(job)
    check_is_same_job(given.recipe, state, path)
    for name, text in stored.inputs.items():
        if given.inputs.get(name) != text:
            raise InputError(f"{path}: names other weights than {folder / name}. Put those back, or begin a new run.")
    if not _is_finished(job, state, folder):
        check_is_same_game(job, state, folder)
        write_job(folder, given)


def holds_job(folder: Path, job: Job) -> bool:
    """Is the run in `folder` one of this very job?"""
    stored, given = ResolvedJob(job_in(folder)), ResolvedJob(job)
    return (stored.recipe, stored.inputs) == (given.recipe, given.inputs)


def _first_state(job: Job) -> Checkpoint:
    version = job.stages[0].game.version
    recipe, files = ResolvedJob(job).recipe, files_digest(job.stages[0].spec)
    return Checkpoint(recipe, version, list(job.start.names), StageState(job.start.vector), files, tables=shapes(job))


def _is_finished(job: Job, state: Checkpoint, folder: Path) -> bool:
    generations = job.stages[state.stage].settings.generations
    if generations < state.generation:
        raise InputError(f"{folder}: has played {state.generation} generations already. Give at least that many.")
    return len(state.outcomes) == len(job.stages) and generations == state.generation and _has_champion(folder)


def _has_champion(folder: Path) -> bool:
    """One that is missing or damaged is rebuilt from the checkpoint."""
    try:
        read_weights(folder / CHAMPION_FILE)
    except InputError:
        return False
    return True
