"""What the history keeps of each generation's mean weights: every single gene, and one figure for each table."""

import numpy as np

from engine.genes import Vector, Weights

CHANGE_SUFFIX = " (RMS change)"  # The root mean square of a table's change since the run's start.


class GeneColumns:
    def __init__(self, start: Weights) -> None:
        self._start, layout = start, start.layout
        self.names = [name + CHANGE_SUFFIX * (name in layout.tables) for name in layout.names]
        self._places = np.array(list(layout.starts.values()), np.int64)
        self._tables = {column: name for column, name in enumerate(layout.names) if name in layout.tables}

    def values(self, weights: Weights) -> Vector:
        values = weights.vector[self._places]
        for column, name in self._tables.items():
            values[column] = np.sqrt(np.square(weights[name] - self._start[name]).mean())
        return values
