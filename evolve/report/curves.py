"""A run's history as arrays, with the stages laid end to end."""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.genes import Vector
from evolve.stats.cycles import LagEffect, find_cycles, find_lag_effect
from evolve.stats.elo import estimate_elo
from evolve.stats.ratings import Match, Ratings, fit_ratings
from evolve.store.csv_import import open_history
from evolve.store.history import Entry, History, HistoryRow, MetricRow, Place, has_gaps
from evolve.training.evaluator import ELO
from evolve.training.snapshots import START, START_SNAPSHOT

_log = logging.getLogger(__name__)

Columns = dict[str, Vector]  # A table's columns, and `x`: generations since the run began.

_MAX_GENE_VALUES = 500_000
_FEWEST_GENE_ROWS, _MAX_GENE_ROWS = 30, 600
LEARNING_UNITS = ("loss", "accuracy")  # How the units of learning's figures end.
_READING = ("stage", "generation", "value", "low", "high")


@dataclass(frozen=True)
class StageRatings:
    matches: list[Match[int]]
    fit: Ratings[int]
    generations: list[int]  # Of the rated snapshots, in order.
    cycles: list[tuple[int, int, int]]
    lag_effect: LagEffect | None


@dataclass(frozen=True)
class Curves:
    name: str
    history: Columns
    metrics: dict[str, dict[str, Columns]]  # By unit and then by yardstick.
    gene_names: list[str]
    genes: Vector  # By generation and then by gene. With many genes, only some generations are here.
    gene_x: Vector
    stage_starts: Vector
    ratings: dict[int, StageRatings]  # By stage.
    rated: Columns  # Each snapshot's Elo over its stage's start, by those fits.
    ladder: Columns  # The Elo of generations that were trained before runs kept snapshots.

    @property
    def is_self_play(self) -> bool:
        return ELO in self.metrics or bool(len(self.rated["x"]) + len(self.ladder["x"]))


def run_names(folders: Sequence[Path]) -> list[str]:
    names = [folder.resolve().name for folder in folders]
    return names if len(set(names)) == len(names) else [str(folder) for folder in folders]


def read_curves(folder: Path, name: str) -> Curves:
    with open_history(folder) as store:
        entries = list(store.entries())
        if not entries:
            raise InputError(f"{folder}: its history holds no generation. If the run has just begun, plot it later.")
        gene_names, (gene_places, genes) = store.gene_names(), _sample_genes(store, [e.place for e in entries])
    if has_gaps(entry.place for entry in entries):
        _log.warning(f"{folder}: its history has lost some generations, so the curves have gaps.")
    lengths = dict(entry.place for entry in entries)
    starts = [0, *itertools.accumulate(lengths.get(stage, -1) + 1 for stage in range(max(lengths)))]
    stage_starts = np.array(starts, np.float64)
    history = _columns(HistoryRow._fields, [entry.row for entry in entries], stage_starts)
    gene_x = np.array([starts[stage] + generation for stage, generation in gene_places], np.float64)
    ratings = _ratings(entries)
    rated = [
        (stage, generation, *astuple(stage_ratings.fit.of(generation)))
        for stage, stage_ratings in ratings.items()
        for generation in stage_ratings.generations
    ]
    ladder = [
        (row.stage, row.generation, row.elo, row.elo_low, row.elo_high)
        for row, _, notes in entries
        if row.elo is not None and "matches" not in notes
    ]
    elo = (_columns(_READING, rows, stage_starts) for rows in (rated, ladder))
    metrics = _readings(entries, stage_starts)
    return Curves(name, history, metrics, gene_names, genes, gene_x, stage_starts, ratings, *elo)


def _ratings(entries: list[Entry]) -> dict[int, StageRatings]:
    """Fit each stage afresh, since later games tell more of the early snapshots too."""
    matches: dict[int, list[Match[int]]] = {}
    for entry in entries:
        for match in entry.notes.get("matches", ()):
            matches.setdefault(entry.row.stage, []).append(Match(*match))
    return {stage: _stage_ratings(played) for stage, played in matches.items()}


def _stage_ratings(matches: list[Match[int]]) -> StageRatings:
    fit = fit_ratings(matches, START_SNAPSHOT)
    cycles, lag_effect = find_cycles(matches, START_SNAPSHOT), find_lag_effect(matches, START_SNAPSHOT)
    return StageRatings(matches, fit, sorted(fit.places)[1:], cycles, lag_effect)


def _sample_genes(store: History, places: list[Place]) -> tuple[list[Place], Vector]:
    """Read the genes of evenly spaced generations, the first and the last among them."""
    width = len(store.gene_names())
    count = min(len(places), max(_MAX_GENE_VALUES // max(width, 1), _FEWEST_GENE_ROWS), _MAX_GENE_ROWS)
    wanted = {places[round(number)] for number in np.linspace(0, len(places) - 1, count)}
    rows = {place: values for place, values in store.gene_rows() if place in wanted}
    return list(rows), np.array(list(rows.values())).reshape(len(rows), width)


def _readings(entries: list[Entry], stage_starts: Vector) -> dict[str, dict[str, Columns]]:
    grouped: dict[str, dict[str, list[tuple[object, ...]]]] = {}
    for entry in entries:
        for reading in (*_against_the_start(entry), *entry.readings):
            series = grouped.setdefault(reading.unit, {}).setdefault(reading.yardstick, [])
            series.append((*entry.place, reading.value, reading.low, reading.high))
    return {
        unit: {yardstick: _columns(_READING, rows, stage_starts) for yardstick, rows in series.items()}
        for unit, series in grouped.items()
    }


def _against_the_start(entry: Entry) -> list[MetricRow]:
    """A generation's own match with the start is kept among those of the snapshots."""
    matches = (Match[int](*match) for match in entry.notes.get("matches", ()))
    return [
        MetricRow(START, ELO, *astuple(estimate_elo(np.multiply(counts, 1 - repeated / sum(counts)).tolist())))
        for first, second, counts, repeated in matches
        if (first, second) == (entry.row.generation, START_SNAPSHOT) and sum(counts) > repeated
    ]


def _columns(names: Sequence[str], rows: Sequence[Sequence[object]], stage_starts: Vector) -> Columns:
    table = dict(zip(names, np.array(rows, np.float64).reshape(-1, len(names)).T, strict=True))
    return table | {"x": stage_starts[table["stage"].astype(np.int64)] + table["generation"]}
