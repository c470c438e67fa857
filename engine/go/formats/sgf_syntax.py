"""Finding the games in an SGF file. A damaged game is refused whole, so that no part of one is silently lost."""

import re
from collections.abc import Iterator
from pathlib import Path

from sgfmill import sgf_grammar

from engine.errors import InputError
from engine.files import MIB, read_text

SgfNode = dict[str, list[bytes]]

_MAX_BYTES = 16 * MIB
_WIDE_CHARACTERS = (rb"[\x81-\xfe][\x40-\xfe]", rb"[\x81-\x9f\xe0-\xfc][\x40-\xfc]")  # GBK and Big5; Shift JIS.

_START = re.compile(rb"\(\s*(;|[A-Z]{1,2}\[)")
_START_OF_A_GAME = re.compile(rb"\(\s*;[^;()]{0,500}\b(GM|FF|SZ)\[")  # And not of a variation.
_VALUE_OR_BARE_START = re.compile(rb"\[(?:[^\\\]]|\\.)*+(?:\]|\\?\Z)|(\()(?=\s*[A-Z]{1,2}\[)", re.DOTALL)
_STRAY = re.compile(rb";\s*[A-Z]{1,2}\s*\[|\bA?[BW]\[|\A[^\[]*\]")  # Outside a game, the signs of a lost part of it.
_SWALLOWED = re.compile(rb"(?:(?<!\();\s*[BW]|A[BW])\[(?:[a-t]{2}(?::[a-t]{2})?)?\Z|(?:SZ|KM|HA)\[[\d.]+\Z")
_BRACKETS = "Check that each value ends with ], and that each ] inside a value is written \\]."


def main_lines(path: Path) -> list[list[SgfNode] | InputError]:
    """Return the main line of each game, or its fault. There is at least one. Raises InputError.

    Only ASCII matters here, so the encoding does only where a character's second byte looks like `]` or `\\`. The wrong
    reading swallows values, so the one that finds most is taken.
    """
    data = read_text(path, _MAX_BYTES, "surrogateescape").encode(errors="surrogateescape")
    is_utf8 = data.decode(errors="ignore").encode() == data
    readings = [data, *(re.sub(wide, b"?", data) for wide in _WIDE_CHARACTERS if not is_utf8)]
    return max((list(_games(reading, path)) for reading in dict.fromkeys(readings)), key=_value_count)


def _value_count(games: list[list[SgfNode] | InputError]) -> int:
    sound = (nodes for nodes in games if not isinstance(nodes, InputError))
    return sum(len(values) for nodes in sound for node in nodes for values in node.values())


def _games(data: bytes, path: Path) -> Iterator[list[SgfNode] | InputError]:
    found = _START.search(data)
    if not found:
        yield InputError(f"{path}, line 1: not an SGF game, which begins with '(;'. Check that it is the right file.")
        return
    start = found.start()
    if stray := _STRAY.search(data[:start]):
        yield _fault(path, data, stray.end(), "there are moves before the game begins. Begin the file with '(;'.")
        return
    # Some programs leave out the semicolon before a first node.
    data = data[:start] + _VALUE_OR_BARE_START.sub(lambda part: b"(;" if part[1] else part[0], data[start:])
    while found:
        end = sgf_grammar.tokenise(data, found.start())[1]
        try:
            following = _START.search(data, end)
            yield _main_line(path, data, found.start(), end, following.start() if following else len(data))
        except InputError as error:
            following = _START_OF_A_GAME.search(data, max(end, found.end()))
            yield error
        found = following


def _main_line(path: Path, data: bytes, start: int, end: int, next_start: int) -> list[SgfNode]:
    try:
        nodes = list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(data[start:end])))
    except ValueError:
        raise _fault(
            path, data, end, f"not an SGF game from here on. Check that the file is whole. {_BRACKETS}"
        ) from None
    if _STRAY.search(data[end:next_start]):
        raise _fault(path, data, end, f"a ) ends the game here, but more of it follows. {_BRACKETS}")
    for value in (value for node in nodes for values in node.values() for value in values):
        if b"[" in value and _SWALLOWED.search(value):
            raise _fault(path, data, data.index(value, start), f"a value runs on into the next property. {_BRACKETS}")
    return nodes


def _fault(path: Path, data: bytes, place: int, problem: str) -> InputError:
    line = data.count(b"\n", 0, place) + 1
    return InputError(f"{path}, line {line}: {problem}")
