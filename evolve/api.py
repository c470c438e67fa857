"""The trainer, called from Python."""

import inspect
import json
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import InputError, shown
from engine.game import Game
from engine.user_code import refuse_while_loading
from engine.weights import read_weights
from evolve.games.loading import forget_games
from evolve.games.passed import PASSED_MODULE, name_of, passing
from evolve.jobs.job import build_job, find_job, read_job
from evolve.jobs.overrides import apply_overrides
from evolve.report.progress import Progress
from evolve.report.summary import summarise
from evolve.run.lifecycle import resume_run, start_run
from evolve.store.csv_import import open_history
from evolve.store.folder import default_folder, is_run
from evolve.store.stored_job import read_stored
from evolve.text.document import parse_yaml
from evolve.workers.pools import open_pool

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Champion:
    folder: Path
    weights: dict[str, Any]  # Numbers, and arrays for tables.
    provenance: dict[str, Any]
    summary: str  # As `evolve run` prints it.

    @property
    def history(self) -> list[dict[str, Any]]:
        """A row for each generation, with the columns of history.csv. pandas.DataFrame takes it as it is."""
        with open_history(self.folder) as history:
            return [entry.row._asdict() for entry in history.entries()]

    def figure(self) -> "Figure":
        """Return the run's curves, as in fitness.png."""
        from evolve.report.charts import render  # Slow to import.
        from evolve.report.plot import run_figure

        figure = run_figure(self.folder)
        vars(figure)["_repr_png_"] = partial(render, figure, "png")  # A notebook shows only pyplot's figures unasked.
        return figure

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(self.summary)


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
    began = time.monotonic()
    refuse_while_loading()
    forget_games()
    with ExitStack() as stack:
        if isinstance(job, Mapping):
            keys = (f"{json.dumps(str(key))}: {_as_yaml(key, value, stack)}" for key, value in job.items())
            path, document = Path("job.yaml"), parse_yaml("{" + ",\n".join(keys) + "}", "the job")
        else:
            document = read_job(path := find_job(fspath(job)))
        apply_overrides(document, [f"{key}={_as_yaml(key, value, stack)}" for key, value in (overrides or {}).items()])
        loaded = build_job(document, path, probe=True)
        folder = default_folder(loaded.name) if out is None else Path(out)
        with open_pool(jobs, loaded.settings.scheduler) as pool, Progress(quiet).live() as progress:
            start_run(loaded, folder, pool, progress, began)
    return _champion(folder)


def resume(
    folder: str | PathLike[str],
    *,
    generations: int | None = None,
    budget: Mapping[str, Any] | None = None,
    game: Callable[..., Game] | None = None,
    same_play: bool = False,
    jobs: int | None = None,
    quiet: bool = False,
) -> Champion:
    """Do as `evolve resume` does. More `generations`, or a larger `budget`, extend the last stage.

    A `game` that has no file of its own must be passed again.
    """
    began, folder = time.monotonic(), Path(folder)
    refuse_while_loading()
    forget_games()
    with ExitStack() as stack:
        limits = {"generations": generations, "budget": budget}
        overrides = [f"{key}={_as_yaml(key, value, stack)}" for key, value in limits.items() if value is not None]
        if game is not None and is_run(folder):
            trained = str(read_stored(folder).data.get("game"))
            if trained.rpartition(":")[2] != name_of(game):
                raise InputError(f"{folder}: was trained on {trained}, not on {name_of(game)}. Pass that game.")
            if trained.startswith(PASSED_MODULE):
                stack.enter_context(passing(game))
        with Progress(quiet).live() as progress:
            resume_run(folder, overrides, jobs, None, progress, began=began, same_play=same_play)
    return _champion(folder)


def _champion(folder: Path) -> Champion:
    file = read_weights(folder)
    return Champion(folder, file.values, file.provenance, summarise(folder))


def _as_yaml(key: str, value: Any, stack: ExitStack) -> str:
    """`stack` keeps a game that has no file at hand."""
    if key == "game" and isinstance(value, Game):
        raise InputError(f"game: pass the class {type(value).__name__} itself, without brackets after it.")
    if key == "game" and callable(value):
        value = _reference_to(value) or stack.enter_context(passing(value))
    try:
        return json.dumps(value, default=_as_plain, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError):
        cure = "Give finite numbers, text, lists and mappings."
        raise InputError(f"{key}: a job can't hold {shown(value)}. {cure}") from None


def _as_plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if callable(value) and (reference := _reference_to(value)):
        return reference
    return value.tolist() if hasattr(value, "tolist") else fspath(value)


def _reference_to(factory: Callable[..., Any]) -> str | None:
    """Name a class or function by its file, if it is at the top level of one, so that any command can load it."""
    try:
        file = Path(inspect.getfile(factory))
    except (TypeError, OSError):
        return None
    is_in_a_cell = factory.__module__ == "__main__" and not hasattr(sys.modules["__main__"], "__file__")
    if is_in_a_cell or not file.is_file() or not factory.__qualname__.isidentifier():
        return None
    return f"{factory.__module__ if '.' in factory.__module__ else file.absolute()}:{factory.__qualname__}"
