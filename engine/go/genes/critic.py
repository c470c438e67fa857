"""The critic's tables, which foretell who will own each point. Only learning reads them, so they change no move.

Each constant is the place of a table's first cell, when the tables are laid end to end. Stones and control are empty,
the mover's or the enemy's.
"""

from functools import partial

from engine.genes import Table
from engine.go.genes.families import declare_table
from engine.go.genes.static import PATTERN, PATTERN_END
from engine.go.tactics.chains import MANY_LIBERTIES
from engine.go.tactics.groups import SAFETY_LEVELS
from engine.go.tactics.influence import FAR

CRITIC_SCALE = 1_000  # A point's ownership is tanh(sum / CRITIC_SCALE).
LEVELS, LINES, PHASES, CHAIN_SIZES = 9, 4, 5, 4

CRITIC_TABLES: list[Table] = []
_declare = partial(declare_table, CRITIC_TABLES, 4_000)

BY_GROUP = _declare(
    "critic_groups",
    (3, 3, SAFETY_LEVELS, PHASES, LINES),
    "By the point's stone, who controls it, that group's eye space, the phase and the line",
)
BY_INFLUENCE = _declare(
    "critic_influence", (3, LEVELS, LEVELS, LINES), "By the stone, each side's influence and the line"
)
BY_SHAPE = _declare(
    "critic_shapes", (PATTERN_END - PATTERN, 3, 2), "By the 3x3 pattern, the stone, and whether its group is weak"
)
BY_CHAIN = _declare(
    "critic_chains",
    (2, MANY_LIBERTIES + 2, CHAIN_SIZES, SAFETY_LEVELS),
    "For a stone: by its side, its chain's liberties or ladder, the chain's size and the group's eye space",
)
BY_DISTANCE = _declare(
    "critic_distance", (FAR + 1, FAR + 1, LINES), "For an empty point: by each side's nearest stone, and the line"
)
BY_WEAKNESS = _declare(
    "critic_weakness", (3, 3, LEVELS, LEVELS), "By the stone, the control, and the influence of each side's weak groups"
)
BY_GROUND = _declare(
    "critic_ground",
    (3, 3, LEVELS, LEVELS, 3),
    "By the stone, the control, each side's territory nearby, and roughly the group's eye space",
)
