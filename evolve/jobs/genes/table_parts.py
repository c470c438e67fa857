"""Rules for a part of a table, which a job names as NumPy would: `pst[0, 1:7]`."""

import re
from collections.abc import Container
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from engine.errors import SettingError
from engine.genes import Gene, Table

_PART = re.compile(r"(?P<table>.+?)\s*(?P<index>(\[[^\[\]]*\])+)")


def table_of_part(selector: str, tables: Container[str]) -> str | None:
    """Return the table of which a selector names a part, if it does."""
    found = _PART.fullmatch(selector)
    return found["table"] if found and found["table"] in tables else None


def cells_of_part(selector: str, table: Table) -> NDArray[np.bool_]:
    """Mark the part's cells, and those that the symmetry ties to them, in flat order. Raises SettingError."""
    mask = np.zeros(table.size, dtype=np.bool_)
    mask[numbered_part(selector, table)] = True
    return with_tied_cells(mask, table)


def numbered_part(selector: str, table: Gene) -> NDArray[np.int64]:
    """Return the flat number of each of the part's cells, in the part's shape. Raises SettingError."""
    axes = re.split(r",|\]\[", selector[len(table.name) :].strip()[1:-1])
    with suppress(IndexError, ValueError, TypeError):
        if (cells := np.asarray(np.arange(table.size).reshape(table.shape)[tuple(map(_axis, axes))])).size:
            return cells
    problem = f"names no cell of the shape {list(table.shape)}. Count from 0, as in {table.name}[0] or [0, 1:3]."
    raise SettingError(("genes", selector), problem)


def with_tied_cells(mask: NDArray[np.bool_], table: Table) -> NDArray[np.bool_]:
    if table.symmetry is None:
        return mask
    marked = np.zeros_like(mask)
    marked[table.representatives[mask]] = True
    return marked[table.representatives]


def _axis(text: str) -> int | slice:
    if text.strip() == "*":
        return slice(None)
    return slice(*(int(end) if end.strip() else None for end in text.split(":"))) if ":" in text else int(text)
