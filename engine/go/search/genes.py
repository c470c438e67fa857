"""The weights of the playout policy and the constants of the search, declared once.

Unless its meaning says otherwise, a gene is a factor: every 100 doubles something, and 0 leaves it as it is.
"""

from engine.go.families import GeneTable
from engine.go.genes import STATIC_TABLE
from engine.go.patterns import PATTERN_NAMES

POLICY_TABLE, SEARCH_TABLE = GeneTable(limit=1_200), GeneTable(limit=800)
_odds, _constant = POLICY_TABLE.declare, SEARCH_TABLE.declare

_STONES = ("1", "2", "3+")
_LEFT = ("1", "2", "3+")
_FEW = ("2", "3")

# A playout first draws among the tactical answers to the last move, each with odds of 1 to 8 at first.
TAKE = _odds(
    "playout_capture_{}_{}", "captures the last move's {} stones, which would run to {} liberties", _STONES, _LEFT
)
TAKE_KO = _odds("playout_capture_ko", "captures the last move as a ko")
FOLLOW_UP = _odds(
    "playout_follow_up_{}_{}", "captures {} stones left in atari, which would run to {} liberties", _STONES, _LEFT
)
RESCUE = _odds("playout_rescue_{}", "frees {} stones from atari by a capture", _STONES)
RUN = _odds("playout_run_{}_{}", "runs with {} stones from atari, {}", _STONES, ("caught", "chased", "free"))
CHASE = _odds("playout_atari_{}_{}", "puts the last move's {} stones in atari, to run to {} liberties", _STONES, _LEFT)
STRETCH = _odds(
    "playout_extend_{}_{}_{}",
    "extends {} stones, pressed to {} liberties, whose count {}",
    _STONES,
    _FEW,
    ("stays", "rises"),
)
RACE = _odds(
    "playout_race_{}_{}",
    "for a chain pressed to {} liberties, attacks one of {} (vital: where that would gain)",
    _FEW,
    ("1", "2", "2-vital", "3", "3-vital"),
)
NAKADE = _odds(
    "playout_vital_{}_{}",
    "takes the heart of an eye of {} points, beside {} of them",
    ("3", "4", "5", "6"),
    ("2", "3", "4"),
)

# Failing those, it draws among the points that touch the last move, likewise.
TOUCH = _odds("playout_touch_{}", "touches the last move at its {} (times the pattern's factor)", ("side", "corner"))

# Failing those, it draws any point. These are the odds that a drawn move is played, and not drawn again.
FAR_TACTIC = _odds("playout_far_{}", "elsewhere, {} (times the pattern's factor)", ("captures", "runs"))
SACRIFICE = _odds(
    "playout_self_atari_{}_{}",
    "leaves {} stones in atari, as a {} move",
    ("1", "2", "3", "lumped", "strung"),
    ("quiet", "threatening"),
)
KILLING_SACRIFICES = [f"playout_self_atari_{stones}_threatening" for stones in ("1", "2", "3", "lumped")]

NEAR_PATTERN = _odds("playout_near_{}", "touches the last move, with {} around it", tuple(PATTERN_NAMES), step=60)
FAR_PATTERN = _odds("playout_away_{}", "elsewhere, has {} around it", tuple(PATTERN_NAMES), step=60)

# How the search's playouts differ from the policy that plays best alone
NEAR_CONTRAST = _constant("search_near_contrast", "the contrast among the playouts' patterns by the last move", step=50)
FAR_CONTRAST = _constant("search_away_contrast", "the contrast among the playouts' patterns elsewhere", step=70)
NEAR_ODDS = _constant("search_near_odds", "the odds of every playout move that touches the last", step=200)
TACTIC_ODDS = _constant("search_tactic_odds", "the odds of every other answer in a playout")
REPLY_ODDS = _constant("search_reply_odds", "the odds of the reply that last won against this move", step=200)

# A playout's value
MARGIN_SHARE = _constant("search_margin_share", "how much the margin counts beside the win (1 to 8)", step=150)
MARGIN_SCALE = _constant("search_margin_scale", "the margin that is worth half of the largest (the board's width)")

# Choosing a move to try
RAVE_TRUST = _constant(
    "search_rave_trust", "the visits at which a move's own results equal its RAVE results (1,000)", step=150
)
RAVE_FADE = _constant("search_rave_fade", "how much less a late move counts for RAVE than an early one", step=150)
EVEN_VISITS = _constant(
    "search_even_visits", "the imagined visits, at the position's value, that a move starts with (8)"
)
EXPLORATION = _constant("search_exploration", "the urge to try moves by their share of the prior (0.25)")
LEAN = _constant("search_lean", "the most value that a poor prior costs a move (0.25)", step=70)
LEAN_VISITS = _constant("search_lean_visits", "the visits to a position over which that cost fades (300)", step=150)

# Priors. Their unit is the typical size of the static player's weights.
PRIOR_SPREAD = _constant(
    "search_prior_spread", "the gap to the best score that halves a move's share (1 unit)", step=70
)
PRIOR_RANGE = _constant("search_prior_range", "the gap to the best score that costs half of the lean (4 units)")
PRIOR_GAIN = _constant(
    "search_gain_{}",
    "the weight in a prior of the static player's genes for {}",
    ("lines", "fights", "liberties", "links", "eyes", "influence", "groups", "ko", "patterns"),
    step=50,
)
PRIOR_LOAN = _constant(
    "search_loan_{}",
    "adds hundredths of a unit to a score, for each doubling in the playouts' {} pattern",
    ("near", "away"),
    step=15,
)
_REACHES = ("2", "3", "4", "5", "6-7", "8-10")
BY_LAST = _constant("search_last_{}", "adds likewise, {} from the last move", _REACHES, step=60)
BY_OWN_LAST = _constant(
    "search_own_last_{}", "adds likewise, {} from the mover's own last move", ("2-4", "5-7"), step=50
)
BY_KIND = _constant(
    "search_prior_{}", "adds likewise, for a move of the kind: {}", ("capture", "escape", "self-atari", "at-home")
)
BY_LINE = _constant("search_line_{}", "adds likewise, on line {} from the edge", ("1", "2", "3", "4"), step=60)
BY_CONTACT = _constant(
    "search_contact_{}_{}",
    "adds likewise, with an own stone {} and an enemy's {}",
    ("apart", "diagonal", "beside"),
    ("apart", "diagonal", "beside"),
    step=60,
)
BY_OWNER = _constant(
    "search_ground_{}",
    "adds hundredths of the lean, on ground that the playouts find {}",
    ("lost", "theirs", "ours", "safe"),
    step=15,
)
BY_STAKE = _constant(
    "search_stake", "adds hundredths of the lean, times how far owning the point goes with winning", step=50
)

# Judging each part of the board on its own
LOCAL_TABLE = GeneTable(limit=1_500, added=True)
_local = LOCAL_TABLE.declare

LOCAL_GAIN = _local(
    "local_gain", "adds thousandths to a RAVE value, times the lead that the move gains around it", step=250
)
LOCAL_FADE = _local("local_fade", "the moves after which a playout's move counts a quarter for that gain (50)")
LOCAL_STAKE = _local(
    "local_stake", "adds hundredths of the lean, times how far owning the point goes with leading around it"
)
LOCAL_SACRIFICE = _local(
    "local_sacrifice", "the percentage of a playout's passes that give way to a sacrifice that may kill", step=25
)

GO_GENES = [*STATIC_TABLE.genes, *POLICY_TABLE.genes, *SEARCH_TABLE.genes, *LOCAL_TABLE.genes]
