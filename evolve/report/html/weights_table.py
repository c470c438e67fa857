"""The rows of a report's table of weights: those that moved most come first."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.genes import Gene, Vector
from evolve.report.curves import Curves

MAX_ROWS = 2000
_PATH_POINTS = 30


class WeightRow(NamedTuple):
    name: str
    meaning: str
    first: str  # The population's mean in generation 0.
    value: str
    path: str  # The points of a line in a box of 100 by 20.


def weight_rows(values: Mapping[str, float], curves: Curves, genes: Sequence[Gene]) -> list[WeightRow]:
    meanings = {gene.name: gene.meaning for gene in genes}
    paths = dict(zip(curves.gene_names, curves.genes.T, strict=True)) if len(curves.genes) else {}
    paths = {name: np.append(paths.get(name, []), value) for name, value in values.items()}
    ranked = sorted(paths, key=lambda name: -abs(paths[name][-1] - paths[name][0]))
    return [
        WeightRow(name, meanings.get(name, ""), f"{paths[name][0]:.6g}", f"{values[name]:.6g}", _line(paths[name]))
        for name in ranked[:MAX_ROWS]
    ]


def _line(path: Vector) -> str:
    shown = path[np.linspace(0, len(path) - 1, _PATH_POINTS if np.ptp(path) else 2).round().astype(np.int64)]
    heights = (shown - shown.min()) / np.ptp(shown) if np.ptp(shown) else np.full(len(shown), 0.5)
    return " ".join(f"{x:.0f},{19 - 18 * y:.0f}" for x, y in zip(np.linspace(0, 100, len(shown)), heights, strict=True))
