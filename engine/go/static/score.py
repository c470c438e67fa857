"""Adding up a move's score: each feature adds its gene's weight, times an amount."""

from ctypes import Structure, c_int32
from typing import Annotated

from engine.genes import Weights
from engine.go.genes.static import STATIC_GENE_COUNT
from engine.kernels.jit import kernel, struct

GeneNumbers = Annotated[list[int], c_int32 * STATIC_GENE_COUNT]


@struct
class StaticWeights(Structure):
    values: GeneNumbers


@struct
class Score(Structure):
    total: int
    is_itemised: bool  # Only an explanation needs the `amounts`.
    weights: StaticWeights
    amounts: GeneNumbers


def static_weights_of(weights: Weights) -> StaticWeights:
    return StaticWeights.from_buffer_copy(weights.vector[:STATIC_GENE_COUNT].astype("int32").tobytes())


@kernel
def add_feature(score: Score, gene: int, amount: int) -> None:
    score.total += score.weights.values[gene] * amount
    if score.is_itemised:
        score.amounts[gene] += amount
