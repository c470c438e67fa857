"""The moves among which a playout draws, each with its odds."""

from ctypes import Structure, c_int16, c_int64
from typing import Annotated

from engine.go.playouts.liberty_set import LibertySet
from engine.go.playouts.stakes import Stakes
from engine.go.rules.board import POINTS
from engine.go.tactics.ladders import Ladder
from engine.kernels.jit import kernel, struct

_MOST_CANDIDATES = 48


@struct
class CandidateMoves(Structure):
    """A move that is added twice has the sum of both odds."""

    count: int
    total: int
    points: Annotated[list[int], c_int16 * (_MOST_CANDIDATES + 1)]
    odds: Annotated[list[int], c_int64 * (_MOST_CANDIDATES + 1)]


@struct
class LocalReplies(Structure):
    """A playout may ignore the `optional` moves, but it plays one of the `urgent` ones if it can."""

    urgent: CandidateMoves
    optional: CandidateMoves
    vital: int  # An urgent move that is played even if it is a sacrifice, or PASS.
    stakes: Stakes
    pressed: LibertySet  # The rest is working space.
    rival: LibertySet
    rivals: Annotated[list[int], c_int16 * (2 * POINTS)]
    eye: LibertySet
    ladder: Ladder


@kernel
def add_reply(replies: LocalReplies, point: int, odds: int, is_urgent: bool) -> None:
    """Odds of 0 add nothing, which is quicker than an unpredictable branch."""
    candidates = replies.urgent if is_urgent else replies.optional
    odds *= candidates.count < _MOST_CANDIDATES
    candidates.points[candidates.count], candidates.odds[candidates.count] = point, odds
    candidates.total += odds
    candidates.count += odds > 0
