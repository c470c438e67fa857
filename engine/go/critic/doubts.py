"""What the critic's forecast tells the prior about a move: above all, whose doubtful stones it is near."""

from ctypes import Structure

import numpy as np

from engine.go.critic.later_looks import rooms_at
from engine.go.critic.scene import SURE, Outlook, Scene
from engine.go.genes.prior import FORECAST_CHAINS, FORECAST_DOUBTS, FORECAST_HOLD, FORECAST_ROOM
from engine.go.rules.board import FIRST_POINT, SIDES, Board, PointNumbers
from engine.go.tactics.influence import FULL, Diffusion, spread
from engine.kernels.jit import kernel, struct

_LEVEL = np.digitize(np.arange(FULL + 1), [6, 20, 50, 100, 180, 300, 480]).astype(np.int8)
_NO_CHAIN = SURE + 1


@struct
class Doubts(Structure):
    """The influence of each side's stones, each as far as its fate is open."""

    own: PointNumbers
    enemy: PointNumbers


@kernel
def find_doubts(doubts: Doubts, scene: Scene, diffusion: Diffusion, board: Board) -> None:
    _spread_doubt(doubts.own, scene, scene.own, diffusion, board.end)
    _spread_doubt(doubts.enemy, scene, scene.enemy, diffusion, board.end)


@kernel
def _spread_doubt(field: PointNumbers, scene: Scene, side: Outlook, diffusion: Diffusion, end: int) -> None:
    mine = side.stone
    for point in range(FIRST_POINT, end):
        doubt = (scene.own.hold[point] * scene.enemy.hold[point] & 0xFFFF) >> 6
        diffusion.source[point] = (doubt * doubt >> 6) * (scene.stone[point] == mine) * (1 - diffusion.is_open[point])
    spread(field, diffusion, end, 2)


@kernel
def forecast_cells(doubts: Doubts, scene: Scene, board: Board, point: int, knows_last: bool) -> tuple[int, ...]:
    own, enemy, stones = _NO_CHAIN, _NO_CHAIN, 0
    for step in SIDES:
        chain, stone = board.chain[point + step], scene.stone[point + step]
        own = min(own, scene.own.chain_hold[chain] if stone == scene.own.stone else _NO_CHAIN)
        enemy = min(enemy, scene.enemy.chain_hold[chain] if stone == scene.enemy.stone else _NO_CHAIN)
        stones = max(stones, board.chain_size[chain] * (stone != 0))
    return (
        FORECAST_HOLD + (knows_last * 16 + (scene.own.hold[point] >> 4)) * 16 + (scene.area[point] >> 8),
        FORECAST_ROOM + rooms_at(scene, point),
        FORECAST_CHAINS + ((own >> 5) * 9 + (enemy >> 5)) * 3 + (stones > 1) + (stones > 4),
        FORECAST_DOUBTS + (knows_last * 8 + _level(doubts.own[point])) * 8 + _level(doubts.enemy[point]),
    )


@kernel
def _level(doubt: int) -> int:
    return int(_LEVEL[min(doubt, FULL)])
