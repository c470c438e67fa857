"""Adding up a move's score: each feature adds its gene's weight, times an amount."""

from ctypes import Structure, c_int32
from typing import Annotated

from engine.genes import Weights
from engine.go.genes.static import STATIC_GENE_COUNT
from engine.kernels.jit import kernel, struct

MOST_FEATURES = 64  # Of one move.

FeatureNumbers = Annotated[list[int], c_int32 * MOST_FEATURES]


@struct
class StaticWeights(Structure):
    values: Annotated[list[int], c_int32 * STATIC_GENE_COUNT]


@struct
class Score(Structure):
    total: int
    weights: StaticWeights
    is_itemised: bool  # Set it to have the features listed, which the static player doesn't need.
    feature_count: int
    genes: FeatureNumbers
    amounts: FeatureNumbers


def static_weights_of(weights: Weights) -> StaticWeights:
    return StaticWeights.from_buffer_copy(weights.part(slice(0, STATIC_GENE_COUNT)).astype("int32").tobytes())


@kernel
def add_feature(score: Score, gene: int, amount: int) -> None:
    score.total += score.weights.values[gene] * amount
    if score.is_itemised:
        score.genes[score.feature_count], score.amounts[score.feature_count] = gene, amount
        score.feature_count += amount != 0
