"""Groups: stones joined by the empty points that they control, and rated by their room for eyes."""

from ctypes import Structure

from engine.go.rules.board import EMPTY, FIRST_POINT, NOWHERE, SIDES, PointBytes, PointNumbers
from engine.kernels.jit import kernel, struct

SAFETY_LEVELS = 5
EYELESS, CRAMPED, UNSETTLED, ROOMY, SAFE = range(SAFETY_LEVELS)


@struct
class Groups(Structure):
    """`owner` and `room` go in; `group` and `safety` come out."""

    owner: PointBytes  # A colour, or EMPTY where neither has control.
    room: PointBytes  # What a point adds to its group's room.
    group: PointNumbers  # One point of the group, or NOWHERE.
    safety: PointBytes  # SAFE where there is no group.
    unvisited: PointBytes
    queue: PointNumbers


@kernel
def find_groups(groups: Groups, end: int) -> None:
    for point in range(end + FIRST_POINT):
        groups.group[point], groups.safety[point] = NOWHERE, SAFE
        groups.unvisited[point] = groups.owner[point]
    for point in range(FIRST_POINT, end):
        if groups.unvisited[point] != EMPTY:
            _flood_group(groups, point)


@kernel
def _flood_group(groups: Groups, start: int) -> None:
    colour = groups.owner[start]
    groups.queue[0], groups.unvisited[start] = start, EMPTY
    done, size, room = 0, 1, 0
    while done < size:
        point = groups.queue[done]
        room += groups.room[point]
        for step in SIDES:
            joins = groups.unvisited[point + step] == colour
            groups.queue[size] = point + step
            groups.unvisited[point + step] -= joins * colour
            size += joins
        done += 1
    safety = EYELESS + (room >= 1) + (room >= 3) + (room >= 7) + (room >= 13)
    for place in range(size):
        groups.group[groups.queue[place]], groups.safety[groups.queue[place]] = start, safety
