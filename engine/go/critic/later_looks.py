"""The critic's later looks, which see the holds that the look before found. So a doubt can pass from chain to chain."""

import math

import numpy as np

from engine.go.critic.scene import OWN, SURE, Look, Scene, find_least_beside, size_class
from engine.go.genes.critic import (
    BY_AREA,
    BY_BREATH,
    BY_FRIENDS,
    BY_RACE,
    BY_REFUGE,
    BY_REGION,
    BY_ROOM,
    BY_SIDES,
    BY_WALLS,
    LIBERTIES,
    LINES,
    PHASES,
    ROOMS,
    SIZES,
)
from engine.go.rules.board import FIRST_POINT, SIDES, Board
from engine.go.tactics.chains import Chains
from engine.go.tactics.influence import most_around
from engine.kernels.jit import kernel

_ROOM_LEVEL = np.array([min(math.isqrt(room // 5), ROOMS - 1) for room in range(1024)], np.int8)  # By a quarter of it.
_SAFER = 38  # A liberty helps its chain until its hold is so much lower.


@kernel
def take_later_look(look: Look, later: int, scene: Scene, chains: Chains, board: Board) -> None:
    """`later` counts these looks from 0."""
    for point in range(FIRST_POINT, board.end):
        stone, hold, area = later * 3 + scene.stone[point], scene.own.hold[point], scene.area[point]
        best, worst = most_around(scene.own.hold, point), SURE - most_around(scene.enemy.hold, point)
        region = min(max((scene.region[point] >> 8) - 4, 0), 7)  # It seldom lies far from a half.
        fine, rough = stone * 16 + (hold >> 4), stone * 8 + (hold >> 5)
        look.points[0][point] = BY_WALLS + fine * 16 + (scene.walls[point] >> 8)
        look.points[1][point] = BY_AREA + fine * 16 + (area >> 8)
        look.points[2][point] = BY_REGION + (rough * 8 + region) * PHASES + scene.phase
        look.points[3][point] = BY_SIDES + ((rough * 4 + (best >> 6)) * 4 + (worst >> 6)) * LINES + scene.line[point]
        look.points[4][point] = BY_ROOM + rough * ROOMS * ROOMS
    for point in range(FIRST_POINT, board.end):
        look.points[4][point] += rooms_at(scene, point)
    for number in range(scene.chain_count):
        chain = scene.chains[number]
        scene.eyes[chain] = _hold_of(scene, chain) * LIBERTIES + chains[chain].liberties.count
    find_least_beside(scene, scene.eyes)
    for number in range(scene.chain_count):
        _look_at_chain(look, later, scene, chains, board, scene.chains[number])


@kernel
def rooms_at(scene: Scene, point: int) -> int:
    return int(_ROOM_LEVEL[scene.own.room[point] >> 2] * ROOMS + _ROOM_LEVEL[scene.enemy.room[point] >> 2])


@kernel
def _hold_of(scene: Scene, chain: int) -> int:
    return scene.own.chain_hold[chain] + scene.enemy.chain_hold[chain]


@kernel
def _look_at_chain(look: Look, later: int, scene: Scene, chains: Chains, board: Board, chain: int) -> None:
    count, hold, side = chains[chain].liberties.count, _hold_of(scene, chain), scene.stone[chain] - OWN
    owner = scene.enemy if side else scene.own
    place, seen, breath, refuge, best, second = scene.first_liberty[chain], 0, 0, 0, 0, 0
    while place:
        liberty, place, seen, friend = scene.liberties[place], scene.next_liberty[place], seen + 1, 0
        breath += owner.hold[liberty]
        refuge += max(owner.hold[liberty] - hold + _SAFER, 0)
        for step in SIDES:
            beside = board.chain[liberty + step]
            friend = max(friend, owner.chain_hold[beside] * (beside != chain))
        best, second = max(best, friend), max(second, min(best, friend))
    prey_hold, prey_liberties = divmod(min(scene.least[chain], (SURE + 1) * LIBERTIES - 1), LIBERTIES)
    kind, race = (later * 2 + side) * 8 + (hold >> 5), (min(count, 5) - 1) * 5 + min(max(prey_liberties, 1), 5) - 1
    look.chains[0][chain] = BY_RACE + (kind * 8 + (prey_hold >> 5)) * 25 + race
    look.chains[1][chain] = BY_FRIENDS + ((kind * 8 + (best >> 5)) * 8 + (second >> 5)) * 3 + min(count, 3) - 1
    look.chains[2][chain] = BY_BREATH + (kind * 8 + (breath // seen >> 5)) * LIBERTIES + count
    look.chains[3][chain] = BY_REFUGE + (kind * 10 + min(refuge // 42, 9)) * SIZES + size_class(board.chain_size[chain])
