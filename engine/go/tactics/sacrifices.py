"""Which self-ataris can kill a group (nakade), and which only lose stones or a seki."""

from engine.go.rules.board import EMPTY, SIDES, Board, are_adjacent, opponent, sides_holding, touches_earlier
from engine.go.rules.moves import is_eye, is_one_eye_shape
from engine.kernels.jit import kernel

# What a self-atari gives up: 0 to 2 stand for one to three stones, and these for more, or for what can kill nothing.
NAKADE_SHAPE, FUTILE = 3, 4

_LARGEST_THROW_IN, _LARGEST_NAKADE = 2, 6  # Stones.


@kernel
def sacrifice_class(board: Board, point: int) -> int:
    """Classify a self-atari. Beyond a throw-in, it must lie inside the enemy's eye and leave room for only one."""
    size, joints = 1, sides_holding(board, point, board.to_move)
    busiest, is_inside = joints, True
    for side in range(4):
        stone = board.chain[point + SIDES[side]]
        if board.stone[stone] != board.to_move or touches_earlier(board, point, side):
            continue
        size += board.chain_size[stone]
        if size > _LARGEST_NAKADE:
            return FUTILE
        for _ in range(board.chain_size[stone]):
            if _is_beside_own_eye(board, stone):
                return FUTILE  # A chain with an eye wins its race without a sacrifice, or else is dead or in seki.
            is_inside = is_inside and not _touches_outer_wall(board, stone, point)
            neighbours = sides_holding(board, stone, board.to_move) + are_adjacent(stone, point)
            joints, busiest = joints + neighbours, max(busiest, neighbours)
            stone = board.next_stone[stone]
    if size > _LARGEST_THROW_IN and not is_inside:
        return FUTILE
    if size <= 3:
        return size - 1
    return NAKADE_SHAPE if is_one_eye_shape(size, joints, busiest) else FUTILE


@kernel
def _is_beside_own_eye(board: Board, stone: int) -> bool:
    found = False
    for step in SIDES:
        found |= (board.stone[stone + step] == EMPTY) & is_eye(board, stone + step, board.stone[stone])
    return found


@kernel
def _touches_outer_wall(board: Board, stone: int, point: int) -> bool:
    """Is an enemy chain beside `stone` that isn't beside `point`? A capture would link up with it, and make no eye."""
    for step in SIDES:
        is_outer = board.stone[stone + step] == opponent(board.to_move)
        for other_step in SIDES:
            is_outer &= board.chain[point + other_step] != board.chain[stone + step]
        if is_outer:
            return True
    return False
