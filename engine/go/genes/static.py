"""Every weight of the static player, declared once. A move's score is a sum of weights times amounts.

Each constant is the place of a family's first gene; the rest follow, the last axis turning fastest.
"""

from engine.go.genes.families import GeneSet
from engine.go.tactics.patterns import PATTERN_NAMES

STATIC_GENES = GeneSet(limit=10_000)
_declare = STATIC_GENES.declare

_SIZES = ("1", "2", "3-5", "6+")
_PHASES = ("opening", "middlegame", "endgame")
_LINES = ("1", "2", "3", "4", "5+")
_SAFETIES = ("eyeless", "cramped", "unsettled", "roomy", "safe")
_STRENGTHS = ("none", "faint", "some", "strong", "full")
_DISTANCES = ("5+", "4", "3", "2", "1")
_RELATIONS = ("own", "enemy")

PASS_SCORE = _declare("pass", "is a pass. A move inside the player's own territory must score more than this")

# Line and phase
LINE = _declare("line_{}_{}", "is played in the {}, on line {} from the edge", _PHASES, _LINES)
CORNER = _declare("corner_{}", "takes the {} point of an empty corner", ("3-3", "3-4", "4-4"))

# Captures, ataris and escapes
CAPTURE = _declare("capture_{}", "captures {} stones", _SIZES)
CAPTURE_DOOMED = _declare("capture_doomed", "captures only stones that could not have escaped")
CAPTURE_RESCUES = _declare("capture_rescues_{}", "frees {} own stones from atari by a capture", _SIZES)
ATARI = _declare("atari_{}", "puts {} stones in atari", _SIZES)
DOUBLE_ATARI = _declare("atari_double", "puts two chains in atari at once")
ESCAPE = _declare("escape_{}", "leads {} own stones out of atari", _SIZES)

# Ladders
LADDER_CATCHES = _declare("ladder_catches_{}", "starts a ladder that catches {} stones", _SIZES)
LADDER_DEFENDS = _declare("ladder_defends_{}", "saves {} own stones that a ladder threatens", _SIZES)
LADDER_RUNS = _declare("ladder_runs", "runs from atari into a ladder that works")
LADDER_ENTERS = _declare("ladder_enters", "leaves two liberties and can be caught in a ladder")

# Self-atari
SELF_ATARI = _declare("self_atari_{}", "leaves its own chain of {} stones in atari", _SIZES)
THROW_IN = _declare("self_atari_throw_in", "is a self-atari that also puts the enemy in atari")

# Liberties
LIBERTIES = _declare("liberties_{}", "leaves its chain {} liberties", ("2", "3", "4", "5", "6+"))
LIBERTY_CHANGE = _declare(
    "liberties_from_{}_{}",
    "extends a chain that has {} liberties, and their number {} (leaps: by two or more)",
    ("2", "3", "4"),
    ("falls", "stays", "rises", "leaps"),
)
SQUEEZE = _declare("squeeze_{}_{}", "takes one of {} liberties from a chain whose group is {}", ("3", "4"), _SAFETIES)

# Cuts and connections
CONNECT_CHAINS = _declare("connect_chains", "joins chains, where the enemy could have played safely")
CONNECT_PROTECTED = _declare("connect_protected", "joins chains, where an enemy stone would be in atari")
CUT_CHAINS = _declare("cut_chains", "cuts between enemy chains")
CONNECT_GROUPS = _declare("connect_groups_{}", "connects two own groups, of which the weaker is {}", _SAFETIES)
CUT_GROUPS = _declare("cut_groups_{}", "separates two enemy groups, of which the weaker is {}", _SAFETIES)
JUMP = _declare(
    "jump_from_{}", "is a one-point jump from an {} stone (counted once for each such stone)", _RELATIONS, step=50
)
LONG_JUMP = _declare(
    "long_jump_from_{}", "is a two-point jump from an {} stone (counted once for each such stone)", _RELATIONS, step=50
)
KNIGHT = _declare(
    "knight_from_{}", "is a knight's move from an {} stone (counted once for each such stone)", _RELATIONS, step=50
)

# Eyes
EYE_MAKES = _declare("eye_makes_{}", "completes or secures an eye of a group that is {}", _SAFETIES)
EYE_SPOILS = _declare("eye_spoils_{}", "stops or falsifies an eye of an enemy group that is {}", _SAFETIES)
EYE_FILLS_FALSE = _declare("eye_fills_false", "fills an own false eye, with no chain there in atari")
VITAL_POINT = _declare("eye_vital_{}", "is a vital point in the eye space of a weak {} group (by 0 to 3)", _RELATIONS)

# Influence and territory
INFLUENCE = _declare(
    "influence_{}_{}", "is where the player's influence is {}, and the enemy's is {}", _STRENGTHS, _STRENGTHS
)
DISTANCE = _declare(
    "distance_{}_{}",
    "is {} steps from the nearest own stone, and {} from the nearest enemy stone",
    _DISTANCES,
    _DISTANCES,
)
GROUND = _declare(
    "ground_{}_{}", "is played in the {}, near {} territory (by 0 to 28)", _PHASES, ("open", *_RELATIONS), step=10
)
FILLS_TERRITORY = _declare("territory_fills_own", "is in an own region that holds no enemy stone")

# Weak groups
INSIDE = _declare("inside_{}_{}", "is in the area of an {} group that is {}", _RELATIONS, _SAFETIES)
BESIDE = _declare("beside_{}_{}", "touches {} groups, of which the weakest is {}", _RELATIONS, _SAFETIES)
NEAR_WEAK = _declare("near_weak_{}", "is near weak {} stones (by 0 to 16)", _RELATIONS, step=20)
ROOM = _declare("room_for_weak_{}", "is near both weak {} stones and open space (by 0 to 28)", _RELATIONS, step=20)

# Ko
KO_TAKES = _declare("ko_takes", "takes a ko")
KO_FILLS = _declare("ko_fills", "fills a ko that the enemy could take")
KO_THREAT = _declare("ko_threat", "gives atari while the ko rule bars a recapture")

PATTERN = _declare("pattern_{}", "has the 3x3 pattern {} around it", tuple(PATTERN_NAMES), step=30)
PATTERN_END = len(STATIC_GENES.genes)

# New features go here, with `added=True`. Stored tables have a column for each gene above, so those never move.

STATIC_GENE_COUNT = len(STATIC_GENES.genes)
