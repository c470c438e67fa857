"""The genes of the playout policy. Each gives the odds of a kind of move, and every 100 doubles them."""

from engine.go.genes.families import GeneSet
from engine.go.tactics.patterns import PATTERN_NAMES

PLAYOUT_GENES = GeneSet(limit=1_200)
_odds = PLAYOUT_GENES.declare

_STONES = ("1", "2", "3+")
_LEFT = ("1", "2", "3+")
_FEW = ("2", "3")

# A playout first draws among the tactical replies to the last move, each with odds of 1 to 8 at first.
CAPTURE_LAST = _odds(
    "playout_capture_{}_{}",
    "captures the last move's chain of {} stones, which would have {} liberties if it ran",
    _STONES,
    _LEFT,
)
CAPTURE_KO = _odds("playout_capture_ko", "captures the last move as a ko")
FOLLOW_UP = _odds(
    "playout_follow_up_{}_{}",
    "captures {} stones that the player's own last move put in atari, and that would have {} liberties if they ran",
    _STONES,
    _LEFT,
)
RESCUE = _odds("playout_rescue_{}", "frees {} stones from atari by a capture", _STONES)
RUN = _odds(
    "playout_run_{}_{}",
    "runs from atari with {} stones, which are then {} (caught or chased: in a ladder)",
    _STONES,
    ("caught", "chased", "free"),
)
ATARI_LAST = _odds(
    "playout_atari_{}_{}",
    "puts the last move's chain of {} stones in atari, which has {} liberties if it runs",
    _STONES,
    _LEFT,
)
EXTEND = _odds(
    "playout_extend_{}_{}_{}",
    "extends a chain of {} stones that the last move left with {} liberties, and their number {}",
    _STONES,
    _FEW,
    ("stays", "rises"),
)
RACE = _odds(
    "playout_race_{}_{}",
    "fights a capturing race of {} liberties against {} (vital: on a point where the enemy would gain liberties)",
    _FEW,
    ("1", "2", "2-vital", "3", "3-vital"),
)
NAKADE = _odds(
    "playout_vital_{}_{}",
    "is a nakade in an eye space of {} points, and touches {} of them",
    ("3", "4", "5", "6"),
    ("2", "3", "4"),
)

# Failing those, it draws among the points that touch the last move, likewise.
TOUCH = _odds("playout_touch_{}", "touches the last move at its {} (times the pattern's factor)", ("side", "corner"))

# Failing those, it draws any point. These are the odds that a drawn move is played, and not drawn again.
FAR_TACTIC = _odds(
    "playout_far_{}", "is away from the last move, and {} (times the pattern's factor)", ("captures", "runs")
)
SACRIFICE = _odds(
    "playout_self_atari_{}_{}",
    "is a self-atari of {} stones (lumped: a nakade shape of 4 to 6; strung: any that cannot kill), and is {}",
    ("1", "2", "3", "lumped", "strung"),
    ("quiet", "threatening"),
)

NEAR_PATTERN = _odds(
    "playout_near_{}", "touches the last move, and has the 3x3 pattern {} around it", tuple(PATTERN_NAMES), step=60
)
FAR_PATTERN = _odds(
    "playout_away_{}", "is away from the last move, and has the 3x3 pattern {} around it", tuple(PATTERN_NAMES), step=60
)
