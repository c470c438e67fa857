"""A search's memory: a position and a list of moves for each ply, and the transposition table."""

from ctypes import Structure, c_int8, c_int32
from typing import Annotated

from engine.kernels.jit import inlined, kernel, struct
from engine.othello.evaluation.evaluate import Position
from engine.othello.search.transpositions import TranspositionTable

_MAX_PLIES = 2 * 64 + 2  # Each move may follow a pass.


@struct
class Ply(Structure):
    position: Position
    best_move: int
    count: int  # Of the moves that are still to try.
    squares: Annotated[list[int], c_int8 * 64]
    priorities: Annotated[list[int], c_int32 * 64]


@struct
class Search(Structure):
    table: TranspositionTable
    plies: Annotated[list[Ply], Ply * _MAX_PLIES]
    nodes: int


@inlined
def add_move(ply: Ply, square: int, priority: int) -> None:
    ply.squares[ply.count], ply.priorities[ply.count] = square, priority
    ply.count += 1


@kernel
def take_move(ply: Ply) -> int:
    """Remove and return the move of the highest priority. A cutoff usually spares the rest of the sorting."""
    best = 0
    for place in range(1, ply.count):
        if ply.priorities[place] > ply.priorities[best]:
            best = place
    square = ply.squares[best]
    ply.count -= 1
    ply.squares[best], ply.priorities[best] = ply.squares[ply.count], ply.priorities[ply.count]
    return square
