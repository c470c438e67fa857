"""The weights files that a run writes."""

from pathlib import Path
from typing import Any

import numpy as np

from engine.genes import Weights
from engine.weights import WeightsFile
from evolve.jobs.stage import Stage

REAL_TABLES = "real_tables"  # In the provenance.


def write_weights(path: Path, stage: Stage, weights: Weights, provenance: dict[str, Any]) -> None:
    values = dict(weights)
    for gene in stage.genes:
        if gene.added and gene.shape and np.all(values[gene.name] == gene.default):
            del values[gene.name]  # An untouched one would fill every export of the weights with its defaults.
    reals = [gene.name for gene in stage.genes if gene.shape and gene.kind == "real" and gene.name in values]
    whole = [name for name in reals if not np.any(values[name] % 1)]  # The file writes these as it does integers.
    WeightsFile(stage.game.name, values, provenance | ({REAL_TABLES: whole} if whole else {})).write(path)
