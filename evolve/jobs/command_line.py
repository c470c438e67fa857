"""Options that are set on the command line, over a job that wasn't written with them in mind."""

import json
import os
from dataclasses import replace
from typing import Any

from engine.errors import SettingError
from evolve.games.loading import GameSpec, load_game
from evolve.text.document import Document


def without_defaults(spec: GameSpec) -> dict[str, Any]:
    """Return only the options that the game wouldn't have chosen itself.

    A run's job has every default written out. Those that follow from other options must follow a change of them too.
    """
    options, resolved = json.loads(spec.options_json), load_game(spec).options
    for key in list(options):
        fewer = {name: value for name, value in options.items() if name != key}
        try:
            if load_game(replace(spec, options_json=json.dumps(fewer))).options == resolved:
                options = fewer
        except SettingError:
            continue  # The game needs it.
    return dict(options)


def with_command_line_paths(options: dict[str, Any], document: Document, folder: os.PathLike[str]) -> dict[str, Any]:
    """A data file that `--set` names is looked for in the current folder first, as the shell's completion would."""

    def is_command_line_file(key: str, value: object) -> bool:
        if not isinstance(value, str) or not document.is_overridden(("options", key)) or not os.path.splitext(value)[1]:
            return False
        return os.path.isfile(value) and not os.access(value, os.X_OK) and os.path.abspath(folder) != os.getcwd()

    return {
        key: os.path.abspath(value) if is_command_line_file(key, value) else value for key, value in options.items()
    }
