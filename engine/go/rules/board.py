"""The board: stones, chains and empty points, all kept up to date as stones come and go."""

import math
from ctypes import Structure, c_int8, c_int64, c_uint16
from typing import Annotated

import numpy as np

from engine.kernels.bits import first_bit, popcount, without_first
from engine.kernels.jit import kernel, struct

MIN_SIZE, MAX_SIZE = 5, 19
EMPTY, BLACK, WHITE, EDGE = 0, 1, 2, 3

# Every size lies in the top left of one grid, whose rows share a column of edge points.
STRIDE = MAX_SIZE + 1
_LANES = 32  # Loops over the board run a whole number of vectors, on into the edge.
POINTS = STRIDE * (MAX_SIZE + 2) + 12
FIRST_POINT = STRIDE + 1
PASS = NOWHERE = 0  # An edge point, and the chain of every point without a stone.

SIDES = (-STRIDE, -1, 1, STRIDE)
CORNERS = (-STRIDE - 1, -STRIDE + 1, STRIDE - 1, STRIDE + 1)
RING = (-STRIDE - 1, -STRIDE, -STRIDE + 1, -1, 1, STRIDE - 1, STRIDE, STRIDE + 1)

# A point's shape is what stands on its RING, two bits each. These pick the low bit of each pair.
SIDE_BITS = sum(1 << 2 * RING.index(step) for step in SIDES)
CORNER_BITS = sum(1 << 2 * RING.index(step) for step in CORNERS)
RING_BITS = SIDE_BITS | CORNER_BITS
_STEP_OF_BIT = np.repeat(RING, 2).astype(np.int8)

# Pseudo-liberties: a chain's liberties are counted once for each stone that they touch. One integer packs the
# count, the sum of the points and the sum of their squares, which together tell if all are the same point.
_SUM_SHIFT, _SQUARES_SHIFT = 12, 32
_COUNT_MASK, _SUM_MASK = (1 << _SUM_SHIFT) - 1, (1 << _SQUARES_SHIFT - _SUM_SHIFT) - 1

PointBytes = Annotated[list[int], c_int8 * POINTS]
PointNumbers = Annotated[list[int], c_uint16 * POINTS]


@struct
class Board(Structure):
    """A position. A chain is named by one of its stones."""

    size: int
    end: int  # Past the last point.
    has_ko_rule: bool
    to_move: int
    ko: int  # The point that the ko rule bars, or NOWHERE.
    captures: Annotated[list[int], c_int64 * 3]  # Stones captured by each colour.
    empty_count: int
    stone: PointBytes
    shape: PointNumbers
    chain: PointNumbers
    next_stone: PointNumbers  # Each chain is a ring.
    chain_size: PointNumbers
    atari: PointBytes  # The colour of a chain that is in atari, or else EMPTY.
    empties: PointNumbers  # The first `empty_count` are the empty points, in no order.
    empty_slot: PointNumbers
    liberty_sums: Annotated[list[int], c_int64 * POINTS]


@kernel
def point_at(row: int, column: int) -> int:
    """Rows and columns count from 1 at the top left."""
    return row * STRIDE + column


@kernel
def opponent(colour: int) -> int:
    return BLACK + WHITE - colour


@kernel
def are_adjacent(point: int, other: int) -> bool:
    return (abs(point - other) == 1) | (abs(point - other) == STRIDE)


def empty_board(size: int, has_ko_rule: bool = True) -> Board:
    """Return an empty board with Black to move."""
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise ValueError(f"a board's size is {MIN_SIZE} to {MAX_SIZE}, not {size}")
    end = FIRST_POINT + math.ceil((point_at(size, size) + 1 - FIRST_POINT) / _LANES) * _LANES
    board = Board(size=size, end=end, has_ko_rule=has_ko_rule, to_move=BLACK)
    board.stone[:] = [EDGE] * POINTS
    for point in board_points(size):
        board.stone[point] = EMPTY
        _list_empty(board, point)
    for point in board_points(size):
        board.shape[point] = sum(board.stone[point + step] << 2 * i for i, step in enumerate(RING))
    return board


def board_points(size: int) -> list[int]:
    """Return the points of a board in reading order."""
    return [point_at(row, column) for row in range(1, size + 1) for column in range(1, size + 1)]


@kernel
def matching(shape: int, colour: int) -> int:
    """Return a bit for each place in `shape` that holds `colour`, to mask with SIDE_BITS or CORNER_BITS."""
    difference = shape ^ colour * RING_BITS
    return ~(difference | difference >> 1)


@kernel
def sides_of(board: Board, point: int, colour: int) -> int:
    """Return a bit for each side of `point` that holds `colour`. A loop over these has fewer unpredictable branches."""
    return matching(board.shape[point], colour) & SIDE_BITS


@kernel
def first_step(places: int) -> int:
    """Return the step to the first of some places of a shape."""
    return int(_STEP_OF_BIT[first_bit(places)])


@kernel
def sides_holding(board: Board, point: int, colour: int) -> int:
    return popcount(sides_of(board, point, colour))


@kernel
def is_enclosed(board: Board, point: int, colour: int) -> bool:
    """Is each side of `point` a stone of `colour`, or the edge?"""
    bits = SIDE_BITS * colour
    return board.shape[point] & bits == bits


@kernel
def has_liberty(board: Board, chain: int) -> bool:
    return board.liberty_sums[chain] != 0


