"""The trainer, called from Python."""

import inspect
import json
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.weights import read_weights
from evolve.games.loading import forget_games
from evolve.jobs.job import build_job, find_job, read_job
from evolve.jobs.overrides import apply_overrides
from evolve.report.progress import Progress
from evolve.report.summary import summarise
from evolve.run.lifecycle import resume_run, start_run
from evolve.store.folder import default_folder
from evolve.text.document import parse_yaml
from evolve.workers.pools import open_pool


@dataclass(frozen=True)
class Champion:
    folder: Path
    weights: dict[str, float]
    provenance: dict[str, Any]
    summary: str  # As `evolve run` prints it.


def train(
    job: str | PathLike[str] | Mapping[str, Any],
    out: str | PathLike[str] | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> Champion:
    """Do as `evolve run` does. Raises InputError before any work, and RunError if a game keeps failing.

    `job` is a path, a shipped config's name, or the keys of a job, whose `game` may be a Game class.
    """
    forget_games()
    path = Path("job.yaml") if isinstance(job, Mapping) else find_job(fspath(job))
    document = parse_yaml(_as_yaml(dict(job)), "the job") if isinstance(job, Mapping) else read_job(path)
    apply_overrides(document, [f"{key}={_as_yaml(value)}" for key, value in (overrides or {}).items()])
    loaded = build_job(document, path, probe=True)
    folder = default_folder(loaded.name) if out is None else Path(out)
    with open_pool(jobs, loaded.settings.scheduler) as pool, Progress(quiet).live() as progress:
        start_run(loaded, folder, pool, progress)
    return _champion(folder)


def resume(
    folder: str | PathLike[str], *, generations: int | None = None, jobs: int | None = None, quiet: bool = False
) -> Champion:
    """Do as `evolve resume` does. More `generations` extend the last stage."""
    forget_games()
    with Progress(quiet).live() as progress:
        resume_run(Path(folder), [] if generations is None else [f"generations={generations}"], jobs, None, progress)
    return _champion(Path(folder))


def _champion(folder: Path) -> Champion:
    file = read_weights(folder)
    return Champion(folder, file.values, file.provenance, summarise(folder))


def _as_yaml(data: Any) -> str:
    try:
        return json.dumps(data, default=_as_text, ensure_ascii=False, allow_nan=False, indent=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"the job: {error}. Give finite numbers, text, lists and mappings.") from None


def _as_text(value: Any) -> Any:
    """Workers and later resumes load a game from its file, so a class is named by that."""
    if not callable(value):
        return value.tolist() if hasattr(value, "tolist") else fspath(value)
    try:
        file = Path(inspect.getfile(value))
    except (TypeError, OSError):
        file = Path()
    if not file.is_file() or "." in value.__qualname__:
        raise InputError(f"the job: workers can't load {value.__qualname__}. Define it at the top level of a .py file.")
    in_package = "." in value.__module__
    return f"{value.__module__ if in_package else file.absolute()}:{value.__qualname__}"
