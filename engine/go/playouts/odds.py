"""A player's weights, turned into the odds that the playout policy reads.

Powers come from a table of whole numbers, since `pow` and `exp` may round differently on another machine.
"""

from ctypes import Structure, c_int32
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from engine.genes import Weights
from engine.go.genes import split_by_set
from engine.go.genes.fights import FIGHT_GENES
from engine.go.genes.playouts import FAR_PATTERN, FAR_TACTIC, NEAR_PATTERN, PLAYOUT_GENES, SACRIFICE, TOUCH
from engine.go.genes.search import FAR_CONTRAST, LOCAL_SACRIFICE, NEAR_CONTRAST, NEAR_ODDS, REPLY_ODDS, TACTIC_ODDS
from engine.kernels.jit import struct

ODDS_BITS = 12
EVEN_ODDS = 1 << ODDS_BITS
DOUBLING = 100
POWERS = np.array([round(EVEN_ODDS * 2 ** (step / DOUBLING)) for step in range(DOUBLING)])


@struct
class Policy(Structure):
    """Odds, of which EVEN_ODDS are one to one."""

    odds: Annotated[list[int], c_int32 * len(PLAYOUT_GENES.genes)]
    reply_odds: Annotated[int, c_int32]
    follows: Annotated[list[int], c_int32 * len(FIGHT_GENES.genes)]  # 1 for each rule that is switched on.


def policy_of(weights: Weights) -> Policy:
    _, genes, search, local, fights, _ = split_by_set(weights)
    for patterns, contrast in ((genes[NEAR_PATTERN:FAR_PATTERN], NEAR_CONTRAST), (genes[FAR_PATTERN:], FAR_CONTRAST)):
        patterns[:] = patterns * as_odds(search[contrast]) // EVEN_ODDS
    genes[:TOUCH] += search[TACTIC_ODDS]
    genes[TOUCH:FAR_TACTIC] += search[NEAR_ODDS]
    genes[SACRIFICE + 1 : NEAR_PATTERN - 2 : 2] += local[LOCAL_SACRIFICE]  # Those that threaten, in a nakade shape.
    odds = as_odds(np.concatenate([genes, [search[REPLY_ODDS]]]))
    return Policy.from_buffer_copy(np.append(odds, fights > 0).astype(np.int32).tobytes())


def as_odds(genes: Any) -> NDArray[np.int64]:
    doublings, rest = np.divmod(np.clip(genes, -PLAYOUT_GENES.limit, PLAYOUT_GENES.limit), DOUBLING)
    shift = PLAYOUT_GENES.limit // DOUBLING
    odds: NDArray[np.int64] = POWERS[rest] << (doublings + shift) >> shift
    return odds
