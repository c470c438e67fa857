"""Putting new numbers in a file's text. Only the spaces beside them change too, and only to keep columns aligned."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from evolve.source.files import SourceFile
from evolve.source.names import Constant
from evolve.source.syntax.literals import Literal

_OPENERS = ("(", "[", "{")
_MOST = 0.9  # Of its numbers must line up for a table to count as aligned.


@dataclass
class _Cell:
    """A literal, and the spaces before it."""

    literal: Literal
    value: float
    new: str
    gap: int
    before: str  # The character before the gap, or "" at the start of a line.
    left: int  # Its columns in the line.
    right: int

    @property
    def growth(self) -> int:
        return len(self.new) - (self.right - self.left)


def rewritten(file: SourceFile, values: Mapping[Constant, ArrayLike]) -> bytes:
    """Return the file's bytes with these values, in the order written. A number that stays keeps its spelling."""
    return _edited(file, (edit for constant, numbers in values.items() for edit in _edits(constant, numbers)))


def rewritten_plainly(file: SourceFile, values: Mapping[Constant, ArrayLike]) -> bytes:
    """Return the same bytes whatever numbers an export has left there, since some compilers hash their sources."""
    edits = []
    for constant, numbers in values.items():
        for cell in (cell for row in _rows(constant, np.ravel(numbers)[constant.cells].tolist()) for cell in row):
            text = replace(cell.literal, sign="", digits="1").spell(cell.value)
            has_gap = cell.before in ("", ",", "=", "\t") or bool(cell.gap) or _would_join(cell.before, text)
            gap = " " * (has_gap and cell.before not in _OPENERS)
            edits.append((cell.literal.start - cell.gap, cell.literal.end, gap + text))
    return _edited(file, edits)


def _edited(file: SourceFile, edits: Iterable[tuple[int, int, str]]) -> bytes:
    pieces, done = [], 0
    for start, end, text in sorted(edits):
        pieces += [file.text[done:start], text]
        done = end
    return file.encode("".join([*pieces, file.text[done:]]))


def without_numbers(file: SourceFile, constants: Sequence[Constant]) -> bytes:
    """Return what no rewriting of these constants can change."""
    spans = sorted((literal.start, literal.end) for constant in constants for literal in constant.literals)
    edges = [0, *(edge for span in spans for edge in span), len(file.text)]
    between = (file.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return file.encode("#".join(text.rstrip(" ") for text in between))


def _edits(constant: Constant, values: ArrayLike) -> Iterator[tuple[int, int, str]]:
    rows = _rows(constant, np.ravel(values)[constant.cells].tolist())
    cells = [cell for row in rows for cell in row]
    starts = [cell.literal.start - cell.gap for cell in cells]
    if side := _aligned_side(constant.file, rows):
        _align(rows, side)
    for start, cell in zip(starts, cells, strict=True):
        is_new = cell.new != constant.file.text[cell.literal.start : cell.literal.end]
        yield start, cell.literal.end, " " * max(cell.gap, is_new and _would_join(cell.before, cell.new)) + cell.new


def _would_join(before: str, number: str) -> bool:
    """As in `#define LOW-5` and `x-5`."""
    return bool(re.fullmatch(r"\w[\w.]|[-<]-|\+\+", before + number[0]))


def _rows(constant: Constant, values: Sequence[float]) -> list[list[_Cell]]:
    file, rows = constant.file, defaultdict(list)
    for literal, value in sorted(zip(constant.literals, values, strict=True), key=lambda pair: pair[0].start):
        line = file.line_of(literal.start)
        margin, start = file.line_starts[line - 1], literal.start
        while start > margin and file.text[start - 1] == " ":
            start -= 1
        old = file.text[literal.start : literal.end]
        new = old if value == literal.value else literal.spell(value)
        before = file.text[start - 1] if start > margin else ""
        left = literal.start - margin
        rows[line].append(_Cell(literal, value, new, literal.start - start, before, left, left + len(old)))
    return list(rows.values())


def _aligned_side(file: SourceFile, rows: Sequence[Sequence[_Cell]]) -> str | None:
    """Say whether the numbers line up on their "left" or their "right", or return None if they don't."""
    pairs = [pair for above, below in pairwise(rows) for pair in list(zip(above, below, strict=False))[1:]]
    lefts = sum(above.left == below.left for above, below in pairs)
    rights = sum(above.right == below.right for above, below in pairs)
    if lefts > rights and lefts >= _MOST * len(pairs):
        return "left"
    is_padded = any(cell.gap > 1 and cell.before in (",", *_OPENERS) for row in rows for cell in row)
    if pairs:
        return "right" if is_padded or rights >= _MOST * len(pairs) else None
    first_cells = (cell for row in rows[:8] for cell in row[:8])
    return "right" if is_padded or any(_lines_up_with_neighbour(file, cell) for cell in first_cells) else None


def _lines_up_with_neighbour(file: SourceFile, cell: _Cell) -> bool:
    """Does a number of another width end in the same column, on the line above or below?"""
    line, starts = file.line_of(cell.literal.start), [*file.line_starts, len(file.text)]
    neighbours = [
        file.text[starts[other - 1] : starts[other]] for other in (line - 1, line + 1) if 0 < other < len(starts)
    ]
    numbers = [found for text in neighbours for found in re.finditer(r"(?<![\w.])-?\d[\w.]*", text[:1000])]
    return any(
        found.end() == cell.right
        and found.start() != cell.left
        and (cell.gap > 1 or found.string[: found.start()].endswith("  "))
        for found in numbers
    )


def _align(rows: Sequence[Sequence[_Cell]], side: str) -> None:
    """Let the gaps take up each number's growth. A column that lacks the room is widened in every row."""
    least = dict.fromkeys(("(", "\t"), 0)  # The narrowest gap that this table's style allows after a character.
    for cell in (cell for row in rows for cell in row):
        least[cell.before] = min(least.get(cell.before, 1), cell.gap)
    widest = max((cell.gap + cell.right - cell.left for row in rows for cell in row[1:]), default=0)
    columns: dict[int, list[tuple[_Cell, int, int]]] = defaultdict(list)
    for row in rows:
        for place, cell in enumerate(row):
            is_tabbed = cell.before == "\t" and not cell.gap
            if is_tabbed or (side == "left" and not place):
                continue
            floor = least[cell.before]
            if not cell.before and widest:  # Of the indent, a number may use as much as makes it the widest cell.
                floor = min(cell.gap, max(floor, cell.right - widest + 1))
            columns[place].append((cell, row[place - 1 if side == "left" else place].growth, floor))
    for column in columns.values():
        extra = max(0, *(floor + growth - cell.gap for cell, growth, floor in column))
        for cell, growth, _ in column:
            cell.gap += extra - growth