@kernel
def in_atari(board: Board, chain: int) -> bool:
    return board.atari[chain] != EMPTY


@kernel
def touches_atari(board: Board, point: int, colour: int) -> bool:
    colours = 0
    for step in SIDES:
        colours |= board.atari[board.chain[point + step]]
    return colours & colour != 0


@kernel
def pseudo_liberties(board: Board, chain: int) -> int:
    """Count a chain's liberties, each once for every stone that it touches."""
    return board.liberty_sums[chain] & _COUNT_MASK


@kernel
def leaves_in_atari(board: Board, chain: int, point: int) -> bool:
    """Would a chain have one liberty at most, without the one on `point`?"""
    sums = board.liberty_sums[chain]
    for step in SIDES:
        sums -= _as_liberty(point) * (board.chain[point + step] == chain)
    return _are_one_point(sums)


@kernel
def joins_into_atari(board: Board, point: int, colour: int) -> bool:
    """Would a stone on `point` have one liberty at most, if it captured nothing?"""
    if not sides_of(board, point, colour):
        return sides_holding(board, point, EMPTY) <= 1
    sums = 0
    for side in range(4):
        neighbour = point + SIDES[side]
        lent = board.liberty_sums[board.chain[neighbour]] * (not touches_earlier(board, point, side))
        sums += (lent - _as_liberty(point)) * (board.stone[neighbour] == colour)
        sums += _as_liberty(neighbour) * (board.stone[neighbour] == EMPTY)
    return _are_one_point(sums)


@kernel
def touches_earlier(board: Board, point: int, side: int) -> bool:
    """Is the chain on one of a point's SIDES also on an earlier one?"""
    found = False
    for earlier in range(side):
        found |= board.chain[point + SIDES[earlier]] == board.chain[point + SIDES[side]]
    return found


@kernel
def last_liberty(board: Board, chain: int) -> int:
    """Return the liberty of a chain in atari."""
    sums = board.liberty_sums[chain]
    return (sums >> _SUM_SHIFT & _SUM_MASK) // (sums & _COUNT_MASK)


@kernel
def add_stone(board: Board, point: int, colour: int) -> None:
    """Put a stone on an empty point and join it to its neighbours. Nothing is captured."""
    _set_stone(board, point, colour)
    board.empty_count -= 1
    swap_empties(board, board.empty_slot[point], board.empty_count)
    liberties = 0
    for step in SIDES:
        _change_liberties(board, point + step, -_as_liberty(point))
        liberties += _as_liberty(point + step) * (board.stone[point + step] == EMPTY)
    board.chain[point] = board.next_stone[point] = point
    board.chain_size[point] = 1
    board.liberty_sums[point] = liberties
    friends = sides_of(board, point, colour)
    while friends:
        chain, friends = board.chain[point + first_step(friends)], without_first(friends)
        if chain != board.chain[point]:
            _join(board, chain, board.chain[point])
    _change_liberties(board, point, 0)
    board.atari[NOWHERE] = EMPTY


@kernel
def remove_chain(board: Board, chain: int) -> int:
    """Take a chain off the board and return its size."""
    stone = chain
    for _ in range(board.chain_size[chain]):
        _set_stone(board, stone, EMPTY)
        _list_empty(board, stone)
        board.chain[stone] = NOWHERE
        for step in SIDES:
            _change_liberties(board, stone + step, _as_liberty(stone))
        stone = board.next_stone[stone]
    board.atari[NOWHERE] = EMPTY
    return board.chain_size[chain]


@kernel
def swap_empties(board: Board, slot: int, other_slot: int) -> None:
    point, other = board.empties[slot], board.empties[other_slot]
    board.empties[slot], board.empties[other_slot] = other, point
    board.empty_slot[point], board.empty_slot[other] = other_slot, slot


@kernel
def _change_liberties(board: Board, stone: int, change: int) -> None:
    """Where there is no stone, this spoils the entries of NOWHERE, which is quicker than a branch."""
    chain = board.chain[stone]
    board.liberty_sums[chain] += change
    board.atari[chain] = board.stone[stone] * _are_one_point(board.liberty_sums[chain])


@kernel
def _as_liberty(point: int) -> int:
    return 1 + (point << _SUM_SHIFT) + (point * point << _SQUARES_SHIFT)


@kernel
def _are_one_point(sums: int) -> bool:
    total = sums >> _SUM_SHIFT & _SUM_MASK
    return (sums & _COUNT_MASK) * (sums >> _SQUARES_SHIFT) == total * total


@kernel
def _set_stone(board: Board, point: int, colour: int) -> None:
    change = board.stone[point] ^ colour
    board.stone[point] = colour
    for place in range(8):
        board.shape[point - RING[place]] ^= change << 2 * place


@kernel
def _list_empty(board: Board, point: int) -> None:
    board.empties[board.empty_count] = point
    board.empty_slot[point] = board.empty_count
    board.empty_count += 1


@kernel
def _join(board: Board, large: int, small: int) -> None:
    if board.chain_size[large] < board.chain_size[small]:
        large, small = small, large
    stone = small
    for _ in range(board.chain_size[small]):
        board.chain[stone] = large
        stone = board.next_stone[stone]
    board.next_stone[large], board.next_stone[small] = board.next_stone[small], board.next_stone[large]
    board.chain_size[large] += board.chain_size[small]
    board.liberty_sums[large] += board.liberty_sums[small]
