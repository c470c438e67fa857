"""Each chain's exact liberties, and how it fares in a ladder."""

from ctypes import Structure, c_int16
from typing import Annotated

from engine.go.rules.board import FIRST_POINT, NOWHERE, POINTS, SIDES, Board
from engine.go.tactics.ladders import Ladder, atari_catches, is_doomed
from engine.kernels.jit import kernel, struct

MANY_LIBERTIES = 7  # Counts stop here: a chain with this many still has plenty after filling one.


@struct
class Liberties(Structure):
    """A set of up to MANY_LIBERTIES points."""

    count: int
    points: Annotated[list[int], c_int16 * (MANY_LIBERTIES + 1)]


@struct
class Chain(Structure):
    liberties: Liberties
    doomed: bool  # In atari, and running doesn't help.
    caught_by_first: bool  # It has two liberties, and an atari on the first starts a ladder that works.
    caught_by_second: bool


Chains = Annotated[list[Chain], Chain * POINTS]


@kernel
def add_liberty(liberties: Liberties, point: int) -> None:
    for place in range(liberties.count):
        if liberties.points[place] == point:
            return
    liberties.points[liberties.count] = point
    liberties.count = min(liberties.count + 1, MANY_LIBERTIES)


@kernel
def is_caught_by(chain: Chain, point: int) -> bool:
    """Does an atari on this liberty catch the chain in a ladder?"""
    return chain.caught_by_first if point == chain.liberties.points[0] else chain.caught_by_second


@kernel
def analyse_chains(chains: Chains, board: Board, ladder: Ladder) -> None:
    """Fill in the entry of every chain on the board."""
    for point in range(FIRST_POINT, board.end):
        chains[point].liberties.count = 0
    for slot in range(board.empty_count):
        _credit_liberty(chains, board, board.empties[slot])
    for point in range(FIRST_POINT, board.end):
        if board.chain[point] == point:
            _read_ladders(chains[point], board, ladder, point)


@kernel
def _credit_liberty(chains: Chains, board: Board, point: int) -> None:
    for step in SIDES:
        if board.chain[point + step] != NOWHERE:
            liberties = chains[board.chain[point + step]].liberties
            # A chain that touches this point twice has just been given it.
            is_new = (liberties.count == 0) | (liberties.points[max(liberties.count - 1, 0)] != point)
            liberties.points[liberties.count] = point
            liberties.count = min(liberties.count + is_new, MANY_LIBERTIES)


@kernel
def _read_ladders(chain: Chain, board: Board, ladder: Ladder, stone: int) -> None:
    count, first, second = chain.liberties.count, chain.liberties.points[0], chain.liberties.points[1]
    chain.doomed = count == 1 and is_doomed(ladder, board, stone)
    chain.caught_by_first = count == 2 and atari_catches(ladder, board, stone, first, second)
    chain.caught_by_second = count == 2 and atari_catches(ladder, board, stone, second, first)
