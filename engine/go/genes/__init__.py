"""Every Go gene, declared once, in six sets of single genes, and then the tables of the prior and the critic."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.genes import Gene, Weights
from engine.go.genes.critic import CRITIC_TABLES
from engine.go.genes.fights import FIGHT_GENES
from engine.go.genes.playouts import PLAYOUT_GENES
from engine.go.genes.prior import PRIOR_TABLES
from engine.go.genes.search import HEED_GENES, LOCAL_GENES, SEARCH_GENES
from engine.go.genes.static import STATIC_GENES

GENE_SETS = (STATIC_GENES, PLAYOUT_GENES, SEARCH_GENES, LOCAL_GENES, FIGHT_GENES, HEED_GENES)
GO_TABLES = [*PRIOR_TABLES, *CRITIC_TABLES]
GO_GENES = [*(gene for gene_set in GENE_SETS for gene in gene_set.genes), *GO_TABLES]

_SET_ENDS = np.cumsum([len(gene_set.genes) for gene_set in GENE_SETS])


def split_by_set(weights: Weights) -> list[NDArray[np.int64]]:
    """Return a copy of the values of each of the GENE_SETS."""
    return np.split(weights.part(slice(0, int(_SET_ENDS[-1]))).astype(np.int64), _SET_ENDS[:-1])


def load_tables(row: Any, weights: Weights, tables: Sequence[Gene]) -> NDArray[np.int16]:
    """Fill a struct's row with these tables, which lie side by side, and return a view of it."""
    cells, first = np.frombuffer(row, np.int16), weights.layout.starts[tables[0].name]
    cells[:] = weights.part(slice(first, first + len(cells)))
    return cells
