"""A run's tables as arrays, with the stages laid end to end."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.genes import Vector
from evolve.run.history import GENES, HISTORY, YARDSTICKS, read_table

Columns = dict[str, Vector]  # A table's columns, and `x`: generations since the run began.


@dataclass(frozen=True)
class Curves:
    name: str
    history: Columns
    yardsticks: dict[str, Columns]
    gene_names: list[str]
    genes: Vector  # By generation and then by gene.
    stage_starts: Vector


def read_curves(folder: Path, name: str) -> Curves:
    if not (folder / HISTORY).is_file():
        raise InputError(f"{folder}: holds no {HISTORY}. Give a folder that 'evolve run' made.")
    header, rows = read_table(folder / HISTORY)
    if not rows:
        raise InputError(f"{folder}: no generation has finished yet. Plot it later.")
    history = dict(zip(header, _numbers(folder / HISTORY, rows).T, strict=True))
    history["x"] = np.arange(len(rows), dtype=np.float64)
    stage_starts = np.flatnonzero(history["generation"] == 0).astype(np.float64)
    gene_header, gene_rows = read_table(folder / GENES)
    genes = _numbers(folder / GENES, gene_rows[: len(rows)]).reshape(-1, len(gene_header))[:, 2:]
    return Curves(
        name, history, _read_yardsticks(folder / YARDSTICKS, stage_starts), gene_header[2:], genes, stage_starts
    )


def _read_yardsticks(path: Path, stage_starts: Vector) -> dict[str, Columns]:
    header, rows = read_table(path)
    wanted = ("stage", "generation", "value", "low", "high")
    by_name: dict[str, list[list[str]]] = {}
    for row in (dict(zip(header, row, strict=True)) for row in rows if int(row[0]) < len(stage_starts)):
        by_name.setdefault(row["yardstick"], []).append([row[key] for key in wanted])
    tables = {name: dict(zip(wanted, _numbers(path, own).T, strict=True)) for name, own in by_name.items()}
    for table in tables.values():
        table["x"] = stage_starts[table["stage"].astype(np.int64)] + table["generation"]
    return tables


def _numbers(path: Path, rows: list[list[str]]) -> Vector:
    try:
        return np.array([[float(cell.strip() or "nan") for cell in row] for row in rows], dtype=np.float64)
    except ValueError as error:
        raise InputError(f"{path}: {error}. Restore the table as the trainer wrote it.") from None
