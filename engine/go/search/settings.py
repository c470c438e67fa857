"""A player's weights, turned into the odds and constants that the kernels read.

Powers come from a table of whole numbers, since `pow` and `exp` may round differently on another machine.
"""

import math
from ctypes import Structure, c_double, c_int32
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from engine.genes import Weights
from engine.go.genes import (
    CAPTURE,
    CONNECT_CHAINS,
    EYE_MAKES,
    GENE_COUNT,
    INFLUENCE,
    INSIDE,
    KO_TAKES,
    LIBERTIES,
    PATTERN,
)
from engine.go.search.genes import (
    BY_LAST,
    BY_OWNER,
    BY_STAKE,
    EVEN_VISITS,
    EXPLORATION,
    FAR_CONTRAST,
    FAR_PATTERN,
    FAR_TACTIC,
    LEAN,
    LEAN_VISITS,
    LOCAL_FADE,
    LOCAL_GAIN,
    LOCAL_SACRIFICE,
    LOCAL_STAKE,
    MARGIN_SCALE,
    MARGIN_SHARE,
    NEAR_CONTRAST,
    NEAR_ODDS,
    NEAR_PATTERN,
    POLICY_TABLE,
    PRIOR_GAIN,
    PRIOR_LOAN,
    PRIOR_RANGE,
    PRIOR_SPREAD,
    RAVE_FADE,
    RAVE_TRUST,
    REPLY_ODDS,
    SEARCH_TABLE,
    TACTIC_ODDS,
    TOUCH,
)
from engine.go.tally import Table
from engine.kernels.jit import struct

ODDS_BITS = 12
EVEN_ODDS = 1 << ODDS_BITS
DOUBLING = 100
POWERS = np.array([round(EVEN_ODDS * 2 ** (step / DOUBLING)) for step in range(DOUBLING)])

_TABLE_ENDS = np.cumsum([GENE_COUNT, len(POLICY_TABLE.genes), len(SEARCH_TABLE.genes)])
_GAIN_STARTS = (0, CAPTURE, LIBERTIES, CONNECT_CHAINS, EYE_MAKES, INFLUENCE, INSIDE, KO_TAKES, PATTERN, GENE_COUNT)


@struct
class Policy(Structure):
    """Odds, of which EVEN_ODDS are one to one."""

    odds: Annotated[list[int], c_int32 * len(POLICY_TABLE.genes)]
    reply_odds: Annotated[int, c_int32]
    sacrifice_percent: Annotated[int, c_int32]


@struct
class Constants(Structure):
    margin_share: float
    margin_scale: float
    rave_trust: float
    rave_fade: float
    even_visits: float
    exploration: float
    lean: float
    lean_visits: float
    prior_spread: float
    prior_range: float
    local_gain: float
    local_fade: float
    by_local_stake: float
    by_stake: float
    by_owner: Annotated[list[float], c_double * 5]  # From lost to safe.
    bonus: Annotated[list[int], c_int32 * len(SEARCH_TABLE.genes)]  # To a score, for the genes that add to one.


def policy_of(weights: Weights) -> Policy:
    _, genes, search, local = _tables(weights)
    for patterns, contrast in ((genes[NEAR_PATTERN:FAR_PATTERN], NEAR_CONTRAST), (genes[FAR_PATTERN:], FAR_CONTRAST)):
        patterns[:] = patterns * _as_odds(search[contrast]) // EVEN_ODDS
    genes[:TOUCH] += search[TACTIC_ODDS]
    genes[TOUCH:FAR_TACTIC] += search[NEAR_ODDS]
    odds = _as_odds(np.concatenate([genes, [search[REPLY_ODDS]]]))
    return Policy.from_buffer_copy(np.append(odds, local[LOCAL_SACRIFICE]).astype(np.int32).tobytes())


def constants_of(weights: Weights, size: int) -> Constants:
    _, _, genes, local = _tables(weights)
    factor = (_as_odds(genes) / EVEN_ODDS).tolist()
    unit = _score_unit(weights)
    constants = Constants(
        margin_share=factor[MARGIN_SHARE] / (factor[MARGIN_SHARE] + 8),
        margin_scale=size * factor[MARGIN_SCALE],
        rave_trust=1000 * factor[RAVE_TRUST],
        rave_fade=factor[RAVE_FADE] / (factor[RAVE_FADE] + 1),
        even_visits=8 * factor[EVEN_VISITS],
        exploration=0.25 * factor[EXPLORATION],
        lean=0.25 * factor[LEAN],
        lean_visits=300 * factor[LEAN_VISITS],
        prior_spread=unit * factor[PRIOR_SPREAD],
        prior_range=4 * unit * factor[PRIOR_RANGE],
        local_gain=local[LOCAL_GAIN] / 1000,
        local_fade=50 * _as_odds(local[LOCAL_FADE]) / EVEN_ODDS,
        by_local_stake=local[LOCAL_STAKE] / 100,
        by_stake=genes[BY_STAKE] / 100,
    )
    lost, theirs, ours, safe = (genes[BY_OWNER:BY_STAKE] / 100).tolist()
    constants.by_owner[:] = [lost, theirs, 0, ours, safe]
    constants.bonus[BY_LAST:BY_OWNER] = (genes[BY_LAST:BY_OWNER] * unit // 100).tolist()
    return constants


def prior_table_of(weights: Weights) -> Table:
    """Return the static table as the search weighs it, since a player that looks ahead has other needs."""
    static, policy, search, _ = _tables(weights)
    table = static * np.repeat(_as_odds(search[PRIOR_GAIN:PRIOR_LOAN]), np.diff(_GAIN_STARTS)) // EVEN_ODDS
    loans = search[PRIOR_LOAN] * policy[NEAR_PATTERN:FAR_PATTERN] + search[PRIOR_LOAN + 1] * policy[FAR_PATTERN:]
    table[PATTERN:] += loans * _score_unit(weights) // (100 * DOUBLING)
    return Table.from_buffer_copy(table.astype(np.int32).tobytes())


def _tables(weights: Weights) -> list[NDArray[np.int64]]:
    """Return copies of the static table, the playouts', the search's and the local one."""
    return np.split(weights.vector.astype(np.int64), _TABLE_ENDS)


def _score_unit(weights: Weights) -> int:
    """Picking the best move ignores the weights' scale, so it drifts from run to run, and is divided out here."""
    features = weights.vector[:PATTERN].astype(np.int64)
    return math.isqrt(int((features * features).sum()) // PATTERN) or 100


def _as_odds(genes: Any) -> NDArray[np.int64]:
    doublings, rest = np.divmod(np.clip(genes, -POLICY_TABLE.limit, POLICY_TABLE.limit), DOUBLING)
    shift = POLICY_TABLE.limit // DOUBLING
    odds: NDArray[np.int64] = POWERS[rest] << (doublings + shift) >> shift
    return odds
