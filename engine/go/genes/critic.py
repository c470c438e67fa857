"""The critic's tables, which foretell who will own each point.

The critic takes several looks at a position. The first sees the stones, and each later one what the look before made
of them. Each constant is the place of a table's first cell, when the tables are laid end to end.
"""

from functools import partial

from engine.genes import Table
from engine.go.genes.families import declare_table
from engine.go.genes.static import PATTERN, PATTERN_END
from engine.go.tactics.chains import MANY_LIBERTIES
from engine.go.tactics.influence import FAR

LOOKS = 4
INFLUENCES, LINES, PHASES, SIZES, ROOMS = 9, 4, 10, 6, 12
LIBERTIES = MANY_LIBERTIES + 1

CRITIC_TABLES: list[Table] = []
_first = partial(declare_table, CRITIC_TABLES, 1_200)


def _later(name: str, shape: tuple[int, ...], meaning: str) -> int:
    return _first(name, (LOOKS - 1, *shape), meaning)


# The first look, at each point and at each chain
BY_INFLUENCE = _first(
    "critic_influence", (3, INFLUENCES, INFLUENCES, LINES), "By the stone, each side's influence and the line"
)
BY_PHASE = _first(
    "critic_phase", (3, INFLUENCES, INFLUENCES, PHASES), "By the stone, each side's influence and the phase"
)
BY_DISTANCE = _first("critic_distance", (FAR + 1, FAR + 1, LINES), "By each side's nearest stone, and the line")
BY_LIFE = _first("critic_life", (3, 4, 4), "By the stone, and whether each side encloses it or has it for certain")
BY_SHAPE = _first("critic_shapes", (PATTERN_END - PATTERN, 3), "By the 3x3 pattern and the stone")
BY_LIBERTIES = _first(
    "critic_liberties",
    (2, LIBERTIES + 1, LIBERTIES, SIZES),
    "By a chain's side, its liberties or ladder, the fewest liberties of an enemy beside it, and its size",
)
BY_EYES = _first(
    "critic_eyes", (2, LIBERTIES, 3, 5), "By its side, its liberties, and how many are eyes and how many enclosed"
)
BY_WAYS_OUT = _first(
    "critic_ways_out", (2, LIBERTIES, 5, 4), "By its side, its liberties, how many it shares, and the most open of them"
)
BY_PRESSURE = _first(
    "critic_pressure",
    (2, LIBERTIES, INFLUENCES, SIZES),
    "By its side, its liberties, the enemy's influence on them, and its size",
)

# The later looks
BY_WALLS = _later("critic_walls", (3, 16, 16), "By the stone, its hold, and the hold of the chains that wall it in")
BY_AREA = _later("critic_area", (3, 16, 16), "By the stone, its hold, and the hold of the area around")
BY_REGION = _later("critic_region", (3, 8, 8, PHASES), "By the stone, its hold, that of a wider area, and the phase")
BY_SIDES = _later(
    "critic_sides", (3, 8, 4, 4, LINES), "By the stone, its hold, the best and the worst hold beside it, and the line"
)
BY_ROOM = _later(
    "critic_room", (3, 8, ROOMS, ROOMS), "By the stone, its hold, and the room for eyes that each side can reach"
)
BY_RACE = _later(
    "critic_race",
    (2, 8, 8, 5, 5),
    "By a chain's side, its hold and that of the weakest enemy beside it, and the liberties of both",
)
BY_FRIENDS = _later(
    "critic_friends", (2, 8, 8, 8, 3), "By its side, its hold, its two best shared liberties, and its liberties"
)
BY_BREATH = _later(
    "critic_breath", (2, 8, 8, LIBERTIES), "By its side, its hold, its hold on its liberties, and their number"
)
BY_REFUGE = _later(
    "critic_refuge", (2, 8, 10, SIZES), "By its side, its hold, how much safer its liberties are than it, and its size"
)

CRITIC_CELLS = sum(table.size for table in CRITIC_TABLES)
