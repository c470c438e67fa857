"""The UCI protocol, from the side that asks."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from engine.external.pipes import Subprocess
from engine.external.processes import ProgramTimeout

MATE_SCORE = 100_000
EMPTY = "<empty>"  # As UCI spells an empty value.

_OPTION = re.compile(r"option\s+name\s+(.*?)\s+type\s+(check|spin|combo|button|string)\b(.*)")
_FIELDS = {"string": r"\s(default)(?!\S)", "combo": r"(?:^\s+(default)|\s(var))(?!\S)"}
_SCORE = re.compile(r"score\s+(cp|mate)\s+([-+]?\d{1,9})")
_NOT_THE_SCORE = re.compile(r"\s(?:(?:lower|upper)bound|multipv\s++(?!0*[01]\b))")
_FREE_TEXT = re.compile(r"\sstring\b.*")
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
        _, *parts = re.split(_FIELDS.get(kind, r"\s(default|min|max)(?!\S)"), rest, maxsplit=kind == "string")
        parts = [part.strip() for part in parts if part is not None]
        fields = list(zip(parts[::2], parts[1::2], strict=True))
        default, low, high = (dict(fields).get(key, "") for key in ("default", "min", "max"))
        return cls(name, kind, default, low, high, [value for key, value in fields if key == "var"])


class Reply(NamedTuple):
    move: str  # Unchecked.
    score: int | None  # In centipawns, for the side that moves.


class UciEngine:
    def __init__(self, program: Subprocess, seconds: float) -> None:
        self.program, self._patience = program, max(seconds, _START_SECONDS)
        program.say("uci", self._patience)
        declared = [
            Option.read(*found.groups()) for line in iter(program.hear, "uciok") if (found := _OPTION.fullmatch(line))
        ]
        self.options = {option_key(option.name): option for option in declared}
        self._values: dict[str, str] = {}

    def new_game(self, values: Mapping[str, str], again: Collection[str] = ()) -> None:
        """Set these options, by their keys. Those that an earlier game set go back to their defaults.

        Those in `again` are sent even if the engine has their values already.
        """
        buttons = [key for key in values if self.options[key].kind == "button"]
        wanted = {key: self.options[key].default for key in self._values}
        wanted |= {key: value for key, value in values.items() if key not in buttons}
        changed = {key: value for key, value in wanted.items() if self._values.get(key) != value or key in again}
        lines = [setoption(self.options[key].name, value) for key, value in changed.items()]
        lines += [f"setoption name {self.options[key].name}" for key in buttons]
        self._values = wanted
        self.reset(lines)

    def reset(self, lines: Sequence[str] = ()) -> None:
        """Begin a new game, after any `setoption` lines."""
        self.program.say("\n".join([*lines, "ucinewgame", "isready"]), self._patience)
        while self.program.hear() != "readyok":
            pass

    def think(self, position: str, limit: str, seconds: float) -> Reply:
        self.program.say(f"position {position}\ngo {limit}", seconds)
        try:
            thinking, answer = self.program.hear_until(b"bestmove")
        except ProgramTimeout as timeout:
            if "time" in limit:
                raise
            cure = f"If it ignores `go {limit}`, give a `movetime` or a `clock`. If it is slow, raise `move_seconds`"
            raise ProgramTimeout(f"{timeout}. {cure}") from None
        return Reply("".join(answer.split()[1:2]), last_score(thinking))


@contextmanager
def without_preemption() -> Iterator[None]:
    """Don't wake for each line that an engine prints. On Linux, that can halve the cost of a shallow search."""
    is_usual = hasattr(os, "SCHED_BATCH") and os.sched_getscheduler(0) == os.SCHED_OTHER
    with ExitStack() as stack:
        with suppress(OSError):
            if is_usual:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                stack.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))
        yield


def last_score(output: str) -> int | None:
    """Return the last exact score of the best line. A bound is no score, and nor is that of a lesser MultiPV line."""
    end = len(output)
    while (word := output.rfind("score", 0, end)) >= 0:
        end = output.rfind("\n", 0, word) + 1
        line = output[end:].partition("\n")[0]
        line = _FREE_TEXT.sub("", line) if "string" in line else line
        is_other = ("bound" in line or "multipv" in line.replace(" multipv 1 ", " ")) and _NOT_THE_SCORE.search(line)
        if not is_other and line.lstrip().startswith("info") and (found := _SCORE.search(line)):
            return int(found[2]) if found[1] == "cp" else MATE_SCORE if int(found[2]) > 0 else -MATE_SCORE
    return None


def option_key(name: str) -> str:
    """UCI ignores a name's case, and the amount of space between its words."""
    return " ".join(name.lower().split())


def setoption(name: str, value: object) -> str:
    return f"setoption name {name} value {EMPTY if value == '' else value}"
