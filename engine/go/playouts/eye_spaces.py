"""Small eye spaces, and the vital points that decide whether they make one eye or two."""

from engine.go.playouts.liberty_set import LibertySet, begin_count, count_sides, holds
from engine.go.rules.board import EDGE, EMPTY, RING, RING_BITS, SIDES, STRIDE, Board, opponent, sides_holding, sides_of
from engine.go.rules.moves import LARGEST_NAKADE
from engine.kernels.bits import popcount
from engine.kernels.jit import kernel

DECISIVE = 8  # The least vitality of a point that splits its space in two, or that touches three of its points.

# In a shape, the bits of the three places that make each square of four with its middle.
_SQUARES = tuple(
    sum(EDGE << 2 * RING.index(step) for step in (down, across, down + across))
    for down in (-STRIDE, STRIDE)
    for across in (-1, 1)
)


@kernel
def is_walled_in(board: Board, point: int, owner: int) -> bool:
    """A quick test, which an empty point at an end or a corner of one of `owner`'s small eye spaces passes."""
    is_open = (board.stone[point] == EMPTY) & (sides_of(board, point, EMPTY) != 0)
    return is_open & (popcount(_walls(board, point, owner)) >= 5)


@kernel
def find_eye_space(eye: LibertySet, board: Board, start: int, owner: int, most_stones: int) -> bool:
    """Collect the points that `owner` encloses with `start`. Return whether there are three to six of them.

    An enemy chain of more than `most_stones` among them makes it no eye space.
    """
    enemy, done = opponent(owner), 0
    begin_count(eye)
    eye.points[0], eye.counted[start], eye.count = start, eye.round, 1
    while done < eye.count:
        point = eye.points[done]
        if (eye.count > LARGEST_NAKADE) | _has_large_intruder(board, point, enemy, most_stones):
            return False
        count_sides(eye, board, point, enemy)
        done += 1
    return eye.count >= 3


@kernel
def vital_point(eye: LibertySet, board: Board, owner: int) -> int:
    """Return the empty point with the most vitality, or else the one from which the space was found."""
    vital, most = eye.points[0], 0
    for place in range(eye.count):
        value = vitality(board, eye.points[place], owner) * (board.stone[eye.points[place]] == EMPTY)
        if value > most:
            vital, most = eye.points[place], value
    return vital


@kernel
def vitality(board: Board, point: int, owner: int) -> int:
    """Count 2 for each neighbour in the space, 2 for each part that a stone here leaves, and 1 beside an intruder."""
    intruders, squares = sides_holding(board, point, opponent(owner)), 0
    for square in _SQUARES:
        squares += _walls(board, point, owner) & square == 0
    return 4 * (sides_holding(board, point, EMPTY) + intruders) - 2 * squares + (intruders > 0)


@kernel
def has_no_other_eye(board: Board, chain: int, eye: LibertySet) -> bool:
    """Is each of a chain's liberties outside the eye also beside an enemy stone?"""
    stone, enemy = chain, opponent(board.stone[chain])
    for _ in range(board.chain_size[chain]):
        for step in SIDES:
            is_outside = (board.stone[stone + step] == EMPTY) & (not holds(eye, stone + step))
            if is_outside and sides_holding(board, stone + step, enemy) == 0:
                return False
        stone = board.next_stone[stone]
    return True


@kernel
def _walls(board: Board, point: int, owner: int) -> int:
    """Return a bit for each place around `point` that holds `owner` or the edge."""
    return board.shape[point] & RING_BITS * owner


@kernel
def _has_large_intruder(board: Board, point: int, enemy: int, most_stones: int) -> bool:
    if most_stones == 0:
        return sides_of(board, point, enemy) != 0
    found = False
    for step in SIDES:
        found |= (board.stone[point + step] == enemy) & (board.chain_size[board.chain[point + step]] > most_stones)
    return found
