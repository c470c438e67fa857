"""A run's history: an entry for each generation, and the path of each gene. Any process may read it at any time.

Both files begin with a header and only grow. They are read a line at a time, so memory holds one generation's genes.
"""

import base64
import itertools
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.errors import InputError
from engine.files import MIB, write_atomically
from engine.genes import Vector
from evolve.text.checked_lines import Record, checked_line, sound_records

FORMAT = 1
ENTRIES_FILE, GENES_FILE = "history.journal", "genes.journal"

Place = tuple[int, int]  # A stage, and a generation in it.


class HistoryRow(NamedTuple):
    """A figure that an old run's CSV file had lost is None."""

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
    elo: float | None = None  # Over the stage's start.
    elo_low: float | None = None
    elo_high: float | None = None


class MetricRow(NamedTuple):
    """A lead over a yardstick, or any other named figure of a generation."""

    yardstick: str
    unit: str
    value: float
    low: float
    high: float
    games: int = 0
    score: float | None = None


class Entry(NamedTuple):
    row: HistoryRow
    readings: Sequence[MetricRow] = ()
    notes: Mapping[str, Any] = {}  # Anything else that JSON can hold. It reaches no CSV file.

    @property
    def place(self) -> Place:
        return self.row.stage, self.row.generation


class History:
    def __init__(self, folder: Path) -> None:
        self._entries, self._genes = folder / ENTRIES_FILE, folder / GENES_FILE

    def exists(self) -> bool:
        return self._entries.exists()

    def entries(self) -> Iterator[Entry]:
        """Yield the generations in order, less any whose line is damaged."""
        return (_entry(record) for record in _records(self._entries) if "row" in record)

    def recent_entries(self) -> list[Entry]:
        """Return the last few thousand, in a time that doesn't grow with the run."""
        with self._entries.open("rb") as stream:
            stream.seek(max(stream.seek(0, os.SEEK_END) - MIB, 0))
            return [_entry(record) for record in sound_records(stream) if "row" in record]

    def gene_names(self) -> list[str]:
        return list(next(_records(self._genes), {}).get("names", ()))

    def gene_rows(self) -> Iterator[tuple[Place, Vector]]:
        """Yield the population's mean in each generation, in the order of `gene_names`."""
        records = _records(self._genes)
        for record in records if "names" in next(records, {}) else ():
            values = np.frombuffer(zlib.decompress(base64.b64decode(record["values"])), "<f8")
            yield (record["stage"], record["generation"]), values

    def append(self, entry: Entry, genes: Vector) -> None:
        for path, line in ((self._genes, _genes_line(entry.place, genes)), (self._entries, _entry_line(entry))):
            with path.open("ab") as stream:
                stream.write(line)

    def sync(self) -> None:
        """Get the lines onto the disk, before a checkpoint counts on them."""
        for path in (self._entries, self._genes):
            with path.open("ab") as stream:
                os.fsync(stream.fileno())

    def replace(self, entries: Iterable[Entry], names: Sequence[str], genes: Iterable[tuple[Place, Vector]]) -> None:
        genes_header, header = checked_line({"format": FORMAT, "names": list(names)}), checked_line({"format": FORMAT})
        write_atomically(self._genes, itertools.chain([genes_header], itertools.starmap(_genes_line, genes)))
        write_atomically(self._entries, itertools.chain([header], map(_entry_line, entries)))

    def rewind(self, place: Place, start: Mapping[str, float]) -> None:
        """Drop all from `place` on. The genes become those of `start`, and one that is new has had its value there."""
        columns = {name: column for column, name in enumerate(self.gene_names())}
        sources = np.array([columns.get(name, len(columns) + number) for number, name in enumerate(start)], np.int64)
        defaults = np.array(list(start.values()), np.float64)
        genes = ((at, np.append(values, defaults)[sources]) for at, values in self.gene_rows() if at < place)
        self.replace((entry for entry in self.entries() if entry.place < place), list(start), genes)


def has_gaps(places: Iterable[Place]) -> bool:
    """Is any generation missing before the last of these?"""
    steps = itertools.pairwise(itertools.chain([(0, -1)], places))
    return any(place not in ((stage, generation + 1), (stage + 1, 0)) for (stage, generation), place in steps)


def _records(path: Path) -> Iterator[Record]:
    if not path.exists():
        return
    with path.open("rb") as stream:
        for record in sound_records(stream):
            if record.get("format", FORMAT) > FORMAT:
                raise InputError(f"{path}: written by a newer release. Upgrade Yenilmez.")
            yield record


def _entry(record: Record) -> Entry:
    readings = [MetricRow(*reading) for reading in record.get("readings", ())]
    return Entry(HistoryRow(*record["row"]), readings, record.get("notes", {}))


def _entry_line(entry: Entry) -> bytes:
    return checked_line({key: value for key, value in entry._asdict().items() if value})


def _genes_line(place: Place, genes: Vector) -> bytes:
    values = base64.b64encode(zlib.compress(genes.astype("<f8").tobytes(), 1)).decode()
    return checked_line({"stage": place[0], "generation": place[1], "values": values})
