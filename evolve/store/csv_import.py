"""The first release kept a run's history only in its CSV files, which may have been through a spreadsheet since."""

import csv
import logging
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.files import read_lines
from engine.genes import Vector
from engine.weights import WeightsFile, read_weights
from evolve.store.csv_output import GENES, HISTORY, PLACE_COLUMNS, YARDSTICKS
from evolve.store.folder import FIRST_BEST_FILE, LATEST_FILE, check_is_run, locked
from evolve.store.gene_columns import CHANGE_SUFFIX
from evolve.store.history import Entry, History, HistoryRow, MetricRow, Place, has_gaps

_log = logging.getLogger(__name__)

_TEXTS, _COUNTS = ("yardstick", "unit"), ("games", "capped")
_MAX_TITLES = 20  # Lines above a header.


@contextmanager
def open_history(folder: Path) -> Iterator[History]:
    """Give a run's history, to be read. An old run's is imported, and kept unless its folder can't be locked."""
    if not History(folder).exists() and not (folder / HISTORY).exists():
        check_is_run(folder)
    with ExitStack() as cleanup:
        home = folder
        if not History(folder).exists():
            try:
                with locked(folder):
                    import_history(folder, folder)
            except InputError:
                home = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
                import_history(folder, home)
        yield History(home)


def import_history(folder: Path, home: Path) -> None:
    """Give `home` a history, if it has none, from what is left of the CSV files in `folder`."""
    if History(home).exists():
        return
    tables = history, yardsticks, genes = [_Table(folder / name) for name in (HISTORY, YARDSTICKS, GENES)]
    latest = _latest_weights(folder)
    entries = _entries(history, yardsticks)
    games = max((entry.row.games or 0 for entry in entries), default=0)
    if has_gaps(entry.place for entry in entries) or (latest and latest.provenance.get("training_games", 0) > games):
        history.note("generations are missing")
    names = genes.header[len(PLACE_COLUMNS) :]
    if latest:  # It tells the genes from any column that was added.
        names = [name + CHANGE_SUFFIX * isinstance(value, np.ndarray) for name, value in latest.values.items()]
    History(home).replace(entries, names, _gene_rows(genes, names, [entry.place for entry in entries[:-1]]))
    for table in tables if latest or entries else ():  # A run that never began has nothing to lose.
        if table.fault:
            _log.warning(
                f"{table.path} is damaged ({table.fault}). What is left of it is used; only plots are affected."
            )
        if table.fault and home == folder and table.path.is_file():
            shutil.copyfile(table.path, table.path.with_suffix(".damaged.csv"))


class _Table:
    """Reads cells by their columns' names, and notes the first fault."""

    def __init__(self, path: Path) -> None:
        self.path, self.fault = path, ""
        first = enumerate(islice(self._lines(), _MAX_TITLES))
        headers = ((above, line) for above, line in first if all(name in line.lower() for name in PLACE_COLUMNS))
        self._titles, line = next(headers, (0, ""))
        self._delimiter = max(",;\t", key=line.count)
        self.header = list(map(_text, next(self._cells(), [])))

    def rows(self, names: Sequence[str], texts: Sequence[str] = ()) -> Iterator[tuple[Place, list[Any]]]:
        # A gene may be named as a place's column is: the first such column is the place, and the last the gene.
        lower_case = [name.lower() for name in self.header]
        columns = {name: column for header in (lower_case, self.header) for column, name in enumerate(header)}
        if missing := [name for name in (*PLACE_COLUMNS, *names) if name not in columns]:
            self.note(f"it has no column {missing[0]!r}")
        if set(missing) & set(PLACE_COLUMNS):
            return
        place_columns = [lower_case.index(name) for name in PLACE_COLUMNS]
        rows = self._cells()
        next(rows)
        for number, cells in enumerate(rows, self._titles + 2):
            if not any(cells):
                continue
            cells += [""] * (len(self.header) - len(cells))
            stage, generation = (self._number(cells[column], number) for column in place_columns)
            if stage is None or generation is None or not (stage.is_integer() and generation.is_integer()):
                self.note(f"row {number} is not a generation's")
                continue
            found = [(name, cells[columns[name]] if name in columns else "") for name in names]
            values = [_text(cell) if name in texts else self._number(cell, number) for name, cell in found]
            yield (int(stage), int(generation)), values

    def _number(self, cell: str, row: int) -> float | None:
        try:
            return float(cell.replace(",", "." if self._delimiter != "," else "")) if cell.strip() else None
        except ValueError:
            self.note(f"row {row} has text for a number")
            return None

    def _cells(self) -> Iterator[list[str]]:
        try:
            yield from csv.reader(islice(self._lines(), self._titles, None), delimiter=self._delimiter)
        except csv.Error as error:
            self.note(str(error))

    def _lines(self) -> Iterator[str]:
        try:
            with self.path.open("rb") as stream:
                yield from (line for _, line in read_lines(stream, self.path.name) if "\0" not in line)
        except (OSError, InputError):
            self.note("it can't be read")

    def note(self, fault: str) -> None:
        self.fault = self.fault or fault


def _text(cell: str) -> str:
    return cell.strip().removeprefix("'")


def _entries(history: _Table, yardsticks: _Table) -> list[Entry]:
    readings: dict[Place, list[MetricRow]] = {}
    for place, values in yardsticks.rows(MetricRow._fields, _TEXTS):
        reading = MetricRow(*_with_counts(MetricRow._fields, values))
        if reading.yardstick and reading.unit:
            readings.setdefault(place, []).append(reading)
    columns = HistoryRow._fields[len(PLACE_COLUMNS) :]
    rows: dict[Place, HistoryRow] = {}
    for place, values in history.rows(columns):
        rows.setdefault(place, HistoryRow(*place, *_with_counts(columns, values)))
    unknown: list[Any] = [None] * len(columns)
    places = sorted(rows.keys() | readings.keys())
    return [Entry(rows.get(place) or HistoryRow(*place, *unknown), readings.get(place, ())) for place in places]


def _with_counts(names: Sequence[str], values: list[Any]) -> list[Any]:
    cells = zip(names, values, strict=True)
    return [int(value) if name in _COUNTS and value and value.is_integer() else value for name, value in cells]


def _gene_rows(table: _Table, names: list[str], expected: list[Place]) -> Iterator[tuple[Place, Vector]]:
    """Yield the rows in order. They wait on disk to be sorted, since they may not fit in memory."""
    offsets: dict[Place, int] = {}
    with tempfile.TemporaryFile() as spool:
        for place, values in table.rows(names):
            offsets.setdefault(place, spool.tell())
            spool.write(np.array(values, np.float64).tobytes())
        if not offsets.keys() >= set(expected):
            table.note("generations are missing")
        for place, offset in sorted(offsets.items()):
            spool.seek(offset)
            yield place, np.frombuffer(spool.read(8 * len(names)))


def _latest_weights(folder: Path) -> WeightsFile | None:
    for name in (LATEST_FILE, FIRST_BEST_FILE):
        with suppress(InputError):
            return read_weights(folder / name)
    return None
