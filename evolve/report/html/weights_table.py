"""The rows of a report's table of weights: those that moved most come first."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.genes import Gene, Vector
from evolve.report.curves import Curves
from evolve.report.findings import Words, format_gene

MAX_ROWS = 2000
_PATH_POINTS = 30


class WeightRow(NamedTuple):
    name: str
    meaning: str
    start: str
    value: str
    path: str  # The points of a line in a box of 100 by 20.


def weight_rows(
    values: Mapping[str, float], start: Mapping[str, float], curves: Curves, genes: Sequence[Gene], words: Words
) -> list[WeightRow]:
    """If the `start` is lost, generation 0 stands for it."""
    meanings = {gene.name: gene.meaning for gene in genes}
    means = dict(zip(curves.gene_names, curves.genes.T, strict=True)) if len(curves.genes) else {}
    paths = {name: np.hstack([start.get(name, []), means.get(name, []), value]) for name, value in values.items()}
    ranked = sorted(paths.items(), key=lambda named: -abs(named[1][-1] - named[1][0]))[:MAX_ROWS]
    shown = partial(format_gene, words=words)
    return [
        WeightRow(name, meanings.get(name, ""), shown(name, path[0]), shown(name, path[-1]), _line(path))
        for name, path in ranked
    ]


def _line(path: Vector) -> str:
    shown = path[np.linspace(0, len(path) - 1, _PATH_POINTS if np.ptp(path) else 2).round().astype(np.int64)]
    heights = (shown - shown.min()) / np.ptp(shown) if np.ptp(shown) else np.full(len(shown), 0.5)
    return " ".join(f"{x:.0f},{19 - 18 * y:.0f}" for x, y in zip(np.linspace(0, 100, len(shown)), heights, strict=True))
