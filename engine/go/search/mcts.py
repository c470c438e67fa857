"""The search: pick a batch of leaves, play each out, and learn from the results in order.

Playouts only read what they share, and each has its own seed, so any number of threads gives one tree.
"""

from ctypes import Structure, c_int32
from typing import Annotated

from engine.go.board import BLACK, FIRST_POINT, PASS, POINTS, WHITE, Board, add_stone, opponent
from engine.go.rules import black_lead
from engine.go.search.locality import Locality, find_local_leads
from engine.go.search.ownership import Ownership, map_terrain, note_owners
from engine.go.search.priors import Grower, grow
from engine.go.search.rollout import KNOWN_MOVES, MAX_DEPTH, Replies, Rollout, learn_replies, record_move, roll_out
from engine.go.search.settings import Constants, Policy
from engine.go.search.tree import DRAW_VALUE, MAX_NODES, Claims, Tree, credit_siblings, leader_margin, most_urgent_child
from engine.kernels.jit import kernel, struct
from engine.kernels.rng import seed_rng

MAX_BATCH = 16
BEGIN, PICK, PLAY_OUT, LEARN = 1, 2, 4, 8  # The steps that `advance` can take.

_VISITS_TO_GROW = 3
_FEWEST_PLAYOUTS = 1_024  # For a game that looks decided.
_REVIEW_EVERY = 32  # Playouts. A multiple of every batch size.


@struct
class Trial(Structure):
    """One walk down the tree, and its playout."""

    depth: int
    path: Annotated[list[int], c_int32 * (MAX_DEPTH + 1)]
    is_over: bool  # Two passes ended the game inside the tree. Its playout only tells which stones are dead.
    final_lead: int
    rollout: Rollout


@struct
class Search(Structure):
    position: Board
    blank: Board  # An empty board of that size, with the ko rule.
    last: int
    own_last: int
    komi: float
    budget: int
    batch: int
    constants: Constants
    policy: Policy
    grower: Grower
    # The fields above are the question. The rest is what the search finds, and its working space.
    root: Board
    seed: int
    trial_count: int
    is_done: bool
    trials: Annotated[list[Trial], Trial * MAX_BATCH]
    claims: Annotated[list[Claims], Claims * 2]  # For the moves at even depths, and at odd ones.
    locality: Locality
    ownership: Ownership  # Must be clear at the start, and so must the replies.
    replies: Replies
    tree: Tree


def advance(search: Search, steps: int, thread: int, threads: int) -> None:
    """Take some steps. All of a round's together are repeated to the end of the search, or to its next review."""
    if steps & BEGIN:
        _begin(search)
    while True:
        if steps & PICK:
            search.trial_count = min(search.batch, search.budget - search.ownership.playouts)
            for number in range(search.trial_count):
                _pick_leaf(search, search.trials[number], search.ownership.playouts + number)
        if steps & PLAY_OUT:
            for number in range(thread, search.trial_count, threads):
                roll_out(search.trials[number].rollout, search.policy, search.policy, search.replies)
        if steps & LEARN:
            for number in range(search.trial_count):
                _learn(search, search.trials[number])
            _review(search)
        if steps != PICK | PLAY_OUT | LEARN or search.is_done or search.ownership.playouts % 1024 == 0:
            return


@kernel
def _begin(search: Search) -> None:
    """Set the stones out afresh, so that nothing depends on the order in which the game placed them."""
    search.root, search.seed = search.blank, search.position.to_move
    board = search.root
    board.to_move, board.ko = search.position.to_move, search.position.ko
    for point in range(FIRST_POINT, board.end):
        stone = search.position.stone[point]
        search.seed = (search.seed * 1_000_003 + stone) & (1 << 40) - 1
        if stone in (BLACK, WHITE):
            add_stone(board, point, stone)
    search.claims[1].sign = 1 if board.to_move == BLACK else -1
    search.claims[0].sign = -search.claims[1].sign
    root = search.tree.nodes[0]
    root.child_count, root.visits, root.value = 0, 0, 0.0
    search.tree.size, search.is_done = 1, False


