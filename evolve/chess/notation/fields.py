"""The numbers and results that stand around a position on its line. `labels` works out what they mean."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from evolve.chess.notation.epd import find_position

Key = str | tuple[int, int]  # A field's own name, or else its cell and its place from that cell's end.

RESULT = "result"

_FEN = "FEN"  # It stands for the position.
_SPELLED = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5, "1/2": 0.5, "0.5-0.5": 0.5}
_WORDS = {"white": 1.0, "black": 0.0, "win": 1.0, "loss": 0.0, "draw": 0.5, "(1)": -1.0, "1-": -1.0}
_PLAIN = str.maketrans({"\xbd": "1/2", "\ufffd": "1/2"})  # The second is what Latin-1's half becomes.
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_DELIMITING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_OPCODE = r"c\d|ce|id|acd|acn|acs|dm|hmvc|fmvn|result|res|wdl|outcome|score|eval"
_TOKEN = re.compile(
    r"(?P<delimiter>[;|\t\0])"
    rf"""|(?:["']?(?P<name>[a-z_]\w*)["']?\s*[=:] *|(?P<opcode>{_OPCODE}) +)?"""
    r"""(?:\[(?P<bracketed>[^\]]*)\]|"+(?P<quoted>[^";|\t\0]*)"+|(?P<word>[^\s;|\0]+))""",
    re.IGNORECASE,
)


class Field(NamedTuple):
    value: float
    is_whole: bool  # As it is written: 1, and not 1.0.


class Row(NamedTuple):
    position: str
    spelled: float | None  # White's points, where a result such as 1-0 leaves no doubt.
    fields: Mapping[Key, Field]
    form: str  # Rows that one program wrote have the same.


def read_row(line: str) -> Row:
    """Raises ValueError."""
    found = find_position(line)
    before, after = line[: found.start()], line[found.end() :]
    if (quote := before[-1:]) in ('"', "'"):
        before, after = before[:-1], "".join(after.split(quote, 1)).replace('""', '"')
    elif after.startswith('"'):
        after = after[1:]
    # A last number may be a result that only looks like a move counter.
    counters = "" if after.strip() or before.strip() else " ".join(found["counters"].split()[-1:])
    text = _delimited(f"{before}{_FEN} {counters}{after}".translate(_PLAIN))
    spelled: dict[Key, float] = {}
    fields: dict[Key, Field] = {}
    for key, word in _words(text):
        if (result := word.strip("()").replace(" ", "").replace(":", "-")) in _SPELLED and key != "id":
            spelled[key] = _SPELLED[result]
        elif word in _WORDS:
            fields[key] = Field(_WORDS[word], False)
        elif _NUMBER.fullmatch(word) and math.isfinite(value := float(word)):
            fields[key] = Field(value, word.lstrip("+-").isdigit())
    form = RESULT if RESULT in fields else "".join(mark for mark in ";|\t\0" if mark in text.rstrip(";|\t\0 "))
    return Row(found["position"], spelled.get(RESULT, next(iter(spelled.values()), None)), fields, form)


def column_names(heading: str) -> dict[Key, str]:
    cells = re.split(r"[,;|\t]", heading.lower())
    if len(cells) > 1:
        return {(number, 0): cell for number, cell in enumerate(cells)}
    return {(0, place): word for place, word in enumerate(reversed(heading.lower().split()))}


def _delimited(text: str) -> str:
    """Put NUL for each comma that parts cells, and a point for each decimal comma."""
    parts = text.split('"')
    mark = "\0" if any(map(_DELIMITING_COMMA.search, parts[::2])) or f"{_FEN} ," in text else "."
    return '"'.join(part.replace(",", "." if number % 2 else mark) for number, part in enumerate(parts))


def _words(text: str) -> Iterator[tuple[Key, str]]:
    cells: list[list[str]] = [[]]
    for token in _TOKEN.finditer(text):
        word = (token["bracketed"] or token["quoted"] or token["word"] or "").strip(" \xa0'\"{}").lower()
        name = (token["name"] or token["opcode"] or "").lower()
        if token["delimiter"]:
            cells.append([])
        elif token["bracketed"] or name:
            yield RESULT if name in ("", "c9") else name, word
        else:
            cells[-1].append(word)
    for number, words in enumerate(cells):
        yield from (((number, place), word) for place, word in enumerate(reversed(words)))
