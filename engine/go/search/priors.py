"""Growing the tree: a position's moves, each with a prior from the static player's score."""

from ctypes import Structure, c_int64
from typing import Annotated

from engine.go.board import CORNER_BITS, PASS, POINTS, SIDE_BITS, STRIDE, Board, PointBytes, matching, opponent
from engine.go.duty import BARRED, OPTIONAL, is_worth_a_look, standing_of
from engine.go.search.genes import BY_CONTACT, BY_KIND, BY_LAST, BY_LINE, BY_OWN_LAST
from engine.go.search.settings import DOUBLING, POWERS, Constants
from engine.go.search.tree import Node, Tree
from engine.go.static import NEVER, Mind, score_move
from engine.go.survey import ENDGAME, survey_position
from engine.kernels.jit import kernel, struct

_LEAST_SHARE = 10 * DOUBLING  # No move's share is halved more often than this.


@struct
class Grower(Structure):
    """Set `mind`'s table and the rules; `scores` is working space."""

    mind: Mind
    ko_offers_draw: bool
    banned: PointBytes  # The moves to leave out at the root.
    scores: Annotated[list[int], c_int64 * POINTS]


@kernel
def grow(
    tree: Tree, parent: Node, grower: Grower, constants: Constants, board: Board, last: int, own_last: int
) -> None:
    """Give a leaf its children, for which the tree has room."""
    mind, is_root = grower.mind, tree.size == 1
    survey_position(mind.survey, board)
    parent.first_child, best, has_work = tree.size, NEVER, False
    for slot in range(board.empty_count):
        point = board.empties[slot]
        if (is_root and grower.banned[point]) or not is_worth_a_look(mind.survey, board, point):
            continue
        score_move(mind, board, point, NEVER)
        standing = standing_of(mind.survey, board, mind.effect)
        if standing == BARRED:
            continue
        score = mind.tally.score + _for_kind(constants, mind, standing) + _for_place(constants, board, point)
        score += _for_nearness(constants, point, last, own_last)
        grower.scores[point], best = score, max(best, score)
        has_work |= standing != OPTIONAL and mind.effect.liberties.count > 1
        _add_node(tree, point, mind.effect.takes_ko and grower.ko_offers_draw)
    if mind.survey.phase == ENDGAME or not has_work:
        grower.scores[PASS] = NEVER if has_work else best
        _add_node(tree, PASS, False)
    parent.child_count = tree.size - parent.first_child
    _share_out(tree, parent, grower, constants, best)


@kernel
def _add_node(tree: Tree, move: int, offers_draw: bool) -> None:
    node = tree.nodes[tree.size]
    node.move, node.offers_draw = move, offers_draw
    node.child_count = node.visits = 0
    node.value = node.rave_visits = node.rave_value = 0.0
    node.local_visits = node.local_lead = node.usual_lead = 0.0
    tree.size += 1


@kernel
def _for_kind(constants: Constants, mind: Mind, standing: int) -> int:
    effect, bonus = mind.effect, constants.bonus
    is_short = effect.liberties.count == 1
    return (
        bonus[BY_KIND] * (effect.captured > 0)
        + bonus[BY_KIND + 1] * (effect.stones_in_atari > 0 and not is_short)
        + bonus[BY_KIND + 2] * is_short
        + bonus[BY_KIND + 3] * (standing == OPTIONAL)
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
def _share_out(tree: Tree, parent: Node, grower: Grower, constants: Constants, best: int) -> None:
    total = 0.0
    for number in range(parent.first_child, tree.size):
        node = tree.nodes[number]
        gap = best - grower.scores[node.move]
        node.bias = -gap / (gap + constants.prior_range)
        exponent = _LEAST_SHARE - int(min(gap / constants.prior_spread * DOUBLING, _LEAST_SHARE))
        node.share = POWERS[exponent % DOUBLING] << exponent // DOUBLING
        total += node.share
    for number in range(parent.first_child, tree.size):
        tree.nodes[number].share /= total
