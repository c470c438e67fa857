"""A champion as text to paste into its engine. It comes from the weights file alone, and runs nothing."""

import shlex
from typing import Any

from engine.weights import WeightsFile
from evolve.external.programs import command_of, one_line
from evolve.external.templates import filled
from evolve.external.uci.protocol import setoption


def as_options(file: WeightsFile) -> str:
    """Raises SettingError for a name or a value that isn't one line."""
    values: dict[str, Any] = {one_line(name, name): one_line(value, name) for name, value in file.values.items()}
    options, game = file.trained_options(), file.game.lower()
    if game == "uci":
        values |= {name: str(bool(file.values[name])).lower() for name in _flags(file) if name in values}
        lines = [setoption(name, value) for name, value in values.items()]
    elif game == "gtp" and "command" in options:
        values.setdefault("seed", 1)
        lines = [shlex.join(filled(word, values) for word in command_of(options))]
        lines += [filled(one_line(line, "startup"), values) for line in options.get("startup", ())]
    else:
        lines = [f"{name}={value}" for name, value in values.items()]
    return "".join(f"{line}\n" for line in lines)


def _flags(file: WeightsFile) -> list[str]:
    return [name for name, rule in file.trained_settings("genes").items() if rule.get("kind") == "flag"]
