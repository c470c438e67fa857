"""A run's tables as arrays, with the stages laid end to end."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.genes import Vector
from evolve.store.history import GENES, HISTORY, YARDSTICKS, read_table
from evolve.training.evaluator import ELO

Columns = dict[str, Vector]  # A table's columns, and `x`: generations since the run began.


@dataclass(frozen=True)
class Curves:
    name: str
    history: Columns
    metrics: dict[str, dict[str, Columns]]  # By unit and then by yardstick.
    gene_names: list[str]
    genes: Vector  # By generation and then by gene.
    stage_starts: Vector


def read_curves(folder: Path, name: str) -> Curves:
    if not (folder / HISTORY).is_file() or not (folder / HISTORY).stat().st_size:
        raise InputError(f"{folder}: holds no {HISTORY}. Give a folder that 'evolve run' made.")
    header, rows = read_table(folder / HISTORY)
    if not rows:
        raise InputError(f"{folder}: no generation has finished yet. Plot it later.")
    history = dict(zip(header, _numbers(folder / HISTORY, rows).T, strict=True))
    history["x"] = np.arange(len(rows), dtype=np.float64)
    stage_starts = np.flatnonzero(history["generation"] == 0).astype(np.float64)
    gene_header, gene_rows = read_table(folder / GENES)
    genes = _numbers(folder / GENES, gene_rows[: len(rows)]).reshape(-1, len(gene_header))[:, 2:]
    metrics = _read_yardsticks(folder / YARDSTICKS, stage_starts)
    if (rated := ~np.isnan(history["elo"])).any():
        columns = {"x": "x", "stage": "stage", "value": "elo", "low": "elo_low", "high": "elo_high"}
        ladder = {key: history[column][rated] for key, column in columns.items()}
        start = "the start" if len(stage_starts) == 1 else "the stage's start"
        metrics[ELO] = {f"{start}, by a ladder of snapshots": ladder, **metrics.get(ELO, {})}
    return Curves(name, history, metrics, gene_header[2:], genes, stage_starts)


def _read_yardsticks(path: Path, stage_starts: Vector) -> dict[str, dict[str, Columns]]:
    header, rows = read_table(path)
    wanted = ("stage", "generation", "value", "low", "high")
    grouped: dict[tuple[str, str], list[list[str]]] = {}
    for row in (dict(zip(header, row, strict=True)) for row in rows if int(row[0]) < len(stage_starts)):
        grouped.setdefault((row["unit"], row["yardstick"]), []).append([row[key] for key in wanted])
    metrics: dict[str, dict[str, Columns]] = {}
    for (unit, name), series in grouped.items():
        table = metrics.setdefault(unit, {})[name] = dict(zip(wanted, _numbers(path, series).T, strict=True))
        table["x"] = stage_starts[table["stage"].astype(np.int64)] + table["generation"]
    return metrics


def _numbers(path: Path, rows: list[list[str]]) -> Vector:
    try:
        return np.array([[float(cell.strip() or "nan") for cell in row] for row in rows], dtype=np.float64)
    except ValueError as error:
        raise InputError(f"{path}: {error}. Restore the table as the trainer wrote it.") from None
