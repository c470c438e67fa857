"""What learns, and by how large steps."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.go.genes.critic import CRITIC_TABLES
from engine.go.genes.prior import PRIOR_TABLES, RELATIONS
from engine.go.genes.static import PATTERN, PATTERN_END, STATIC_GENES
from engine.go.playouts.odds import DOUBLING
from engine.learning import LearningPlan

# A move has dozens of features that say much the same, so each takes a smaller step than a large pattern does.
_OVERLAP = 4.0
_TYPICAL_RATING = 5.0  # The evolved part, in doublings.
_CRITIC_SIZE = 6.0  # Whole groups of points share a cell and a fate, so its steps are small.


def _feature_sizes() -> dict[str, ArrayLike]:
    """A static feature with larger amounts has a smaller step in its gene, which gives its size."""
    amounts = 100 / np.array([gene.step for gene in STATIC_GENES.genes[:PATTERN]])
    sizes = _OVERLAP * np.concatenate([amounts, np.ones(PATTERN_END - PATTERN)])
    return {table.name: _OVERLAP for table in PRIOR_TABLES} | {
        "prior_static_scale": _OVERLAP * _TYPICAL_RATING,
        "prior_features": np.tile(sizes, (1 + RELATIONS, 1)),
        "prior_patterns": 1,
        "prior_features_by_shape": np.tile(sizes[:PATTERN], (PATTERN_END - PATTERN, 1)),
    }


CHOICES = LearningPlan(
    [table.name for table in PRIOR_TABLES],
    choice_scale=DOUBLING / math.log(2),
    settings={"rate": 0.2, "share": 0.5},
    frees=True,
    feature_sizes=_feature_sizes(),
)

ADVANTAGES = replace(
    CHOICES,
    genes=[*CHOICES.genes, *(table.name for table in CRITIC_TABLES)],
    value_scale=2 * DOUBLING / math.log(2),
    settings={"rate": 0.12, "share": 0.5, "held_out": 0.01},
    feature_sizes={**CHOICES.feature_sizes, **{table.name: _CRITIC_SIZE for table in CRITIC_TABLES}},
)
