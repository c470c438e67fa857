"""GTP's lines: ids, comments, arguments and replies."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import TextIO

from engine.errors import InputError
from engine.go.rules.board import BLACK, WHITE

Handler = Callable[..., object]

SYNTAX_ERROR = "syntax error"
_COLOURS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}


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