@kernel
def _pick_leaf(search: Search, trial: Trial, number: int) -> None:
    """A visit counts at once, as a loss until its result is in, which spreads a batch over the tree."""
    tree, rollout, ownership = search.tree, trial.rollout, search.ownership
    board, node = rollout.board, tree.nodes[0]
    rollout.board, rollout.move_count = search.root, KNOWN_MOVES
    rollout.moves[0], rollout.moves[1] = search.own_last, search.last
    seed_rng(rollout.rng, search.seed * 4_194_301 + number * 0x9E3779B1)
    trial.depth, trial.is_over = 0, False
    while trial.depth < MAX_DEPTH and not trial.is_over:
        last, own_last = rollout.moves[rollout.move_count - 1], rollout.moves[rollout.move_count - 2]
        if node.child_count == 0:
            if (trial.depth and node.visits < _VISITS_TO_GROW) or tree.size > MAX_NODES - POINTS:
                break
            grow(tree, node, search.grower, search.constants, board, last, own_last)
        terrain = ownership.black_terrain if board.to_move == BLACK else ownership.white_terrain
        child = most_urgent_child(tree, node, search.constants, terrain)
        node.visits += 1
        node = tree.nodes[child]
        trial.is_over = trial.depth > 0 and last == PASS and node.move == PASS
        trial.depth += 1
        trial.path[trial.depth] = child
        record_move(rollout, node.move)
    node.visits += 1
    if trial.is_over:
        trial.final_lead = black_lead(board, search.grower.mind.survey.flood)


@kernel
def _learn(search: Search, trial: Trial) -> None:
    rollout, mover = trial.rollout, search.root.to_move
    if trial.is_over:
        rollout.move_count, rollout.black_lead = KNOWN_MOVES + trial.depth, trial.final_lead
    lead = rollout.black_lead - search.komi
    value = _black_value(search.constants, lead)
    find_local_leads(search.locality, rollout.owner, search.root)
    note_owners(search.ownership, rollout.owner, search.locality.leads, value, search.root.end)
    learn_replies(search.replies, rollout, mover, BLACK if lead > 0 else WHITE)
    leaf_mover = mover if trial.depth % 2 else opponent(mover)
    _back_up(search, trial, value if leaf_mover == BLACK else 1 - value)


@kernel
def _black_value(constants: Constants, lead: float) -> float:
    win, margin = (lead > 0) - (lead < 0), lead / (abs(lead) + constants.margin_scale)
    return DRAW_VALUE + (win + constants.margin_share * (margin - win)) / 2


@kernel
def _back_up(search: Search, trial: Trial, value: float) -> None:
    """Go back through the moves, so that the first to play on a point has the claim to it."""
    tree, rollout = search.tree, trial.rollout
    for side in range(2):
        claims = search.claims[side]
        for point in range(search.root.end):
            claims.rave[point] = claims.local[point] = 0.0
    length = rollout.move_count - KNOWN_MOVES
    fade, local_fade = search.constants.rave_fade / length, search.constants.local_fade
    for depth in range(length, 0, -1):
        move = rollout.moves[KNOWN_MOVES + depth - 1]
        claims, enemy_claims = search.claims[depth & 1], search.claims[1 - (depth & 1)]
        soon = local_fade / (local_fade + depth)
        claims.rave[move], claims.local[move] = (1 - fade * depth) * (move != PASS), soon * soon * (move != PASS)
        enemy_claims.rave[move] = enemy_claims.local[move] = 0.0
        if depth <= trial.depth:
            node = tree.nodes[trial.path[depth]]
            node.value += value
            credit_siblings(tree, tree.nodes[trial.path[depth - 1]], claims, value, search.locality.leads)
            # The enemy takes the draw rather than a worse game.
            value = DRAW_VALUE if node.offers_draw and node.value > DRAW_VALUE * node.visits else 1 - value
    tree.nodes[0].value += value


@kernel
def _review(search: Search) -> None:
    left = search.budget - search.ownership.playouts
    search.is_done = left == 0
    if search.ownership.playouts % _REVIEW_EVERY == 0:
        map_terrain(search.ownership, search.constants, search.root.end)
        is_unbeatable = leader_margin(search.tree) >= left  # The rest could not change the favourite.
        search.is_done = is_unbeatable or _is_lopsided(search)


@kernel
def _is_lopsided(search: Search) -> bool:
    """Has the search had its share of the budget? That is all of it, until one side wins 85% of the playouts."""
    playouts = search.ownership.playouts
    balance = search.ownership.wins / playouts
    return playouts >= max(2 * (1 - balance * balance) * search.budget, _FEWEST_PLAYOUTS)
