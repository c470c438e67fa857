"""The genes of the tree search.

Unless its meaning says otherwise, a gene is a factor: every 100 doubles something, and 0 leaves it as it is.
"""

from engine.go.genes.families import GeneSet

SEARCH_GENES = GeneSet(limit=800)
_constant = SEARCH_GENES.declare

# How the search's playouts differ from the policy that plays best alone
NEAR_CONTRAST = _constant(
    "search_near_contrast", "Scale of the playouts' pattern weights next to the last move", step=50
)
FAR_CONTRAST = _constant(
    "search_away_contrast", "Scale of the playouts' pattern weights away from the last move", step=70
)
NEAR_ODDS = _constant("search_near_odds", "Odds of every playout move that touches the last move", step=200)
TACTIC_ODDS = _constant("search_tactic_odds", "Odds of every tactical reply in a playout")
REPLY_ODDS = _constant("search_reply_odds", "Odds of the last good reply in a playout", step=200)

# A playout's value
MARGIN_SHARE = _constant(
    "search_margin_share", "Weight of the score margin against the win in a playout's value (1:8)", step=150
)
MARGIN_SCALE = _constant(
    "search_margin_scale", "The score margin that earns half of the largest bonus (the board's width)"
)

# Choosing a move to try
RAVE_TRUST = _constant(
    "search_rave_trust",
    "RAVE's equivalence parameter: the visits at which a move's own results count as much as RAVE's (1,000)",
    step=150,
)
RAVE_FADE = _constant(
    "search_rave_fade", "How much less a playout's late moves count for RAVE than its early ones", step=150
)
EVEN_VISITS = _constant("search_even_visits", "Virtual visits that a new move starts with, at its parent's value (8)")
EXPLORATION = _constant("search_exploration", "The exploration constant of PUCT (0.25)")
BIAS_WEIGHT = _constant(
    "search_lean", "Weight of the progressive bias: the most value that a poor prior costs a move (0.25)", step=70
)
BIAS_VISITS = _constant(
    "search_lean_visits", "The visits to a position over which the progressive bias fades (300)", step=150
)

# Priors. Their unit is the typical size of the static player's weights, and a bonus is in percent of that.
PRIOR_SPREAD = _constant(
    "search_prior_spread",
    "The priors' temperature: the gap to the best score that halves a move's prior (1 unit)",
    step=70,
)
PRIOR_RANGE = _constant(
    "search_prior_range", "The gap to the best score that costs half of the progressive bias (4 units)"
)
PRIOR_GAIN = _constant(
    "search_gain_{}",
    "Scale, in the priors, of the static player's genes for {}",
    ("lines", "fights", "liberties", "links", "eyes", "influence", "groups", "ko", "patterns"),
    step=50,
)
PRIOR_FROM_PLAYOUTS = _constant(
    "search_loan_{}",
    "Bonus to a prior for each doubling of the odds of its {} pattern in the playouts",
    ("near", "away"),
    step=15,
)
_REACHES = ("2", "3", "4", "5", "6-7", "8-10")
BY_LAST = _constant("search_last_{}", "Bonus to a prior at distance {} from the last move", _REACHES, step=60)
BY_OWN_LAST = _constant(
    "search_own_last_{}", "Bonus to a prior at distance {} from the player's own last move", ("2-4", "5-7"), step=50
)
BY_KIND = _constant(
    "search_prior_{}",
    "Bonus to the prior of a move of kind {} (at-home: inside the player's own territory)",
    ("capture", "escape", "self-atari", "at-home"),
)
BY_LINE = _constant("search_line_{}", "Bonus to a prior on line {} from the edge", ("1", "2", "3", "4"), step=60)
BY_CONTACT = _constant(
    "search_contact_{}_{}",
    "Bonus to a prior where the nearest own stone is {} and the nearest enemy stone is {}",
    ("apart", "diagonal", "beside"),
    ("apart", "diagonal", "beside"),
    step=60,
)
BY_OWNER = _constant(
    "search_ground_{}",
    "Progressive bias, in percent, on points whose ownership in the playouts is {}",
    ("lost", "theirs", "ours", "safe"),
    step=15,
)
BY_CRITICALITY = _constant("search_stake", "Weight of criticality in the progressive bias, in percent", step=50)
TREE_REUSE = _constant(
    "search_reuse", "Above 0, a search that knows the last moves goes on from the tree of the one before", added=True
)

# Judging each part of the board on its own
LOCAL_GENES = GeneSet(limit=1_500, added=True)
_local = LOCAL_GENES.declare

LOCAL_GAIN = _local("local_gain", "Weight of a move's local gain in its RAVE value, in thousandths", step=250)
LOCAL_FADE = _local(
    "local_fade", "How many moves into a playout a move still counts a quarter towards its local gain (50)"
)
LOCAL_CRITICALITY = _local("local_stake", "Weight of local criticality in the progressive bias, in percent")
LOCAL_SACRIFICE = _local(
    "local_sacrifice", "Odds of a sacrifice that may kill, while a playout still has other moves", step=25
)

# How a search heeds what its tables have learnt
HEED_GENES = GeneSet(limit=800, added=True)
_heed = HEED_GENES.declare

FORECAST_WEIGHT = _heed(
    "forecast_weight", "The value that a move gains by a forecast that is better by 13 points (0.25)", step=60
)
FORECAST_VISITS = _heed("forecast_visits", "Virtual visits that a move starts with, at its parent's forecast (1)")
FORECAST_LIMIT = _heed(
    "forecast_limit", "The most points by which a move's forecast counts as better or worse (the board's width)"
)
RATING_CONTRAST = _heed("rating_contrast", "Scale of the ratings in the exploration term's priors", step=30)
FOCUS = _heed(
    "rating_near_{}",
    "Bonus to the rating of a move beside the {} move, which fades to 0 at a distance of 12",
    ("last", "own_last"),
)
