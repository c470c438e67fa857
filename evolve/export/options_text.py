"""A champion as text to paste into its engine. It comes from the weights file alone, and runs nothing."""

import shlex

import numpy as np

from engine.errors import SettingError
from engine.weights import WeightsFile
from evolve.chess.protocol import setoption
from evolve.external.programs import command_of, one_line
from evolve.external.templates import as_text, filled
from evolve.source.found import found_in_run


def as_options(file: WeightsFile) -> str:
    """Raises SettingError for a name or a value that isn't one line."""
    protocol = "" if found_in_run(file) else file.game.lower()
    lines = {"uci": _uci_lines, "gtp": _gtp_lines}.get(protocol, _plain_lines)(file)
    return "".join(f"{line}\n" for line in lines)


def as_parameter_list(file: WeightsFile) -> str:
    """Return OpenBench's `name, value` lines. A table has a line for each cell, named as in C. Raises SettingError."""
    lines = []
    for name, values in file.values.items():
        if "," in one_line(name, name) or name.startswith(("=", "+", "-", "@")):
            raise SettingError((name,), "a list can't hold a name with a comma, or like a formula. Export to .json.")
        for cell, value in np.ndenumerate(np.asarray(values, dtype=np.float64)):
            lines.append(f"{name}{''.join(f'[{i}]' for i in cell)}, {np.format_float_positional(value, trim='-')}\n")
    return "".join(lines)


def _plain_lines(file: WeightsFile) -> list[str]:
    return [f"{name}={value}" for name, value in _values(file).items()]


def _uci_lines(file: WeightsFile) -> list[str]:
    values = _values(file)
    flags = [name for name, rule in file.trained_settings("genes").items() if rule.get("kind") == "flag"]
    values |= {name: str(bool(file.values[name])).lower() for name in flags if name in values}
    return [setoption(name, value) for name, value in values.items()]


def _gtp_lines(file: WeightsFile) -> list[str]:
    options, values = file.trained_options(), {"seed": "1", **_values(file)}
    if "command" not in options:
        return _plain_lines(file)
    command = shlex.join(filled(word, values) for word in command_of(options))
    return [command, *(filled(one_line(line, "startup"), values) for line in options.get("startup", ()))]


def _values(file: WeightsFile) -> dict[str, str]:
    values = dict(file.values)
    for name, rule in file.trained_settings("genes").items():
        words = [choice for choice in rule.get("choices", ()) if isinstance(choice, str)]
        if words and values.get(name) in range(len(words)):
            values[name] = words[int(values[name])]
    return {one_line(name, name): one_line(as_text(value), name) for name, value in values.items()}
