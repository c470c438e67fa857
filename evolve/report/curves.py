"""A run's history as arrays, with the stages laid end to end."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.genes import Vector
from evolve.store.csv_import import open_history
from evolve.store.history import Entry, History, HistoryRow, Place, has_gaps
from evolve.training.evaluator import ELO

Columns = dict[str, Vector]  # A table's columns, and `x`: generations since the run began.

_MOST_GENE_VALUES = 500_000
_FEWEST_GENE_ROWS = 30


@dataclass(frozen=True)
class Curves:
    name: str
    history: Columns
    metrics: dict[str, dict[str, Columns]]  # By unit and then by yardstick.
    gene_names: list[str]
    genes: Vector  # By generation and then by gene. With many genes, only some generations are here.
    gene_x: Vector
    stage_starts: Vector


def read_curves(folder: Path, name: str, warn: Callable[[str], None] = lambda message: None) -> Curves:
    with open_history(folder, warn) as store:
        entries = list(store.entries())
        if not entries:
            raise InputError(f"{folder}: its history holds no generation. If the run has just begun, plot it later.")
        gene_names, (gene_places, genes) = store.gene_names(), _sample_genes(store, [e.place for e in entries])
    if has_gaps(entry.place for entry in entries):
        warn(f"{folder}: its history has lost some generations, so the curves have gaps.")
    lengths = dict(entry.place for entry in entries)
    starts = [0, *itertools.accumulate(lengths.get(stage, -1) + 1 for stage in range(max(lengths)))]
    stage_starts = np.array(starts, np.float64)
    history = _columns(HistoryRow._fields, [entry.row for entry in entries], stage_starts)
    metrics = _readings(entries, stage_starts)
    if (rated := ~np.isnan(history["elo"])).any():
        columns = {"x": "x", "stage": "stage", "value": "elo", "low": "elo_low", "high": "elo_high"}
        ladder = {key: history[column][rated] for key, column in columns.items()}
        start = "the start" if len(stage_starts) == 1 else "the stage's start"
        metrics[ELO] = {f"{start}, by a ladder of snapshots": ladder, **metrics.get(ELO, {})}
    gene_x = np.array([starts[stage] + generation for stage, generation in gene_places], np.float64)
    return Curves(name, history, metrics, gene_names, genes, gene_x, stage_starts)


def _sample_genes(store: History, places: list[Place]) -> tuple[list[Place], Vector]:
    """Read the genes of evenly spaced generations, the first and the last among them."""
    width = len(store.gene_names())
    count = min(len(places), max(_MOST_GENE_VALUES // max(width, 1), _FEWEST_GENE_ROWS))
    wanted = {places[round(number)] for number in np.linspace(0, len(places) - 1, count)}
    rows = {place: values for place, values in store.gene_rows() if place in wanted}
    return list(rows), np.array(list(rows.values())).reshape(len(rows), width)


def _readings(entries: list[Entry], stage_starts: Vector) -> dict[str, dict[str, Columns]]:
    grouped: dict[str, dict[str, list[tuple[object, ...]]]] = {}
    for entry in entries:
        for reading in entry.readings:
            series = grouped.setdefault(reading.unit, {}).setdefault(reading.yardstick, [])
            series.append((*entry.place, reading.value, reading.low, reading.high))
    names = ("stage", "generation", "value", "low", "high")
    return {
        unit: {yardstick: _columns(names, rows, stage_starts) for yardstick, rows in series.items()}
        for unit, series in grouped.items()
    }


def _columns(names: Sequence[str], rows: Sequence[Sequence[object]], stage_starts: Vector) -> Columns:
    table = dict(zip(names, np.array(rows, np.float64).T, strict=True))
    return table | {"x": stage_starts[table["stage"].astype(np.int64)] + table["generation"]}
