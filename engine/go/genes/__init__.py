"""Every Go gene, declared once, in four sets: the static player's, the playouts', the search's and the local ones."""

import numpy as np
from numpy.typing import NDArray

from engine.genes import Weights
from engine.go.genes.playouts import PLAYOUT_GENES
from engine.go.genes.search import LOCAL_GENES, SEARCH_GENES
from engine.go.genes.static import STATIC_GENES

GENE_SETS = (STATIC_GENES, PLAYOUT_GENES, SEARCH_GENES, LOCAL_GENES)
GO_GENES = [gene for gene_set in GENE_SETS for gene in gene_set.genes]


def split_by_set(weights: Weights) -> list[NDArray[np.int64]]:
    """Return a copy of the values of each of the GENE_SETS."""
    return np.split(weights.vector.astype(np.int64), np.cumsum([len(gene_set.genes) for gene_set in GENE_SETS[:-1]]))
