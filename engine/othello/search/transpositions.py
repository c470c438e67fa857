"""The transposition table. An entry holds its whole position, so two positions are never confused."""

from ctypes import Structure, c_int16, c_int32
from typing import Annotated

from engine.kernels.bits import shift_down
from engine.kernels.jit import inlined, kernel, struct
from engine.othello.evaluation.evaluate import WON
from engine.othello.rules import PASS

INFINITY = 2 * WON
_BUCKET_BITS = 19


@struct
class Entry(Structure):
    player: int
    opponent: int
    lower: Annotated[int, c_int32]  # Bounds on the value at `depth`.
    upper: Annotated[int, c_int32]
    search: Annotated[int, c_int32]
    depth: Annotated[int, c_int16]
    move: Annotated[int, c_int16]


@struct
class TranspositionTable(Structure):
    """In each bucket, one entry keeps the deepest result and the other the latest."""

    entries: Annotated[list[Entry], Entry * (2 << _BUCKET_BITS)]
    missing: Entry
    search: int  # The entries of earlier searches count as empty, so a move never depends on them.


def forget(table: TranspositionTable) -> None:
    table.search += 1
    table.missing.move, table.missing.depth = PASS, -1


@kernel
def probe(table: TranspositionTable, player: int, opponent: int) -> Entry:
    """Return the position's entry, or one with no depth and no move."""
    first = _bucket(player, opponent)
    for slot in range(first, first + 2):
        entry = table.entries[slot]
        if (entry.player == player) & (entry.opponent == opponent) & (entry.search == table.search):
            return entry
    return table.missing


@kernel
def store(
    table: TranspositionTable, player: int, opponent: int, depth: int, alpha: int, beta: int, value: int, move: int
) -> None:
    """Keep the result of a search in the window from `alpha` to `beta`."""
    first = _bucket(player, opponent)
    deepest = table.entries[first]
    entry = deepest if deepest.search != table.search or deepest.depth <= depth else table.entries[first + 1]
    entry.player, entry.opponent, entry.search, entry.depth, entry.move = player, opponent, table.search, depth, move
    entry.lower = value if value > alpha else -INFINITY
    entry.upper = value if value < beta else INFINITY


@inlined
def settles(entry: Entry, depth: int, alpha: int, beta: int) -> bool:
    return entry.depth == depth and (entry.lower >= beta or entry.upper <= alpha or entry.lower == entry.upper)


@inlined
def _bucket(player: int, opponent: int) -> int:
    mixed = (player ^ shift_down(player, 29)) * 0x2545F4914F6CDD1D
    mixed += (opponent ^ shift_down(opponent, 31)) * 0x5851F42D4C957F2D
    return 2 * shift_down(mixed, 64 - _BUCKET_BITS)
