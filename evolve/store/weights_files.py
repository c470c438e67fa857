"""The weights files that a run writes."""

from pathlib import Path
from typing import Any

import numpy as np

from engine.genes import Weights
from engine.weights import WeightsFile
from evolve.jobs.job import Stage


def write_weights(path: Path, stage: Stage, weights: Weights, provenance: dict[str, Any]) -> None:
    values = dict(weights)
    for gene in stage.genes:
        if gene.added and gene.shape and np.all(values[gene.name] == gene.default):
            del values[gene.name]  # An untouched one would fill every export of the weights with its defaults.
    WeightsFile(stage.game.name, values, provenance).write(path)
