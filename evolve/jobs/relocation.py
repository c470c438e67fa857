"""Finding a run's game when its project has been moved or copied. A run that moved alone uses the original."""

import glob
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.files import write_atomically
from evolve.jobs.schema import JobSettings
from evolve.text.run_files import WHEREABOUTS_FILE, is_run

_PROGRAM = re.compile(r"\w+:\s*([^\s,]+)")  # As in gtp:./bot --fast


def write_relative_path(run: Path, folder: str) -> None:
    """Note the way from a run to the `folder` of its job."""
    with suppress(ValueError):  # On Windows there is none between two drives.
        way = Path(os.path.relpath(os.path.realpath(folder), run.resolve())).as_posix()
        write_atomically(run / WHEREABOUTS_FILE, json.dumps({"format": 1, "folder": folder, "way": way}) + "\n")


def game_folder(job_file: Path, settings: JobSettings) -> Path:
    """Return the folder that the game's paths start from."""
    run, named = job_file.parent, job_file.parent / (settings.folder or "")
    if not os.path.isabs(settings.folder or "") or not is_run(run):
        return named
    needed = _game_files(settings, named)
    for folder in _likely_folders(run.resolve(), named):
        if folder == named.resolve():
            break
        if (found := _game_files(settings, folder)) and found >= needed:
            return folder
    return named


def _likely_folders(run: Path, named: Path) -> Iterator[Path]:
    try:
        kept = json.loads((run / WHEREABOUTS_FILE).read_bytes())
        if Path(kept["folder"]) == named:  # Otherwise the user has named another in the job.
            yield (run / kept["way"]).resolve()
    except (OSError, ValueError, LookupError, TypeError):  # The first release noted no way, so try each in turn.
        yield from (
            above.joinpath(*named.parts[cut:]) for above in run.parents for cut in range(1, len(named.parts) + 1)
        )


def _game_files(settings: JobSettings, folder: Path) -> set[str]:
    """Return those of the job's words that name a file by its path from `folder`."""
    options = [settings.options, *(stage.get("options") for stage in settings.stages or ())]
    words = {part for word in _words([settings.game.rpartition(":")[0], options]) for part in word.split("=")}
    found = {word for word in words if not os.path.isabs(word) and os.path.isfile(folder / word)}
    if source := settings.source:
        found |= {name for name in source.files if glob.glob(name, root_dir=folder / source.root, recursive=True)}
    return found or _other_inputs(settings, folder)


def _other_inputs(settings: JobSettings, folder: Path) -> set[str]:
    """Return the records and the opponents' programs in `folder`, which are all that a built-in game has there."""
    stages = [settings.model_dump(include={"learning", "tournament", "yardsticks"}, by_alias=True)]
    stages += settings.stages or ()
    names = set(_words([stage.get("learning") for stage in stages]))
    players = _words([stage.get(key) for stage in stages for key in ("tournament", "yardsticks")])
    names |= {found[1] for player in players if (found := _PROGRAM.match(player))}
    relative = (name for name in names if not os.path.isabs(name) and name.strip("./"))
    return {name for name in relative if os.path.exists(folder / name)}


def _words(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _words(item)
