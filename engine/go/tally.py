"""Adding up a move's score: each feature notes a gene and an amount."""

from ctypes import Structure, c_int32
from typing import Annotated

from engine.genes import Weights
from engine.go.genes import GENE_COUNT
from engine.kernels.jit import kernel, struct

GeneNumbers = Annotated[list[int], c_int32 * GENE_COUNT]


@struct
class Table(Structure):
    weights: GeneNumbers


@struct
class Tally(Structure):
    score: int
    is_itemised: bool  # Only an explanation needs the `amounts`.
    table: Table
    amounts: GeneNumbers


def table_of(weights: Weights) -> Table:
    return Table.from_buffer_copy(weights.vector[:GENE_COUNT].astype("int32").tobytes())


@kernel
def note(tally: Tally, gene: int, amount: int) -> None:
    tally.score += tally.table.weights[gene] * amount
    if tally.is_itemised:
        tally.amounts[gene] += amount
