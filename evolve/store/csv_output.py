"""A run's history as CSV files, for spreadsheets. They are only output: whatever happens to them, the run goes on."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.files import write_atomically
from engine.genes import Vector
from evolve.store.history import Entry, History, HistoryRow, MetricRow, Place
from evolve.text.tables import as_csv

_log = logging.getLogger(__name__)

HISTORY, YARDSTICKS, GENES = "history.csv", "yardsticks.csv", "genes.csv"
PLACE_COLUMNS = ("stage", "generation")


class CsvOutput:
    def __init__(self, folder: Path) -> None:
        self._folder, self._history = folder, History(folder)
        self._stamps: dict[str, tuple[int, int] | None] = {}  # Of each file as we left it, or as it was when we failed.
        self._failed: set[str] = set()

    def rewrite(self) -> None:
        for name in (HISTORY, YARDSTICKS, GENES):
            self._write(name, None)

    def append(self, entry: Entry, genes: Vector) -> None:
        """Add a generation that the history has just got. A file that someone else has changed is written afresh."""
        lines = {HISTORY: _history(entry), YARDSTICKS: _yardsticks(entry), GENES: _genes(entry.place, genes)}
        for name, text in lines.items():
            if self._stamps.get(name) != _stamp(self._folder / name):
                self._write(name, None)
            elif text and name not in self._failed:
                self._write(name, text)

    def _write(self, name: str, addition: str | None) -> None:
        path = self._folder / name
        try:
            if addition is None:
                write_atomically(path, map(str.encode, self._whole(name)))
                self._failed.discard(name)
            else:
                with path.open("ab") as stream:
                    stream.write(addition.encode())
        except (PermissionError, IsADirectoryError) as error:  # Windows locks a file while a spreadsheet shows it.
            _log.warning(f"{path} can't be written ({error.strerror}). The run goes on without it.")
            self._failed.add(name)
        self._stamps[name] = _stamp(path)

    def _whole(self, name: str) -> Iterator[str]:
        history = self._history
        tables: dict[str, tuple[Iterable[str], Iterable[str]]] = {
            HISTORY: (HistoryRow._fields, map(_history, history.entries())),
            YARDSTICKS: ((*PLACE_COLUMNS, *MetricRow._fields), map(_yardsticks, history.entries())),
            GENES: ((*PLACE_COLUMNS, *history.gene_names()), itertools.starmap(_genes, history.gene_rows())),
        }
        header, lines = tables[name]
        return itertools.chain([as_csv([list(header)])], lines)


def _stamp(path: Path) -> tuple[int, int] | None:
    status = path.stat() if path.exists() else None
    return status and (status.st_size, status.st_mtime_ns)


def _history(entry: Entry) -> str:
    return as_csv([entry.row])


def _yardsticks(entry: Entry) -> str:
    return as_csv((*entry.place, *reading) for reading in entry.readings)


def _genes(place: Place, genes: Vector) -> str:
    """As `as_csv` would, but several times faster."""
    return ("%d,%d" + ",%.10g" * len(genes) + "\n") % (*place, *genes.tolist())
