"""The search: select a batch of leaves, play each out, and back up the results in order.

Playouts only read what they share, and each has its own seed, so any number of threads gives one tree.
"""

from ctypes import Structure, c_int32, c_int64
from typing import Annotated

from engine.go.critic.forecast import forecast
from engine.go.playouts.local_replies import list_replies
from engine.go.playouts.odds import Policy
from engine.go.playouts.playout import (
    KNOWN_MOVES,
    MAX_DEPTH,
    LastGoodReplies,
    Playout,
    play_out,
    record_move,
    update_replies,
)
from engine.go.playouts.stakes import find_stakes
from engine.go.rules.board import BLACK, FIRST_POINT, PASS, POINTS, WHITE, Board, PointBytes, add_stone, opponent
from engine.go.rules.moves import black_lead
from engine.go.rules.state import PASSED, REPEATED, WAITING, position_hash
from engine.go.search.constants import Constants
from engine.go.search.expansion import expand, promote_urgent
from engine.go.search.locality import Locality, find_local_leads
from engine.go.search.ownership import Ownership, count_owners, update_point_biases
from engine.go.search.prior import Prior, rate_moves
from engine.go.search.tree import (
    DRAW_VALUE,
    MAX_NODES,
    ROOT,
    AmafWeights,
    Tree,
    leader_margin,
    select_child,
    update_amaf,
)
from engine.go.tactics.analysis import analyse_stones
from engine.kernels.jit import kernel, struct
from engine.kernels.rng import seed_rng

MAX_BATCH = 16
BEGIN, SELECT, PLAY_OUT, BACK_UP = 1, 2, 4, 8  # The steps that `advance` can take.

_VISITS_TO_EXPAND = 3  # One fewer with a critic, which has nothing new to say of a leaf that it has seen.
_FEWEST_PLAYOUTS = 1_024  # For a game that looks decided.
_REVIEW_EVERY = 32  # Playouts. A multiple of every batch size.


@struct
class Simulation(Structure):
    """One walk down the tree, and its playout."""

    depth: int
    path: Annotated[list[int], c_int32 * (MAX_DEPTH + 1)]
    positions: Annotated[list[int], c_int64 * (MAX_DEPTH + 1)]  # Their hashes, under contest rules.
    ending: int  # WAITING, unless the game ended inside the tree. Then its playout only tells which stones are dead.
    final_lead: int
    playout: Playout


@struct
class Search(Structure):
    position: Board
    blank: Board  # An empty board of that size, with the ko rule.
    last: int
    own_last: int
    komi: float
    budget: int
    batch: int
    banned: PointBytes  # The moves to leave out at the root.
    policy: Policy
    prior: Prior
    # The fields above are the request. The rest is what the search finds, and its working space.
    root: Board
    seed: int
    simulation_count: int
    is_done: bool
    simulations: Annotated[list[Simulation], Simulation * MAX_BATCH]
    amaf: Annotated[list[AmafWeights], AmafWeights * 2]  # For the moves at even depths, and at odd ones.
    locality: Locality
    ownership: Ownership  # Must be clear at the start, and so must the replies.
    replies: LastGoodReplies
    tree: Tree


def advance(search: Search, steps: int, thread: int, threads: int) -> None:
    """Take some steps. All of a round's together are repeated to the end of the search, or to its next review."""
    if steps & BEGIN:
        _begin(search)
    while True:
        if steps & SELECT:
            search.simulation_count = min(search.batch, search.budget - search.ownership.playouts)
            for number in range(search.simulation_count):
                _select_leaf(search, search.simulations[number], search.ownership.playouts + number)
        if steps & PLAY_OUT:
            for number in range(thread, search.simulation_count, threads):
                play_out(search.simulations[number].playout, search.policy, search.policy, search.replies)
        if steps & BACK_UP:
            for number in range(search.simulation_count):
                _record_result(search, search.simulations[number])
            _review(search)
        if steps != SELECT | PLAY_OUT | BACK_UP or search.is_done or search.ownership.playouts % 1024 == 0:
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
    search.amaf[1].sign = 1 if board.to_move == BLACK else -1
    search.amaf[0].sign = -search.amaf[1].sign
    nodes = search.tree.nodes
    nodes.child_count[ROOT], nodes.visits[ROOT], nodes.value[ROOT] = 0, 0, 0.0
    nodes.forecast[ROOT] = nodes.forecasts[ROOT] = 0.0
    search.tree.size, search.is_done = 1, False


@kernel
def _select_leaf(search: Search, simulation: Simulation, number: int) -> None:
    """Virtual loss: a visit counts as a loss until its result is in, which spreads a batch over the tree."""
    tree, playout, ownership = search.tree, simulation.playout, search.ownership
    board, nodes, node = playout.board, tree.nodes, ROOT
    visits_to_expand = _VISITS_TO_EXPAND - search.prior.critic.is_trained
    playout.board, playout.move_count = search.root, KNOWN_MOVES
    playout.moves[0], playout.moves[1] = search.own_last, search.last
    seed_rng(playout.rng, search.seed * 4_194_301 + number * 0x9E3779B1)
    simulation.depth = 0
    simulation.ending = _ending(search, simulation)
    while simulation.depth < MAX_DEPTH and simulation.ending == WAITING:
        last, own_last = playout.moves[playout.move_count - 1], playout.moves[playout.move_count - 2]
        if nodes.child_count[node] == 0:
            if (simulation.depth and nodes.visits[node] < visits_to_expand) or tree.size > MAX_NODES - POINTS:
                break
            rate_moves(search.prior, board, last, own_last)
            nodes.forecast[node] = -search.prior.lead
            find_stakes(playout.local_replies.stakes, board)
            list_replies(playout.local_replies, search.policy, board, last, own_last)
            promote_urgent(search.prior.moves, playout.local_replies.urgent)
            expand(tree, node, search.prior, search.banned)
        point_bias = ownership.black_bias if board.to_move == BLACK else ownership.white_bias
        child = select_child(tree, node, search.prior.constants, point_bias)
        nodes.visits[node] += 1
        node = child
        simulation.depth += 1
        simulation.path[simulation.depth] = child
        record_move(playout, nodes.move[node])
        simulation.ending = _ending(search, simulation)
    if simulation.ending == PASSED:
        simulation.final_lead = black_lead(board, search.prior.evaluator.analysis.flood)
    if search.prior.critic.is_trained:
        _back_up_forecast(search, simulation, node)
    nodes.visits[node] += 1


