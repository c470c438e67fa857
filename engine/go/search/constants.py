"""A player's weights, turned into the constants that the search reads."""

import math
from ctypes import Structure, c_double, c_int32
from typing import Annotated

import numpy as np

from engine.genes import Weights
from engine.go.genes import split_by_set
from engine.go.genes.playouts import FAR_PATTERN, NEAR_PATTERN
from engine.go.genes.search import (
    BIAS_VISITS,
    BIAS_WEIGHT,
    BY_CRITICALITY,
    BY_LAST,
    BY_OWNER,
    EVEN_VISITS,
    EXPLORATION,
    FOCUS,
    FORECAST_LIMIT,
    FORECAST_VISITS,
    FORECAST_WEIGHT,
    LOCAL_CRITICALITY,
    LOCAL_FADE,
    LOCAL_GAIN,
    MARGIN_SCALE,
    MARGIN_SHARE,
    PRIOR_FROM_PLAYOUTS,
    PRIOR_GAIN,
    PRIOR_RANGE,
    PRIOR_SPREAD,
    RATING_CONTRAST,
    RAVE_FADE,
    RAVE_TRUST,
    SEARCH_GENES,
)
from engine.go.genes.static import (
    CAPTURE,
    CONNECT_CHAINS,
    EYE_MAKES,
    INFLUENCE,
    INSIDE,
    KO_TAKES,
    LIBERTIES,
    PATTERN,
    PATTERN_END,
)
from engine.go.playouts.odds import DOUBLING, EVEN_ODDS, as_odds
from engine.go.static.score import StaticWeights
from engine.kernels.jit import struct

FOCUS_ENDS = 12  # A distance.
_GAIN_STARTS = (0, CAPTURE, LIBERTIES, CONNECT_CHAINS, EYE_MAKES, INFLUENCE, INSIDE, KO_TAKES, PATTERN, PATTERN_END)


@struct
class Constants(Structure):
    margin_share: float
    margin_scale: float
    rave_trust: float
    rave_fade: float
    even_visits: float
    exploration: float
    bias_weight: float
    bias_visits: float
    rating_scale: float  # Turns a static score into a rating, in which every 100 doubles the prior.
    prior_range: float  # A gap in ratings.
    rating_contrast: float
    last_focus: float  # A bonus to a rating, for each step nearer than FOCUS_ENDS.
    own_last_focus: float
    local_gain: float
    local_fade: float
    forecast_weight: float  # For each point.
    forecast_visits: float
    forecast_limit: float
    plenty: float  # The visits to a position beyond which its forecasts fade, since its playouts have lost their luck.
    playouts: float  # The search's. Visits that a reused tree adds to these don't count.
    by_local_criticality: float
    by_criticality: float
    by_owner: Annotated[list[float], c_double * 5]  # From lost to safe.
    bonus: Annotated[list[int], c_int32 * len(SEARCH_GENES.genes)]  # To a score, for the genes that add to one.


def constants_of(weights: Weights, size: int) -> Constants:
    _, _, genes, local, _, heeds = split_by_set(weights)
    factor = (as_odds(genes) / EVEN_ODDS).tolist()
    heed = (as_odds(heeds) / EVEN_ODDS).tolist()
    unit = _score_unit(weights)
    constants = Constants(
        margin_share=factor[MARGIN_SHARE] / (factor[MARGIN_SHARE] + 8),
        margin_scale=size * factor[MARGIN_SCALE],
        rave_trust=1000 * factor[RAVE_TRUST],
        rave_fade=factor[RAVE_FADE] / (factor[RAVE_FADE] + 1),
        even_visits=8 * factor[EVEN_VISITS],
        exploration=0.25 * factor[EXPLORATION],
        bias_weight=0.25 * factor[BIAS_WEIGHT],
        bias_visits=300 * factor[BIAS_VISITS],
        rating_scale=DOUBLING / (unit * factor[PRIOR_SPREAD]),
        prior_range=4 * DOUBLING * factor[PRIOR_RANGE] / factor[PRIOR_SPREAD],
        rating_contrast=heed[RATING_CONTRAST],
        last_focus=heeds[FOCUS] / (FOCUS_ENDS - 2),
        own_last_focus=heeds[FOCUS + 1] / (FOCUS_ENDS - 2),
        local_gain=local[LOCAL_GAIN] / 1000,
        local_fade=50 * as_odds(local[LOCAL_FADE]) / EVEN_ODDS,
        forecast_weight=0.25 / 13 * heed[FORECAST_WEIGHT],
        forecast_visits=heed[FORECAST_VISITS],
        forecast_limit=size * heed[FORECAST_LIMIT],
        plenty=3 * size * size,
        by_local_criticality=local[LOCAL_CRITICALITY] / 100,
        by_criticality=genes[BY_CRITICALITY] / 100,
    )
    lost, theirs, ours, safe = (genes[BY_OWNER:BY_CRITICALITY] / 100).tolist()
    constants.by_owner[:] = [lost, theirs, 0, ours, safe]
    constants.bonus[BY_LAST:BY_OWNER] = (genes[BY_LAST:BY_OWNER] * unit // 100).tolist()
    return constants


def prior_weights_of(weights: Weights) -> StaticWeights:
    """Return the static weights as the search scales them, since a player that looks ahead has other needs."""
    scaled, policy, search, *_ = split_by_set(weights)
    gains = np.repeat(as_odds(search[PRIOR_GAIN:PRIOR_FROM_PLAYOUTS]), np.diff(_GAIN_STARTS))
    scaled[:PATTERN_END] = scaled[:PATTERN_END] * gains // EVEN_ODDS
    from_playouts = (
        search[PRIOR_FROM_PLAYOUTS] * policy[NEAR_PATTERN:FAR_PATTERN]
        + search[PRIOR_FROM_PLAYOUTS + 1] * policy[FAR_PATTERN:]
    )
    scaled[PATTERN:PATTERN_END] += from_playouts * _score_unit(weights) // (100 * DOUBLING)
    return StaticWeights.from_buffer_copy(scaled.astype(np.int32).tobytes())


def _score_unit(weights: Weights) -> int:
    """Picking the best move ignores the weights' scale, so it drifts from run to run, and is divided out here."""
    features = weights.part(slice(0, PATTERN)).astype(np.int64)
    return math.isqrt(int((features * features).sum()) // PATTERN) or 100
