"""A move's features as a list of genes and amounts, and its score under a table of weights."""

from ctypes import Structure, c_int32
from typing import Annotated

from engine.genes import Weights
from engine.go.genes import GENE_COUNT
from engine.jit import kernel, struct

_MAX_TERMS = 64


@struct
class Table(Structure):
    weights: Annotated[list[int], c_int32 * GENE_COUNT]


@struct
class Terms(Structure):
    count: int
    genes: Annotated[list[int], c_int32 * _MAX_TERMS]
    amounts: Annotated[list[int], c_int32 * _MAX_TERMS]


def table_of(weights: Weights) -> Table:
    return Table.from_buffer_copy(weights.vector.astype("int32"))


@kernel
def note(terms: Terms, gene: int, amount: int) -> None:
    terms.genes[terms.count], terms.amounts[terms.count] = gene, amount
    terms.count += 1


@kernel
def total_score(terms: Terms, table: Table) -> int:
    score = 0
    for place in range(terms.count):
        score += table.weights[terms.genes[place]] * terms.amounts[place]
    return score
