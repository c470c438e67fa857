"""Starting a run, and taking up one that stopped."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.files import MIB, write_atomically
from engine.weights import CHAMPION_FILE
from evolve.games import files_digest
from evolve.jobs.job import Job, build_job, read_job
from evolve.jobs.overrides import assign, parse_assignment
from evolve.jobs.resolve import ResolvedJob
from evolve.progress import Progress
from evolve.run.checkpoint import Checkpoint, load_checkpoint
from evolve.run.folder import JOB_FILE, LATEST_FILE, check_is_free, fill, held, is_run
from evolve.run.trainer import Trainer
from evolve.workers.pools import Pool, open_pool

_MAX_RESOLVED_BYTES = 64 * MIB  # Written out in full, a job is longer than its source.


def start_run(job: Job, folder: Path, pool: Pool, progress: Progress) -> None:
    check_is_free(folder)
    with held(folder):
        fill(folder, ResolvedJob(job))
        job = job_in(folder)  # Read back, so that a first run and a resumed one are the same thing.
        Trainer(job, folder, _first_state(job), pool, progress).train()


def resume_run(
    folder: Path, overrides: Sequence[str], jobs: int | None, scheduler: str | None, progress: Progress
) -> bool:
    """Carry a run on to its end. Return False if it was there already."""
    if not is_run(folder):
        raise InputError(f"{folder}: is not a run folder. Give one that 'evolve run' made.")
    with held(folder):
        state = load_checkpoint(folder, progress.warn)
        job = job_in(folder, overrides)
        state = state or _first_state(job)
        resolved = ResolvedJob(job)
        _check_is_same_job(resolved.recipe, state, folder)
        if _is_finished(job, state, folder):
            return False
        _check_is_same_game(job, state, folder)
        if state.game_files != (files := files_digest(job.stages[0].spec)):
            progress.warn("the game's files have changed. If its play has too, this run now mixes old and new games.")
            state.game_files = files
        with open_pool(jobs, scheduler or job.settings.scheduler) as pool:
            if overrides:
                write_atomically(folder / JOB_FILE, resolved.to_yaml())
            state.recipe, state.outcomes = resolved.recipe, state.outcomes[: state.stage]
            Trainer(job, folder, state, pool, progress).train()
    return True


def holds_job(folder: Path, job: Job) -> bool:
    """Is the run in `folder` one of this very job?"""
    own, given = ResolvedJob(job_in(folder)), ResolvedJob(job)
    return (own.recipe, own.inputs) == (given.recipe, given.inputs)


def job_in(folder: Path, overrides: Sequence[str] = ()) -> Job:
    document = read_job(folder / JOB_FILE, _MAX_RESOLVED_BYTES)
    for key, value in map(parse_assignment, overrides):
        if key != ("generations",):
            problem = "a run that has begun can change only `generations`. For more, begin a new run with `start:`."
            raise InputError(f"--set {'.'.join(map(str, key))}: {problem}")
        stages = document.data.get("stages")
        assign(document, ("stages", len(stages) - 1, *key) if stages else key, value)
    return build_job(document, folder / JOB_FILE)


def _first_state(job: Job) -> Checkpoint:
    version = job.stages[0].game.version
    recipe, files = ResolvedJob(job).recipe, files_digest(job.stages[0].spec)
    return Checkpoint(recipe, version, list(job.start.names), files, kept={"start": job.start.vector})


def _is_finished(job: Job, state: Checkpoint, folder: Path) -> bool:
    generations = job.stages[state.stage].settings.generations
    if generations < state.generation:
        raise InputError(f"{folder}: has played {state.generation} generations already. Give at least that many.")
    return (
        len(state.outcomes) == len(job.stages) and generations == state.generation and (folder / CHAMPION_FILE).exists()
    )


def _check_is_same_job(recipe: dict[str, Any], state: Checkpoint, folder: Path) -> None:
    now, then = _settled_keys(recipe), _settled_keys(state.recipe)
    # A later release may write keys that the checkpoint lacks; the genes and stages must match in full.
    if changed := [key for key, value in then.items() if now.get(key) != value]:
        raise InputError(
            f"{folder / JOB_FILE}: `{changed[0]}` was {then[changed[0]]!r} when the run began. "
            "Put it back, or begin a new run with `start:`."
        )


def _settled_keys(recipe: dict[str, Any]) -> dict[str, Any]:
    """Flatten a job, less the last stage's generations, which may grow."""
    keys: dict[str, Any] = {}

    def flatten(prefix: str, data: dict[str, Any]) -> None:
        for key, value in data.items():
            if isinstance(value, dict) and key != "genes":
                flatten(f"{prefix}{key}.", value)
            elif (prefix, key) == ("", "stages"):
                keys["the number of stages"] = len(value)
                flatten("stages.", {str(number): stage for number, stage in enumerate(value)})
            else:
                keys[prefix + key] = value

    flatten("", recipe)
    del keys[f"stages.{len(recipe['stages']) - 1}.generations" if "stages" in recipe else "generations"]
    return keys


def _check_is_same_game(job: Job, state: Checkpoint, folder: Path) -> None:
    game = job.stages[0].game
    if (game.version, list(job.start.names)) != (state.game_version, state.gene_names):
        change = "has other genes" if game.version == state.game_version else f"is at version {game.version}"
        latest = f" --set start={folder / LATEST_FILE}" if (folder / LATEST_FILE).exists() else ""
        gone = ", ".join([name for name in state.gene_names if name not in job.start][:10])
        first = f"delete {gone} from {LATEST_FILE} and " * bool(gone and latest)
        raise InputError(
            f"{folder}: was trained on version {state.game_version} of {game.name}, which now {change}, so old and new "
            f"games can't be mixed. Resume with the old version, or {first}begin anew: "
            f"evolve run {folder / JOB_FILE}{latest}"
        )
