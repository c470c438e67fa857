"""Ownership, which is who ends up with each point in the playouts, and criticality, its covariance with winning."""

from ctypes import Structure, c_int32, c_int64
from typing import Annotated

from engine.go.rules.board import FIRST_POINT, POINTS, PointBytes
from engine.go.search.constants import Constants
from engine.go.search.locality import WHOLE, Leads
from engine.go.search.tree import PointAmounts
from engine.kernels.jit import kernel, struct

_RESULT_STEPS = 64


@struct
class Ownership(Structure):
    """Sums over the playouts, in which Black counts as 1 and White as -1."""

    playouts: int
    wins: int
    results: int
    owners: Annotated[list[int], c_int32 * POINTS]
    owners_by_results: Annotated[list[int], c_int64 * POINTS]
    leads: Annotated[list[int], c_int64 * POINTS]  # Around each point.
    owners_by_leads: Annotated[list[int], c_int64 * POINTS]
    black_bias: PointAmounts  # What a side's move on each point adds to its bias.
    white_bias: PointAmounts


@kernel
def count_owners(ownership: Ownership, owner: PointBytes, leads: Leads, black_value: float, end: int) -> None:
    result = int((2 * black_value - 1) * _RESULT_STEPS)
    ownership.playouts += 1
    ownership.wins += (result > 0) - (result < 0)
    ownership.results += result
    for point in range(FIRST_POINT, end):
        ownership.owners[point] += owner[point]
        ownership.owners_by_results[point] += owner[point] * result
        ownership.leads[point] += leads[point]
        ownership.owners_by_leads[point] += owner[point] * leads[point]


@kernel
def update_point_biases(ownership: Ownership, constants: Constants, end: int) -> None:
    each = 1 / ownership.playouts
    for point in range(FIRST_POINT, end):
        owner = ownership.owners[point] * each
        criticality = (ownership.owners_by_results[point] - owner * ownership.results) * each / _RESULT_STEPS
        local_criticality = (ownership.owners_by_leads[point] - owner * ownership.leads[point]) * each / WHOLE
        for_criticality = constants.by_criticality * criticality + constants.by_local_criticality * local_criticality
        ownership.black_bias[point] = _for_owner(constants, owner) + for_criticality
        ownership.white_bias[point] = _for_owner(constants, -owner) + for_criticality


@kernel
def _for_owner(constants: Constants, owner: float) -> float:
    """Join the five knots, from -1 to 1, with straight lines."""
    place = 2 * (owner + 1)
    knot = min(int(place), 3)
    return constants.by_owner[knot] + (place - knot) * (constants.by_owner[knot + 1] - constants.by_owner[knot])
