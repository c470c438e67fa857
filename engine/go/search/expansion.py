"""Expanding a leaf: its position's moves, each with a prior from the static player's score."""

from ctypes import Structure, c_int64
from typing import Annotated

from engine.go.genes.search import BY_CONTACT, BY_KIND, BY_LAST, BY_LINE, BY_OWN_LAST
from engine.go.playouts.odds import DOUBLING, POWERS
from engine.go.rules.board import CORNER_BITS, PASS, POINTS, SIDE_BITS, STRIDE, Board, PointBytes, matching, opponent
from engine.go.search.constants import Constants
from engine.go.search.tree import Node, Tree
from engine.go.static.evaluator import NEVER, Evaluator, score_move
from engine.go.static.move_filter import BARRED, OPTIONAL, is_candidate, move_class_of
from engine.go.tactics.analysis import ENDGAME, analyse_position
from engine.kernels.jit import kernel, struct

_LEAST_SHARE = 10 * DOUBLING  # No move's share is halved more often than this.


@struct
class Expansion(Structure):
    """Set `evaluator`'s weights and the rules; `scores` is working space."""

    evaluator: Evaluator
    ko_offers_draw: bool
    banned: PointBytes  # The moves to leave out at the root.
    scores: Annotated[list[int], c_int64 * POINTS]


@kernel
def expand(
    tree: Tree, parent: Node, expansion: Expansion, constants: Constants, board: Board, last: int, own_last: int
) -> None:
    """Give a leaf its children, for which the tree has room."""
    evaluator, is_root = expansion.evaluator, tree.size == 1
    analyse_position(evaluator.analysis, board)
    parent.first_child, best, has_work = tree.size, NEVER, False
    for slot in range(board.empty_count):
        point = board.empties[slot]
        if (is_root and expansion.banned[point]) or not is_candidate(evaluator.analysis, board, point):
            continue
        score_move(evaluator, board, point, NEVER)
        move_class = move_class_of(evaluator.analysis, board, evaluator.effect)
        if move_class == BARRED:
            continue
        score = (
            evaluator.score.total + _for_kind(constants, evaluator, move_class) + _for_place(constants, board, point)
        )
        score += _for_nearness(constants, point, last, own_last)
        expansion.scores[point], best = score, max(best, score)
        has_work |= move_class != OPTIONAL and evaluator.effect.liberties.count > 1
        _add_node(tree, point, evaluator.effect.takes_ko and expansion.ko_offers_draw)
    if evaluator.analysis.phase == ENDGAME or not has_work:
        expansion.scores[PASS] = NEVER if has_work else best
        _add_node(tree, PASS, False)
    parent.child_count = tree.size - parent.first_child
    _set_priors(tree, parent, expansion, constants, best)


@kernel
def _add_node(tree: Tree, move: int, offers_draw: bool) -> None:
    node = tree.nodes[tree.size]
    node.move, node.offers_draw = move, offers_draw
    node.child_count = node.visits = 0
    node.value = node.rave_visits = node.rave_value = 0.0
    node.local_visits = node.local_lead = node.usual_lead = 0.0
    tree.size += 1


@kernel
def _for_kind(constants: Constants, evaluator: Evaluator, move_class: int) -> int:
    effect, bonus = evaluator.effect, constants.bonus
    is_short = effect.liberties.count == 1
    return (
        bonus[BY_KIND] * (effect.captured > 0)
        + bonus[BY_KIND + 1] * (effect.stones_in_atari > 0 and not is_short)
        + bonus[BY_KIND + 2] * is_short
        + bonus[BY_KIND + 3] * (move_class == OPTIONAL)
    )


@kernel
def _for_place(constants: Constants, board: Board, point: int) -> int:
    row, column = divmod(point, STRIDE)
    line = min(min(row, column), board.size + 1 - max(row, column))
    contact = _contact(board, point, board.to_move) * 3 + _contact(board, point, opponent(board.to_move))
    return constants.bonus[BY_CONTACT + contact] + (constants.bonus[BY_LINE + line - 1] if line <= 4 else 0)


@kernel
def _contact(board: Board, point: int, colour: int) -> int:
    """2 with a stone of `colour` at a side, else 1 with one at a corner."""
    places = matching(board.shape[point], colour)
    return max(2 * (places & SIDE_BITS != 0), int(places & CORNER_BITS != 0))


@kernel
def _for_nearness(constants: Constants, point: int, last: int, own_last: int) -> int:
    bonus, distance, own_distance = 0, _distance(point, last), _distance(point, own_last)
    if last != PASS and distance <= 10:
        bonus += constants.bonus[BY_LAST + min(distance, 6) - 2 + (distance >= 8)]
    if own_last != PASS and own_distance <= 7:
        bonus += constants.bonus[BY_OWN_LAST + (own_distance >= 5)]
    return bonus


@kernel
def _distance(point: int, other: int) -> int:
    """2 for a side, 3 for a corner, 4 for a jump, 5 for a knight's move: nearly twice the straight line."""
    down, across = abs(point // STRIDE - other // STRIDE), abs(point % STRIDE - other % STRIDE)
    return down + across + max(down, across)


@kernel
def _set_priors(tree: Tree, parent: Node, expansion: Expansion, constants: Constants, best: int) -> None:
    total = 0.0
    for number in range(parent.first_child, tree.size):
        node = tree.nodes[number]
        gap = best - expansion.scores[node.move]
        node.bias = -gap / (gap + constants.prior_range)
        exponent = _LEAST_SHARE - int(min(gap / constants.prior_spread * DOUBLING, _LEAST_SHARE))
        node.share = POWERS[exponent % DOUBLING] << exponent // DOUBLING
        total += node.share
    for number in range(parent.first_child, tree.size):
        tree.nodes[number].share /= total
