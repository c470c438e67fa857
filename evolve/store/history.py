"""A run's three tables. Each row starts with its stage and generation, and rows are only ever added."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.files import MIB, read_text, write_atomically
from engine.genes import Weights
from evolve.text.tables import as_csv

HISTORY, YARDSTICKS, GENES = "history.csv", "yardsticks.csv", "genes.csv"


class HistoryRow(NamedTuple):
    stage: int
    generation: int
    games: int  # Training games so far, in all stages.
    seconds: float
    best: float
    mean: float
    worst: float
    spread: float
    diversity: float
    draws: float
    capped: int
    elo: float | None = None  # Over the stage's start, by the ladder.
    elo_low: float | None = None
    elo_high: float | None = None


class YardstickRow(NamedTuple):
    stage: int
    generation: int
    yardstick: str
    unit: str
    value: float
    low: float
    high: float
    games: int
    score: float | None


class History:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def rewind(self, start: Weights, stage: int, generation: int) -> bool:
        """Start the tables, or drop their rows from this generation on. Return whether the earlier ones are there."""
        is_whole = True
        headers = {HISTORY: HistoryRow._fields, YARDSTICKS: YardstickRow._fields}
        for name, header in (headers | {GENES: ("stage", "generation", *start)}).items():
            path = self._folder / name
            content = path.read_bytes() if path.exists() and (stage, generation) > (0, 0) else b""
            if b"\0" in content and content.startswith(b"stage"):  # A power cut can leave zeros for the last rows.
                write_atomically(path, content := content[: content.rfind(b"\n", 0, content.index(0)) + 1])
            columns, rows = read_table(path) if content else (header, [])
            if name == GENES and (set(columns) < set(header) or set(columns) > set(header)):
                # The game has gained genes, or lost them again before a checkpoint held them.
                cells = (dict(zip(columns, row, strict=True)) for row in rows)
                rows = [[row.get(column) or str(start[column]) for column in header] for row in cells]
            earlier = [row for row in rows if (int(row[0]), int(row[1])) < (stage, generation)]
            write_atomically(path, as_csv([header, *earlier]))
            is_whole &= bool(earlier) or name == YARDSTICKS or (stage, generation) == (0, 0)
        return is_whole

    def append(self, name: str, rows: Iterable[Sequence[object]]) -> None:
        with (self._folder / name).open("a", encoding="utf-8", newline="") as stream:
            stream.write(as_csv(rows))

    def sync(self) -> None:
        """Get the rows onto the disk, before a checkpoint counts on them."""
        for name in (HISTORY, YARDSTICKS, GENES):
            with (self._folder / name).open("ab") as stream:
                os.fsync(stream.fileno())


def read_table(path: Path) -> tuple[list[str], list[list[str]]]:
    """Return a table's header and rows, less a last row that is still being written."""
    lines = [(number, row) for number, row in enumerate(csv.reader(io.StringIO(_read(path))), 1) if any(row)]
    header = lines[0][1] if lines else []
    if header[:2] != ["stage", "generation"]:
        raise InputError(f"{path}, line 1: not a table as the trainer writes it, with commas. Restore the original.")
    if len(lines[-1][1]) < len(header):
        lines.pop()
    for number, row in lines[1:]:
        if len(row) != len(header) or not (row[0].isdecimal() and row[1].isdecimal()):
            raise InputError(f"{path}, line {number}: the row doesn't fit the header. Restore the original.")
    header, *rows = [[cell.removeprefix("'") for cell in row] for _, row in lines]
    return header, rows


def _read(path: Path) -> str:
    return read_text(path, path.stat().st_size + MIB if path.exists() else MIB)
