"""The fights in the position that a playout starts from. The rules for life and death keep to these.

Most eye spaces and races arise from the playout's own random moves. Playing those well would take a quarter of its
time, and tell nothing about the position.
"""

from ctypes import Structure

from engine.go.genes.fights import RACES, VITAL_POINTS
from engine.go.playouts.odds import Policy
from engine.go.rules.board import BLACK, FIRST_POINT, RING_BITS, WHITE, Board, PointBytes, matching, pseudo_liberties
from engine.kernels.bits import popcount
from engine.kernels.jit import kernel, struct

_FEWEST_WALL_STONES = 2  # Around a point that may become part of an eye space.
_FEWEST_RACING_STONES = 4
_MOST_PSEUDO_LIBERTIES = 10


@struct
class Stakes(Structure):
    eye_owner: PointBytes  # The colour in whose eye space a point may come to lie, or EMPTY.
    racer: PointBytes  # The colour of a chain that may be in a race, or EMPTY. One that can escape or live drops out.


@kernel
def has_stakes(policy: Policy) -> bool:
    """Does the policy follow a rule that needs them?"""
    return policy.follows[VITAL_POINTS] | policy.follows[RACES] != 0


@kernel
def find_stakes(stakes: Stakes, board: Board) -> None:
    for point in range(FIRST_POINT, board.end):
        black = popcount(matching(board.shape[point], BLACK) & RING_BITS)
        white = popcount(matching(board.shape[point], WHITE) & RING_BITS)
        owner = BLACK * (black > white) + WHITE * (white > black)
        stakes.eye_owner[point] = owner * (max(black, white) >= _FEWEST_WALL_STONES)
        stakes.racer[point] = board.stone[point] * ((board.chain[point] == point) & may_be_in_a_race(board, point))


@kernel
def may_be_in_a_race(board: Board, chain: int) -> bool:
    is_short = pseudo_liberties(board, chain) <= _MOST_PSEUDO_LIBERTIES
    return is_short & (board.chain_size[chain] >= _FEWEST_RACING_STONES)
