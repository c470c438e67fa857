"""Expanding a leaf: it gets a child for each move, with that move's prior and progressive bias."""

import math

from engine.go.playouts.candidates import CandidateMoves
from engine.go.playouts.odds import DOUBLING, POWERS
from engine.go.rules.board import PASS, PointBytes
from engine.go.search.constants import Constants
from engine.go.search.prior import Prior, RatedMoves
from engine.go.search.tree import Tree
from engine.go.static.evaluator import NEVER
from engine.go.tactics.analysis import ENDGAME
from engine.kernels.jit import kernel

_LEAST_SHARE = 10 * DOUBLING  # No move's share is halved more often than this.
_URGENT_LEAD = 2 * DOUBLING  # Over the best rating.


@kernel
def promote_urgent(moves: RatedMoves, urgent: CandidateMoves) -> None:
    """Rate the playouts' urgent replies first, so that the tree reads a fight no worse than its playouts do."""
    top = best_rating(moves) + _URGENT_LEAD
    for place in range(urgent.count):
        for number in range(moves.count):
            if moves.points[number] == urgent.points[place]:
                moves.ratings[number] = max(moves.ratings[number], top)


@kernel
def best_rating(moves: RatedMoves) -> float:
    best = -math.inf
    for number in range(moves.count):
        best = max(best, moves.ratings[number])
    return best


@kernel
def share_at(gap: float) -> int:
    """Return the odds of a move whose rating is `gap` below the best."""
    exponent = _LEAST_SHARE - int(min(gap, _LEAST_SHARE))
    return int(POWERS[exponent % DOUBLING] << exponent // DOUBLING)


@kernel
def expand(tree: Tree, parent: int, prior: Prior, banned: PointBytes) -> None:
    """Add the moves that `prior` has just rated, but at the root not the `banned` ones. The tree has room for them."""
    moves, is_root, best = prior.moves, tree.size == 1, best_rating(prior.moves)
    nodes, first = tree.nodes, tree.size
    for number in range(moves.count):
        if not (is_root and banned[moves.points[number]]):
            offers_draw = prior.allows_cycles and moves.takes_ko[number] != 0
            _add_node(tree, prior.constants, moves.points[number], best - moves.ratings[number], offers_draw)
    has_work = moves.has_work and tree.size > first
    if prior.evaluator.analysis.phase == ENDGAME or not has_work:
        _add_node(tree, prior.constants, PASS, -float(NEVER) * has_work, False)
    nodes.first_child[parent], nodes.child_count[parent] = first, tree.size - first
    total = 0.0
    for node in range(first, tree.size):
        total += nodes.share[node]
    for node in range(first, tree.size):
        nodes.share[node] /= total


@kernel
def _add_node(tree: Tree, constants: Constants, move: int, gap: float, offers_draw: bool) -> None:
    """`gap` is how far the move's rating is below the best."""
    nodes, node = tree.nodes, tree.size
    nodes.move[node], nodes.offers_draw[node] = move, offers_draw
    nodes.bias[node] = -gap / (gap + constants.prior_range)
    nodes.share[node] = share_at(gap * constants.rating_contrast)
    nodes.child_count[node] = nodes.visits[node] = 0
    nodes.value[node] = nodes.rave_visits[node] = nodes.rave_value[node] = 0.0
    nodes.local_visits[node] = nodes.local_lead[node] = nodes.usual_lead[node] = 0.0
    nodes.forecast[node] = nodes.forecasts[node] = 0.0
    tree.size += 1
