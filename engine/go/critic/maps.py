"""The maps that one look's holds give the next: of chains, of the area around a point, and of room for eyes.

Every number fits 16 bits. The masks change nothing, but let the compiler work on sixteen points at once.
"""

from engine.go.critic.scene import SURE, Outlook, Scene
from engine.go.rules.board import EMPTY, FIRST_POINT, NOWHERE, Board, PointNumbers
from engine.go.tactics.influence import around, most_around
from engine.kernels.jit import kernel

_DOUBLE_STEPS = 3  # Of an average.
_DOUBLE_STEPS_TO_REGION, _DOUBLE_STEPS_TO_ROOM = 8, 7
_EYELESS = 182  # An enemy's hold, on a point or beside it, that leaves no hope of an eye.
_WHOLE = 0xFFFF  # Of `passable`.


@kernel
def draw_maps(scene: Scene, board: Board) -> None:
    _find_chain_holds(scene, board)
    for point in range(FIRST_POINT, board.end):
        chain = board.chain[point]
        of_chain = scene.own.chain_hold[chain] + (SURE - scene.enemy.chain_hold[chain]) * (scene.stone[point] >> 1)
        scene.walls[point] = scene.area[point] = (of_chain if scene.stone[point] else scene.own.hold[point]) << 4
    for _ in range(_DOUBLE_STEPS):
        _walk(scene.between, scene.walls, scene, board.end)
        _walk(scene.walls, scene.between, scene, board.end)
        _blur(scene.between, scene.area, scene, board.end)
        _blur(scene.area, scene.between, scene, board.end)
    scene.region = scene.area
    for _ in range(_DOUBLE_STEPS_TO_REGION):
        _blur(scene.between, scene.region, scene, board.end)
        _blur(scene.region, scene.between, scene, board.end)
    _find_room(scene, scene.own, scene.enemy, board.end)
    _find_room(scene, scene.enemy, scene.own, board.end)


@kernel
def _find_chain_holds(scene: Scene, board: Board) -> None:
    scene.own.chain_hold[NOWHERE] = scene.enemy.chain_hold[NOWHERE] = 0
    for number in range(scene.chain_count):
        chain = stone = scene.chains[number]
        total, size = 0, board.chain_size[chain]
        for _ in range(size):
            total, stone = total + scene.own.hold[stone], board.next_stone[stone]
        hold, is_own = total // size, scene.stone[chain] == scene.own.stone
        scene.own.chain_hold[chain], scene.enemy.chain_hold[chain] = hold * is_own, (SURE - hold) * (not is_own)


@kernel
def _walk(after: PointNumbers, before: PointNumbers, scene: Scene, end: int) -> None:
    for point in range(FIRST_POINT, end):
        mean = (_reflected(before, scene, point) & 0xFFFF) >> 2
        after[point] = before[point] if scene.stone[point] else mean * scene.on_board[point]


@kernel
def _blur(after: PointNumbers, before: PointNumbers, scene: Scene, end: int) -> None:
    for point in range(FIRST_POINT, end):
        after[point] = _blurred(before, scene, point) * scene.on_board[point]


@kernel
def _reflected(field: PointNumbers, scene: Scene, point: int) -> int:
    """Sum the four sides. One that is off the board counts as the point itself."""
    return around(field, point) + scene.edges[point] * field[point]


@kernel
def _blurred(field: PointNumbers, scene: Scene, point: int) -> int:
    return (3 * _reflected(field, scene, point) + 4 * field[point] & 0xFFFF) >> 4


@kernel
def _find_room(scene: Scene, side: Outlook, other: Outlook, end: int) -> None:
    """Gather the likely eyes near each point. Then carry the most along paths, as far as the side is sure of them."""
    mine = side.stone
    for point in range(FIRST_POINT, end):
        scene.between[point] = other.hold[point] * (scene.stone[point] != mine)
    for point in range(FIRST_POINT, end):
        stone, on_board = scene.stone[point], scene.on_board[point]
        hope = max(_EYELESS - max(scene.between[point], most_around(scene.between, point)), 0)
        eye = (hope * hope & 0xFFFF) >> 6
        eye = eye >> 2 if (stone == EMPTY) & (side.allows_eye[point] == 0) else eye
        scene.eyes[point] = side.room[point] = eye * (stone != mine) * on_board
        chance = min(max(2 * side.hold[point] - (102 if stone == EMPTY else 204), 0), SURE - 17)
        scene.passable[point] = _WHOLE if stone == mine else chance << 8
    for _ in range(_DOUBLE_STEPS):
        _gather(scene.between, side.room, scene, end)
        _gather(side.room, scene.between, scene, end)
    for _ in range(_DOUBLE_STEPS_TO_ROOM):
        _carry(scene.between, side.room, scene, end)
        _carry(side.room, scene.between, scene, end)


@kernel
def _gather(after: PointNumbers, before: PointNumbers, scene: Scene, end: int) -> None:
    for point in range(FIRST_POINT, end):
        after[point] = scene.eyes[point] + (_blurred(before, scene, point) * scene.passable[point] >> 16)


@kernel
def _carry(after: PointNumbers, before: PointNumbers, scene: Scene, end: int) -> None:
    for point in range(FIRST_POINT, end):
        after[point] = max(before[point], most_around(before, point) * scene.passable[point] >> 16)
