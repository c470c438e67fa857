"""How each kind of external engine takes a champion's values, as lines that its author can paste."""

import shlex
from collections.abc import Callable

from engine.weights import WeightsFile
from evolve.chess.protocol import setoption
from evolve.external.programs import command_of, one_line
from evolve.external.templates import as_text, filled


def plain_lines(file: WeightsFile) -> list[str]:
    return [f"{name}={value}" for name, value in _values(file).items()]


def _uci_lines(file: WeightsFile) -> list[str]:
    values = _values(file)
    flags = [name for name, rule in file.trained_settings("genes").items() if rule.get("kind") == "flag"]
    values |= {name: str(bool(file.values[name])).lower() for name in flags if name in values}
    return [setoption(name, value) for name, value in values.items()]


def _gtp_lines(file: WeightsFile) -> list[str]:
    options, values = file.trained_options(), {"seed": "1", **_values(file)}
    if "command" not in options:
        return plain_lines(file)
    command = shlex.join(filled(word, values) for word in command_of(options))
    return [command, *(filled(one_line(line, "startup"), values) for line in options.get("startup", ()))]


def _values(file: WeightsFile) -> dict[str, str]:
    values = dict(file.values)
    for name, rule in file.trained_settings("genes").items():
        words = [choice for choice in rule.get("choices", ()) if isinstance(choice, str)]
        if words and values.get(name) in range(len(words)):
            values[name] = words[int(values[name])]
    return {one_line(name, name): one_line(as_text(value), name) for name, value in values.items()}


OPTION_FORMATS: dict[str, Callable[[WeightsFile], list[str]]] = {"uci": _uci_lines, "gtp": _gtp_lines}
