"""The guesses and replies of a real game, as people note them down, and the codes that they leave."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from engine.errors import InputError, shown
from engine.mastermind.palette import Palette, take_code, words_of
from engine.mastermind.rules import Code, Codes, Numbers, Reply, Shape

_KINDS = {"b": 0, "black": 0, "r": 0, "red": 0, "exact": 0, "w": 1, "white": 1}  # Places in a Reply.
_COMMENT = re.compile(r"(?!#N/A|#[A-Z]+(?:/0)?[!?][,;\t])#.*")  # Not a spreadsheet's error, as in #REF!.
_LABEL = re.compile(r"^\s*((guess|turn|row)\b\s*(#?\d\d?\s*[.):])?|#\d\d?[.):]?\s|\d\d?[.)]\s)", re.IGNORECASE)
_NUMBERING = ("turn", "row", "round", "no")
_GUESSES = ("guess", "guesses", "code")
_HEADING_WORDS = {*_NUMBERING, *_GUESSES, "peg", "reply", "replies", "feedback", "result", "score", "and"}
_FILLERS = ("peg", "pegs", "and")


class Turn(NamedTuple):
    guess: Code
    reply: Reply
    place: str = ""  # Where it was written, and how.


class _Columns(NamedTuple):
    """The order of a table's columns, as its header gives it."""

    numbered: bool = False  # The turn's number comes first.
    counts_before: int = 0  # Counts of pegs that come before the guess.
    white_first: bool = False

    def guess_first(self, words: list[str], is_labelled: bool) -> list[str]:
        words = words[1:] if self.numbered and not is_labelled and words and len(words[0]) < 3 else words
        before, rest = words[: self.counts_before], words[self.counts_before :]
        after = len(rest) - (self.counts_before == 1)
        return [*rest[:after], *before, *rest[after:]]


def _singular(word: str) -> str:
    return word if word in _HEADING_WORDS else word.removesuffix("s")


def _columns_named(line: str) -> _Columns | None:
    """Return None unless the line is a header."""
    words = list(map(_singular, words_of(line)))
    if not set(words) <= {*_HEADING_WORDS, *_KINDS} or set(words) <= set(_KINDS):
        return None
    if line.lstrip().startswith("#") and not set(words) & set(_KINDS):  # Only a comment.
        return None
    guess = next((place for place, word in enumerate(words) if word in _GUESSES), None)
    kinds = [_KINDS[word] for word in words if word in _KINDS]
    before = sum(word in _KINDS for word in words[: guess or 0])
    numbered = (bool(guess) and words[0] in _NUMBERING) or bool(re.match(r'\s*"?#"?[,;\t]', line))
    return _Columns(numbered, before, kinds[:1] == [1])


def _headings(line: str) -> tuple[str, list[set[str]]]:
    """Return the delimiter, and the words of each cell."""
    delimiter = max(",;\t", key=line.count)
    return delimiter, [set(map(_singular, words_of(cell))) - {"peg"} for cell in line.split(delimiter)]


def _is_a_tables_header(line: str) -> bool:
    _, names = _headings(line)
    return {"white"} in names and any({word} in names for word in _GUESSES)


def _without_extras(lines: Sequence[tuple[str, str]]) -> tuple[list[tuple[str, str]], int]:
    """Drop the columns of a spreadsheet that are no part of a turn. Also return how many lines are above its header."""
    above = next((number for number, (_, line) in enumerate(lines) if _is_a_tables_header(line)), None)
    if above is None:
        return list(lines), 0
    delimiter, names = _headings(lines[above][1])
    extras = {column for column, name in enumerate(names) if name and not name & {*_HEADING_WORDS, *_KINDS}}

    def cut(line: str) -> str:
        cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter), [])
        return delimiter.join(cell for column, cell in enumerate(cells) if column not in extras)

    return [*lines[:above], *((place, cut(line) if extras else line) for place, line in lines[above:])], above


def read_history(lines: Sequence[tuple[str, str]], shape: Shape, palette: Palette | None) -> tuple[list[Turn], Palette]:
    """Read a guess and its reply from each line, which comes after the name of its place."""
    written, columns = [], _Columns()
    lines, titles = _without_extras(lines)
    for number, (place, line) in enumerate(lines):
        text = _COMMENT.sub("", _LABEL.sub("", line)).strip()
        if headed := _columns_named(line):
            columns = headed
        elif words := columns.guess_first(words_of(text), is_labelled=bool(_LABEL.match(line))):
            with suppress(InputError) if number < titles else _blame(place, line):
                colours, rest = take_code(words, shape.pegs, [s.lower() for s in palette.symbols] if palette else ())
                reply = read_reply(" ".join(rest) or "none" * text.endswith("-"), shape.pegs, columns.white_first)
                written.append((place, line, colours, reply))
    used: list[str] = []
    for place, line, colours, _ in written if palette is None else ():
        used += colours
        with _blame(place, line):
            Palette.fitting(used, shape.colours)
    palette = palette or Palette.fitting(used, shape.colours)
    turns = []
    for place, line, colours, reply in written:
        with _blame(place, line):
            turns.append(Turn(palette.read(colours), reply, f"{place} ({line.strip()})"))
    return turns, palette


@contextmanager
def _blame(place: str, line: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: in {shown(line.strip())}, {error}") from None


def read_reply(text: str, pegs: int, white_first: bool = False) -> Reply:
    """Read `1 2`, `1 black 2 white`, `white 2 red 1`, `1b2w`, `BWW` or `none`."""
    words = [word.removesuffix("s") for word in re.findall(r"[0-9]+|[^\W\d_]+", text.lower()) if word not in _FILLERS]
    numbers = [int(word) for word in words if word.isdecimal() and len(word) < 9]
    if len(words) == 1 and set(words[0]) <= set("brw"):
        words = list(words[0])
    kinds = [_KINDS[word] for word in words if word in _KINDS]
    if words in (["none"], ["nothing"], ["0"]) or text.strip() == "-":
        counts = [0, 0]
    elif len(words) == len(numbers) == 2:
        counts = numbers[::-1] if white_first else numbers
    elif words and len(words) == len(kinds):
        counts = [kinds.count(0), kinds.count(1)]
    elif words and len(words) == 2 * len(numbers) == 2 * len(kinds) == 2 * len(set(kinds)):
        counts = [dict(zip(kinds, numbers, strict=True)).get(kind, 0) for kind in (0, 1)]
    else:
        raise InputError(
            f"a code of {pegs} pegs must have a reply: black then white, as in '1 2' or '1 black 2 white'."
        )
    if sum(counts) > pegs:
        raise InputError(f"the reply has {sum(counts)} pegs, and a code only {pegs}. Count them again.")
    return Reply(*counts)


def remaining_codes(codes: Codes, turns: Sequence[Turn]) -> Numbers:
    """Raises InputError if there are none, and names replies that conflict, none of which could be left out."""
    remaining = _fitting(codes, turns)
    if len(remaining):
        return remaining
    conflict = list(turns)
    for number in reversed(range(len(turns))):
        if not len(_fitting(codes, fewer := conflict[:number] + conflict[number + 1 :])):
            conflict = fewer
    places = " and ".join(turn.place for turn in conflict)
    if len(conflict) == 1:
        raise InputError(f"{places}: no code gives that reply to that guess. Check it.")
    raise InputError(f"these replies conflict, so that no code fits them all: {places}. Check them.")


def _fitting(codes: Codes, turns: Sequence[Turn]) -> Numbers:
    remaining = codes.everything
    for guess, reply, _ in turns:
        remaining = remaining[codes.replies(guess, remaining) == reply.number]
    return remaining