@kernel
def _back_up_forecast(search: Search, simulation: Simulation, leaf: int) -> None:
    nodes, board, analysis = search.tree.nodes, simulation.playout.board, search.prior.evaluator.analysis
    sign = 1 if board.to_move == WHITE else -1  # For the side that made the leaf's move.
    if simulation.ending != WAITING:
        nodes.forecast[leaf] = sign * (simulation.final_lead if simulation.ending == PASSED else search.komi)
    elif nodes.visits[leaf] == 0:
        analyse_stones(analysis, board)
        nodes.forecast[leaf] = -forecast(search.prior.critic, analysis, board)
    lead = nodes.forecast[leaf]
    for depth in range(simulation.depth, -1, -1):
        node = simulation.path[depth]
        if depth and nodes.offers_draw[node]:  # The enemy takes the draw if it is behind.
            lead = min(lead, sign * search.komi)
        nodes.forecasts[node] += lead
        lead, sign = -lead, -sign


@kernel
def _ending(search: Search, simulation: Simulation) -> int:
    """Say whether the walk has ended the game: by two passes, or under contest rules by a repeat, which is a draw."""
    playout, depth = simulation.playout, simulation.depth
    if depth >= 2 and playout.moves[playout.move_count - 1] == playout.moves[playout.move_count - 2] == PASS:
        return PASSED
    if search.prior.allows_cycles:
        simulation.positions[depth] = position_hash(playout.board)
        for earlier in range(depth):
            if simulation.positions[earlier] == simulation.positions[depth]:
                return REPEATED
    return WAITING


@kernel
def _record_result(search: Search, simulation: Simulation) -> None:
    playout, mover = simulation.playout, search.root.to_move
    if simulation.ending != WAITING:
        playout.move_count, playout.black_lead = KNOWN_MOVES + simulation.depth, simulation.final_lead
    lead = 0.0 if simulation.ending == REPEATED else playout.black_lead - search.komi
    value = _black_value(search.prior.constants, lead)
    find_local_leads(search.locality, playout.owner, search.root)
    count_owners(search.ownership, playout.owner, search.locality.leads, value, search.root.end)
    update_replies(search.replies, playout, mover, BLACK if lead > 0 else WHITE)
    leaf_mover = mover if simulation.depth % 2 else opponent(mover)
    _back_up(search, simulation, value if leaf_mover == BLACK else 1 - value)


@kernel
def _black_value(constants: Constants, lead: float) -> float:
    win, margin = (lead > 0) - (lead < 0), lead / (abs(lead) + constants.margin_scale)
    return DRAW_VALUE + (win + constants.margin_share * (margin - win)) / 2


@kernel
def _back_up(search: Search, simulation: Simulation, value: float) -> None:
    """Go back through the moves, so that for AMAF a point belongs to the side that played there first."""
    nodes, playout = search.tree.nodes, simulation.playout
    for side in range(2):
        amaf = search.amaf[side]
        for point in range(search.root.end):
            amaf.rave[point] = amaf.local[point] = 0.0
    length = playout.move_count - KNOWN_MOVES
    fade, local_fade = search.prior.constants.rave_fade / length, search.prior.constants.local_fade
    for depth in range(length, 0, -1):
        move = playout.moves[KNOWN_MOVES + depth - 1]
        amaf, enemy_amaf = search.amaf[depth & 1], search.amaf[1 - (depth & 1)]
        soon = local_fade / (local_fade + depth)
        amaf.rave[move], amaf.local[move] = (1 - fade * depth) * (move != PASS), soon * soon * (move != PASS)
        enemy_amaf.rave[move] = enemy_amaf.local[move] = 0.0
        if depth <= simulation.depth:
            node = simulation.path[depth]
            nodes.value[node] += value
            update_amaf(nodes, simulation.path[depth - 1], amaf, value, search.locality.leads)
            # The enemy takes the draw rather than a worse game.
            is_drawn = nodes.offers_draw[node] and nodes.value[node] > DRAW_VALUE * nodes.visits[node]
            value = DRAW_VALUE if is_drawn else 1 - value
    nodes.value[ROOT] += value


@kernel
def _review(search: Search) -> None:
    left = search.budget - search.ownership.playouts
    search.is_done = left == 0
    if search.ownership.playouts % _REVIEW_EVERY == 0:
        update_point_biases(search.ownership, search.prior.constants, search.root.end)
        # The rest could not change the favourite. A reused tree gets half of the budget too, to find the owners.
        is_unbeatable = min(leader_margin(search.tree.nodes), search.ownership.playouts) >= left
        search.is_done = is_unbeatable or _is_lopsided(search)


@kernel
def _is_lopsided(search: Search) -> bool:
    """Has the search had its share of the budget? That is all of it, until one side wins 85% of the playouts."""
    playouts = search.ownership.playouts
    balance = search.ownership.wins / playouts
    return playouts >= max(2 * (1 - balance * balance) * search.budget, _FEWEST_PLAYOUTS)
