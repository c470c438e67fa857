"""The tables that a search adds to its priors. They are learnt from positions, and every 100 doubles a prior.

Each constant is the place of a table's first cell, when the tables are laid end to end.
"""

from functools import partial

from engine.genes import Table
from engine.go.genes.critic import ROOMS
from engine.go.genes.families import declare_table
from engine.go.genes.static import PATTERN, PATTERN_END
from engine.go.tactics.large_patterns import PATTERN_CELLS

# How a move stands to the last one: that is unknown, it touches the same chains, it is near, or it is far.
RELATIONS = 4
NO_LAST_MOVE, SAME_FIGHT, NEAR_LAST_MOVE, FAR_FROM_LAST_MOVE = range(RELATIONS)

DISTANCES = 18  # 0 stands for a move that is unknown, and the last for all greater distances.
PHASE_ENDS = (2, 6, 15, 30, 50)  # The percentages of the board that stones cover.
LINES = 10

PRIOR_TABLES: list[Table] = []
_declare = partial(declare_table, PRIOR_TABLES, 2_000)

STATIC_SCALE = _declare(
    "prior_static_scale",
    (RELATIONS,),
    "By relation: the percentage by which the evolved part of the prior is scaled up",
)
FEATURES = _declare(
    "prior_features",
    (1 + RELATIONS, PATTERN_END),
    "A weight for each of the static player's features: one row for all moves, and one for each relation",
)
MOVE_DISTANCE = _declare("prior_distance", (2, DISTANCES), "By the distance to the last move, and to the one before it")
BOTH_DISTANCES = _declare("prior_distance_pair", (DISTANCES, DISTANCES), "By both of those distances together")
BOARD_POINT = _declare(
    "prior_point", (len(PHASE_ENDS) + 1, LINES, LINES), "By the phase, and the move's lines from the two nearest edges"
)
LARGE_PATTERN = _declare("prior_patterns", (PATTERN_CELLS,), "By the hash of each large pattern around the move")
FEATURES_BY_SHAPE = _declare(
    "prior_features_by_shape",
    (PATTERN_END - PATTERN, PATTERN),
    "By the 3x3 pattern around the move: a weight for each of the static player's other features",
)
FORECAST_HOLD = _declare(
    "prior_forecast_hold",
    (2, 16, 16),
    "By whether the last move is known, and the critic's hold on the point and its area",
)
FORECAST_ROOM = _declare("prior_forecast_room", (ROOMS, ROOMS), "By the room for eyes that each side can reach from it")
FORECAST_CHAINS = _declare(
    "prior_forecast_chains", (9, 9, 3), "By the hold of each side's weakest chain beside it, and the largest chain"
)
FORECAST_DOUBTS = _declare(
    "prior_forecast_doubts", (2, 8, 8), "By whether the last move is known, and each side's doubtful stones nearby"
)

PRIOR_CELLS = sum(table.size for table in PRIOR_TABLES)
