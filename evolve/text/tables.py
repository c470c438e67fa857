"""Tables of text, laid out for a terminal or as CSV."""

import csv
import io
import re
from collections.abc import Container, Iterable, Sequence

Table = list[list[str]]  # The first row is the header.

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_NUMBER = re.compile(r"-([\d.]+(e[-+]\d+)?|inf)")


def aligned(table: Table, left: Container[int] = (0,), indent: str = "") -> list[str]:
    """Return a line for each row. The columns in `left` are flush left, and the rest flush right."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    cells = [[f"{cell:{'<' if n in left else '>'}{widths[n]}}" for n, cell in enumerate(row)] for row in table]
    return [indent + "  ".join(row).rstrip() for row in cells]


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """Round a number, and mark text that a spreadsheet would run as a formula."""
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value
