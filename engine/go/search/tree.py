"""The search tree: its nodes, the selection rule, and the RAVE statistics."""

import math
from ctypes import Structure, c_bool, c_double, c_float, c_int16, c_int32
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from engine.go.rules.board import POINTS
from engine.go.search.constants import Constants
from engine.go.search.locality import WHOLE, Leads
from engine.kernels.jit import kernel, struct

MAX_NODES = 12_000_000  # A full tree stops growing, and the playouts go on.
DRAW_VALUE = 0.5
_GAINLESS_VISITS = 3  # Virtual visits, which damp a local gain that rests on few real ones.
ROOT = 0

NodeCounts = Annotated[list[int], c_int32 * MAX_NODES]
NodeShorts = Annotated[list[int], c_int16 * MAX_NODES]
NodeAmounts = Annotated[list[float], c_float * MAX_NODES]
PointAmounts = Annotated[list[float], c_float * POINTS]
Rows = dict[str, NDArray[Any]]


@struct
class Nodes(Structure):
    """A node is a move, and is named by its place in each row. Values run from 0 to 1, for the side that makes it.

    Siblings lie side by side, so that the loops over them work on several at once.
    """

    move: NodeShorts
    child_count: NodeShorts
    first_child: NodeCounts
    visits: NodeCounts
    value: NodeAmounts  # The sum over its visits.
    rave_visits: NodeAmounts  # Playouts in which its side made this move first, at any later time.
    rave_value: NodeAmounts
    local_visits: NodeAmounts  # Likewise, but those in which it came soon count most.
    local_lead: NodeAmounts  # Its side's, around the move, summed over those
    usual_lead: NodeAmounts  # and over all of its parent's playouts.
    forecast: NodeAmounts  # The critic's, of its side's lead after the move.
    forecasts: NodeAmounts  # The sum of those of the leaves that its visits reached.
    bias: NodeAmounts  # From 0 for the best prior, down towards -1.
    share: NodeAmounts  # Of its siblings' prior.
    offers_draw: Annotated[list[bool], c_bool * MAX_NODES]  # It takes a ko that the enemy may take straight back.


_DTYPES = {name: np.dtype(getattr(row, "_type_")) for name, row, *_ in Nodes._fields_}  # noqa: B009


@struct
class Tree(Structure):
    size: int
    priorities: Annotated[list[float], c_double * POINTS]  # Working space.
    nodes: Nodes


@struct
class AmafWeights(Structure):
    """All moves as first: how much one playout counts for a side's move on each point, if it played there first."""

    sign: int  # 1 for Black, -1 for White.
    rave: PointAmounts
    local: PointAmounts


def rows_of(tree: Tree) -> Rows:
    """Return a view of each row of the nodes in use."""
    return {name: np.frombuffer(getattr(tree.nodes, name), dtype, tree.size) for name, dtype in _DTYPES.items()}


@kernel
def select_child(tree: Tree, parent: int, constants: Constants, point_bias: PointAmounts) -> int:
    """Return the child with the best sum of its value (RAVE), progressive bias, forecast and exploration term (PUCT).

    `point_bias` adds to the bias of a move on each point.
    """
    nodes = tree.nodes
    first, count, parent_visits = nodes.first_child[parent], nodes.child_count[parent], nodes.visits[parent]
    even = constants.even_visits * (1 - (nodes.value[parent] + DRAW_VALUE) / (parent_visits + 1))
    bias_weight = constants.bias_weight * math.sqrt(constants.bias_visits / (constants.bias_visits + parent_visits))
    exploration = constants.exploration * math.sqrt(parent_visits + 1)
    rave_bias = 1 / constants.rave_trust
    each = 1 / (parent_visits + 1)
    usual, limit = -(nodes.forecasts[parent] + nodes.forecast[parent]) * each, constants.forecast_limit
    surfeit = min(parent_visits, constants.playouts) / constants.plenty
    forecast_weight = constants.forecast_weight / math.sqrt(max(surfeit, 1.0))
    for node in range(first, first + count):
        visits, rave_visits, local_visits = nodes.visits[node], nodes.rave_visits[node], nodes.local_visits[node]
        trust = 1 + rave_visits * rave_bias  # A visit outweighs more RAVE results as those pile up.
        surplus = nodes.local_lead[node] - local_visits * nodes.usual_lead[node] * each
        gain = surplus / (local_visits + _GAINLESS_VISITS)
        total = even + nodes.rave_value[node] + constants.local_gain * gain * rave_visits + trust * nodes.value[node]
        value = total / (constants.even_visits + rave_visits + trust * visits)
        promise = (nodes.forecasts[node] - visits * usual) / (visits + constants.forecast_visits)
        value += forecast_weight * min(max(promise, -limit), limit)
        if nodes.offers_draw[node] & (value > DRAW_VALUE):
            value = DRAW_VALUE
        bias = bias_weight * (nodes.bias[node] + point_bias[nodes.move[node]])
        tree.priorities[node - first] = value + bias + exploration * nodes.share[node] / (1 + visits)
    best, best_priority = 0, -math.inf
    for place in range(count):
        if tree.priorities[place] > best_priority:
            best, best_priority = place, tree.priorities[place]
    return first + best


@kernel
def update_amaf(nodes: Nodes, parent: int, amaf: AmafWeights, value: float, leads: Leads) -> None:
    """Give a result to every child's RAVE statistics, as far as its side went on to make its move."""
    scale, first = amaf.sign / WHOLE, nodes.first_child[parent]
    for node in range(first, first + nodes.child_count[parent]):
        move = nodes.move[node]
        rave, local, lead = amaf.rave[move], amaf.local[move], leads[move] * scale
        nodes.rave_visits[node] += rave
        nodes.rave_value[node] += rave * value
        nodes.local_visits[node] += local
        nodes.local_lead[node] += local * lead
        nodes.usual_lead[node] += lead


@kernel
def leader_margin(nodes: Nodes) -> int:
    """Return how many more visits the root's favourite has than any other move."""
    first, most, second = nodes.first_child[ROOT], 0, 0
    for node in range(first, first + nodes.child_count[ROOT]):
        most, second = max(most, nodes.visits[node]), max(second, min(most, nodes.visits[node]))
    return most - second
