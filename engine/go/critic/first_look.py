"""The critic's first look, which sees the stones: their influence, shapes, liberties and eyes.

It knows what Benson's algorithm has proved, but not the static player's ratings of groups. A search compares positions
that differ by a move, and a rating that flipped between two of them would look like a gain.
"""

import numpy as np

from engine.go.critic.scene import OWN, Look, Scene, find_least_beside, size_class
from engine.go.genes.critic import (
    BY_DISTANCE,
    BY_EYES,
    BY_INFLUENCE,
    BY_LIBERTIES,
    BY_LIFE,
    BY_PHASE,
    BY_PRESSURE,
    BY_SHAPE,
    BY_WAYS_OUT,
    INFLUENCES,
    LIBERTIES,
    LINES,
    PHASES,
    SIZES,
)
from engine.go.rules.board import EMPTY, FIRST_POINT, SIDES, Board, is_enclosed, point_at, sides_holding
from engine.go.rules.moves import spare_corners
from engine.go.tactics.analysis import Analysis
from engine.go.tactics.influence import FAR, FULL
from engine.go.tactics.life import OPEN
from engine.go.tactics.patterns import pattern_at
from engine.kernels.jit import kernel

_LEVEL = np.digitize(np.arange(FULL + 1), [8, 32, 80, 160, 280, 440, 640, 850]).astype(np.int8)  # Of an influence.


@kernel
def take_first_look(look: Look, scene: Scene, analysis: Analysis, board: Board) -> None:
    scene.phase = (board.size**2 - board.empty_count) * PHASES // board.size**2
    for point in range(FIRST_POINT, board.end):
        scene.own.allows_eye[point] = spare_corners(board, point, analysis.own.colour) >= 0
        scene.enemy.allows_eye[point] = spare_corners(board, point, analysis.enemy.colour) >= 0
    for row in range(1, board.size + 1):
        for column in range(1, board.size + 1):
            scene.line[point_at(row, column)] = min(row, column, board.size + 1 - max(row, column), LINES) - 1
            _look_at_point(look, scene, analysis, board, point_at(row, column))
    for number in range(scene.chain_count):
        facts = analysis.chains[scene.chains[number]]
        scene.between[scene.chains[number]] = 0 if facts.doomed else facts.liberties.count
    find_least_beside(scene, scene.between)
    for number in range(scene.chain_count):
        _look_at_chain(look, scene, analysis, board, scene.chains[number])


@kernel
def _look_at_point(look: Look, scene: Scene, analysis: Analysis, board: Board, point: int) -> None:
    own, enemy, stone, line = analysis.own, analysis.enemy, scene.stone[point], scene.line[point]
    influences = (stone * INFLUENCES + _level(own.influence[point])) * INFLUENCES + _level(enemy.influence[point])
    look.points[0][point] = BY_INFLUENCE + influences * LINES + line
    look.points[1][point] = BY_PHASE + influences * PHASES + scene.phase
    look.points[2][point] = BY_DISTANCE + (own.nearness[point] * (FAR + 1) + enemy.nearness[point]) * LINES + line
    look.points[3][point] = BY_LIFE + (stone * 4 + own.life.status[point]) * 4 + enemy.life.status[point]
    look.points[4][point] = BY_SHAPE + pattern_at(board, point) * 3 + stone


@kernel
def _look_at_chain(look: Look, scene: Scene, analysis: Analysis, board: Board, chain: int) -> None:
    facts, colour, side = analysis.chains[chain], board.stone[chain], scene.stone[chain] - OWN
    owner, other = (analysis.enemy, analysis.own) if side else (analysis.own, analysis.enemy)
    place, count, eyes, enclosed, shared, openness, pressure = scene.first_liberty[chain], 0, 0, 0, 0, 0, 0
    while place:
        liberty, place, count, is_shared = scene.liberties[place], scene.next_liberty[place], count + 1, False
        eyes += is_enclosed(board, liberty, colour) & (spare_corners(board, liberty, colour) >= 0)
        enclosed += owner.life.status[liberty] != OPEN
        for step in SIDES:
            is_shared |= (board.stone[liberty + step] == colour) & (board.chain[liberty + step] != chain)
        shared += is_shared
        openness = max(openness, sides_holding(board, liberty, EMPTY))
        pressure += other.influence[liberty]
    state = LIBERTIES if facts.caught_by_first | facts.caught_by_second else scene.between[chain]
    beside, size = min(scene.least[chain], LIBERTIES - 1), size_class(board.chain_size[chain])
    kind = side * LIBERTIES + facts.liberties.count
    look.chains[0][chain] = BY_LIBERTIES + ((side * (LIBERTIES + 1) + state) * LIBERTIES + beside) * SIZES + size
    look.chains[1][chain] = BY_EYES + (kind * 3 + min(eyes, 2)) * 5 + min(enclosed, 4)
    look.chains[2][chain] = BY_WAYS_OUT + (kind * 5 + min(shared, 4)) * 4 + openness
    look.chains[3][chain] = BY_PRESSURE + (kind * INFLUENCES + _level(pressure // count)) * SIZES + size


@kernel
def _level(influence: int) -> int:
    return int(_LEVEL[min(influence, FULL)])
