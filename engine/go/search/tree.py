"""The search tree: its nodes, the selection rule, and the RAVE statistics."""

import math
from ctypes import Structure, c_float, c_int16, c_int32
from typing import Annotated

from engine.go.rules.board import POINTS
from engine.go.search.constants import Constants
from engine.go.search.locality import WHOLE, Leads
from engine.kernels.jit import kernel, struct

MAX_NODES = 12_000_000  # A full tree stops growing, and the playouts go on.
DRAW_VALUE = 0.5
_GAINLESS_VISITS = 3  # Virtual visits, which damp a local gain that rests on few real ones.

Count = Annotated[int, c_int32]
Short = Annotated[int, c_int16]
Amount = Annotated[float, c_float]
PointAmounts = Annotated[list[float], c_float * POINTS]


@struct
class Node(Structure):
    """A move. Values run from 0 to 1, for the side that makes it."""

    move: Short
    child_count: Short
    first_child: Count
    visits: Count
    value: Amount  # The sum over its visits.
    rave_visits: Amount  # Playouts in which its side made this move first, at any later time.
    rave_value: Amount
    local_visits: Amount  # Likewise, but those in which it came soon count most.
    local_lead: Amount  # Its side's, around the move, summed over those
    usual_lead: Amount  # and over all of its parent's playouts.
    bias: Amount  # From 0 for the best prior, down towards -1.
    share: Amount  # Of its siblings' prior.
    offers_draw: bool  # It takes a ko that the enemy may take straight back.


@struct
class Tree(Structure):
    """The root is the first node. Siblings lie side by side."""

    size: int
    nodes: Annotated[list[Node], Node * MAX_NODES]


@struct
class AmafWeights(Structure):
    """All moves as first: how much one playout counts for a side's move on each point, if it played there first."""

    sign: int  # 1 for Black, -1 for White.
    rave: PointAmounts
    local: PointAmounts


@kernel
def select_child(tree: Tree, parent: Node, constants: Constants, point_bias: PointAmounts) -> int:
    """Return the child with the best sum of its value (RAVE), its progressive bias and its exploration term (PUCT).

    `point_bias` adds to the bias of a move on each point.
    """
    even = constants.even_visits * (1 - (parent.value + DRAW_VALUE) / (parent.visits + 1))
    bias_weight = constants.bias_weight * math.sqrt(constants.bias_visits / (constants.bias_visits + parent.visits))
    exploration = constants.exploration * math.sqrt(parent.visits + 1)
    rave_bias = 1 / constants.rave_trust
    each = 1 / (parent.visits + 1)
    best, best_priority = 0, -math.inf
    for number in range(parent.first_child, parent.first_child + parent.child_count):
        node = tree.nodes[number]
        trust = 1 + node.rave_visits * rave_bias  # A visit outweighs more RAVE results as those pile up.
        gain = (node.local_lead - node.local_visits * node.usual_lead * each) / (node.local_visits + _GAINLESS_VISITS)
        total = even + node.rave_value + constants.local_gain * gain * node.rave_visits + trust * node.value
        value = total / (constants.even_visits + node.rave_visits + trust * node.visits)
        if node.offers_draw:
            value = min(value, DRAW_VALUE)
        priority = (
            value + bias_weight * (node.bias + point_bias[node.move]) + exploration * node.share / (1 + node.visits)
        )
        if priority > best_priority:
            best, best_priority = number, priority
    return best


@kernel
def update_amaf(tree: Tree, parent: Node, amaf: AmafWeights, value: float, leads: Leads) -> None:
    """Give a result to every child's RAVE statistics, as far as its side went on to make its move."""
    scale = amaf.sign / WHOLE
    for number in range(parent.first_child, parent.first_child + parent.child_count):
        node = tree.nodes[number]
        rave, local, lead = amaf.rave[node.move], amaf.local[node.move], leads[node.move] * scale
        node.rave_visits += rave
        node.rave_value += rave * value
        node.local_visits += local
        node.local_lead += local * lead
        node.usual_lead += lead


@kernel
def leader_margin(tree: Tree) -> int:
    """Return how many more visits the root's favourite has than any other move."""
    root, most, second = tree.nodes[0], 0, 0
    for number in range(root.first_child, root.first_child + root.child_count):
        visits = tree.nodes[number].visits
        most, second = max(most, visits), max(second, min(most, visits))
    return most - second
