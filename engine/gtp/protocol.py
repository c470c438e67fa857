"""An engine's side of GTP, for any game: ids, comments, arguments and replies."""

import inspect
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TextIO

from engine import __version__
from engine.errors import InputError
from engine.files import MAX_LINE, decode

Handler = Callable[..., object]

SYNTAX_ERROR = "syntax error"
_COLOURS = {"b": 1, "black": 1, "w": 2, "white": 2}
_PREFIX = "on_"


class BaseSession:
    """The commands that every engine has. Each method named `on_COMMAND` is a handler."""

    def __init__(self) -> None:
        self.handlers: dict[str, Handler] = {
            name.removeprefix(_PREFIX): getattr(self, name) for name in dir(self) if name.startswith(_PREFIX)
        }

    def serve_stdin(self) -> None:
        serve(_commands(), sys.stdout, self.handlers)

    def on_protocol_version(self) -> int:
        return 2

    def on_name(self) -> str:
        return "Yenilmez"

    def on_version(self) -> str:
        return __version__

    def on_known_command(self, name: str) -> str:
        return str(name.lower() in self.handlers).lower()

    def on_list_commands(self) -> str:
        return "\n".join(self.handlers)

    def on_quit(self) -> None:
        """The protocol ends the session."""


def _commands() -> Iterator[str]:
    """A line that is too long stands for one unknown command."""
    while line := sys.stdin.buffer.readline(MAX_LINE + 1):
        is_too_long = len(line) > MAX_LINE
        while len(line) > MAX_LINE and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(MAX_LINE + 1)
        yield "?" if is_too_long else decode(line, "surrogateescape")


def serve(lines: Iterable[str], output: TextIO, handlers: Mapping[str, Handler]) -> None:
    """Answer each line until `quit`. A handler takes its arguments as words, and raises InputError to refuse."""
    for line in lines:
        words = re.sub(r"[\x00-\x08\x0a-\x1f\x7f]", "", line.partition("#")[0]).split()
        if not words:
            continue
        number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
        command = words.pop(0).lower() if words else ""
        try:
            status, answer = "=", _call(handlers, command, words)
        except InputError as error:
            status, answer = "?", " ".join(str(error).split()).encode("ascii", "backslashreplace").decode()
        print(f"{status}{number} {answer}\n", file=output, flush=True)
        if command == "quit" and status == "=":
            return


def _call(handlers: Mapping[str, Handler], command: str, words: list[str]) -> str:
    if command not in handlers:
        raise InputError("unknown command")
    try:
        inspect.signature(handlers[command]).bind(*words)
    except TypeError:
        raise InputError(SYNTAX_ERROR) from None
    answer = handlers[command](*words)
    return "" if answer is None else str(answer)


def read_colour(word: str) -> int:
    """Return 1 for Black and 2 for White."""
    if word.lower() not in _COLOURS:
        raise InputError(SYNTAX_ERROR)
    return _COLOURS[word.lower()]


def read_count(word: str) -> int:
    if not re.fullmatch(r"\+?[0-9]{1,10}", word):
        raise InputError(SYNTAX_ERROR)
    return int(word)


def read_number(word: str) -> float:
    try:
        number = float(word)
    except ValueError:
        raise InputError(SYNTAX_ERROR) from None
    if not math.isfinite(number):
        raise InputError(SYNTAX_ERROR)
    return number
