"""The UCI protocol, from the side that asks."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from engine.external.pipes import Subprocess

MATE_SCORE = 100_000

_OPTION = re.compile(r"option\s+name\s+(.*?)\s+type\s+(\w+)(.*)")
_SCORE = re.compile(r"\bscore\s+(cp|mate)\s+(-?\d{1,9})")
_START_SECONDS = 10  # At the least. An engine may have tables to load.


class Option(NamedTuple):
    name: str
    kind: str
    default: str
    low: str
    high: str
    choices: list[str]

    @classmethod
    def read(cls, name: str, kind: str, rest: str) -> "Option":
        _, *parts = re.split(r"\s(default|min|max|var)\b", rest, maxsplit=kind == "string")
        fields = list(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
        default, low, high = (dict(fields).get(key, "") for key in ("default", "min", "max"))
        return cls(name, kind, default, low, high, [value for key, value in fields if key == "var"])


class UciEngine:
    def __init__(self, program: Subprocess, seconds: float) -> None:
        self.program, self._seconds = program, seconds
        program.say("uci", max(seconds, _START_SECONDS))
        declared = [
            Option.read(*found.groups()) for line in iter(program.hear, "uciok") if (found := _OPTION.fullmatch(line))
        ]
        self.options = {option.name.lower(): option for option in declared}  # UCI ignores a name's case.
        self._values: dict[str, str] = {}

    def new_game(self, values: Mapping[str, str]) -> None:
        """Set these options, by their names in lower case. Those that an earlier game set go back to their defaults."""
        wanted = {name: self.options[name].default for name in self._values} | dict(values)
        changed = {name: value for name, value in wanted.items() if self._values.get(name) != value}
        lines = [setoption(self.options[name].name, value) for name, value in changed.items()]
        self._values = wanted
        self.program.say("\n".join([*lines, "ucinewgame", "isready"]), max(self._seconds, _START_SECONDS))
        while self.program.hear() != "readyok":
            pass

    def think(self, position: str, limit: str) -> tuple[str, int | None]:
        """Return the move, unchecked, and the engine's last score in centipawns."""
        self.program.say(f"position {position}\ngo {limit}", self._seconds)
        score = None
        while not (line := self.program.hear()).startswith("bestmove"):
            if not line.startswith("info string") and (found := _SCORE.search(line)):
                score = int(found[2]) if found[1] == "cp" else MATE_SCORE if int(found[2]) > 0 else -MATE_SCORE
        return " ".join(line.split()[1:2]), score


def setoption(name: str, value: object) -> str:
    return f"setoption name {name} value {value}"
