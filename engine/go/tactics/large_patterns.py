"""Nested patterns around a move, as in Stern's and Coulom's move prediction, hashed into one table (feature hashing).

A pattern is all the points within a distance of the move. It also sees which chains on the move's four sides are in
atari. Eight Zobrist hashes are taken at once, one for each way to turn or mirror the board. They are combined without
regard to their order, so that all eight orientations share a weight.
"""

import hashlib
import itertools
from ctypes import Structure, c_int8, c_int32, c_int64
from typing import Annotated

import numpy as np

from engine.go.rules.board import BLACK, EMPTY, MAX_SIZE, PASS, STRIDE, Board, in_atari, point_at
from engine.kernels.jit import kernel, struct

PATTERN_CELLS = 1 << 18
PATTERN_DISTANCES = (3, 4, 5, 6, 7, 9)
MOST_PATTERNS = len(PATTERN_DISTANCES) + 1  # With the reply pattern.

_ALWAYS_TAKEN = 3  # The smallest patterns. A larger one seldom recurs if it is crowded, and would only add noise.
_MOST_STONES = 10
_REPLY_SIZE = 1  # The pattern that is taken again with the last move marked,
_REPLY_DISTANCE = 5  # if that is so near.

_MARGIN = 4
_WIDTH = MAX_SIZE + 2 * _MARGIN
_OFF_BOARD, _OWN, _ENEMY, _LAST_MOVE = 1, 2, 3, 4  # What stands on a point, or 0. Only stones have the bit of 2.
_IN_ATARI = 4  # Added to a stone.
_CONTENTS = 8
_LANE = (1 << 15) - 1  # Each hash takes a quarter of a word.


@kernel
def step_distance(down: int, across: int) -> int:
    """2 for a side, 3 for a corner, 4 for a jump, 5 for a knight's move: nearly twice the straight line."""
    return abs(down) + abs(across) + max(abs(down), abs(across))


def _zobrist_words(down: int, across: int, content: int) -> list[int]:
    """Return two words, which hold the key of this place in each of the eight orientations."""
    if step_distance(down, across) > 2 and content > _LAST_MOVE:
        content -= _IN_ATARI
    images = [(a * x, b * y) for x, y in ((down, across), (across, down)) for a in (1, -1) for b in (1, -1)]
    keys = [int.from_bytes(hashlib.sha256(f"{x} {y} {content}".encode()).digest()[:2]) & _LANE for x, y in images]
    return [sum(key << 16 * lane for lane, key in enumerate(keys[first : first + 4])) for first in (0, 4)]


_SQUARE = itertools.product(range(-_MARGIN, _MARGIN + 1), repeat=2)
_PLACES = sorted(
    (place for place in _SQUARE if 0 < step_distance(*place) <= 9), key=lambda place: step_distance(*place)
)
_STEPS = np.array([down * _WIDTH + across for down, across in _PLACES])
_SIZES = len(PATTERN_DISTANCES)
# For each place, the smallest pattern that holds it.
_RINGS = np.searchsorted(PATTERN_DISTANCES, [step_distance(*place) for place in _PLACES])
_REPLY_PLACES = sum(step_distance(*place) <= _REPLY_DISTANCE for place in _PLACES)
_WORDS = np.array([[_zobrist_words(y, x, content) for content in range(_CONTENTS)] for y, x in _PLACES])
_KEYS = _WORDS.ravel()
# The words of each pattern on an empty board.
_BLANK = np.array([np.bitwise_xor.reduce(_WORDS[size >= _RINGS, 0]) for size in range(_SIZES)]).ravel()
_REACH = int(_STEPS.max())


@struct
class Rings(Structure):
    """What each size of pattern adds to the one before, around a spot. All is 0 where they are empty."""

    count: Annotated[int, c_int8]  # Of the cells, or 0 if they are not up to date.
    cells: Annotated[list[int], c_int32 * _SIZES]
    words: Annotated[list[int], c_int64 * (2 * _SIZES)]
    stones: Annotated[list[int], c_int8 * _SIZES]


@struct
class View(Structure):
    """The board as one colour saw it last, with a wide margin."""

    grid: Annotated[list[int], c_int8 * (_WIDTH * _WIDTH)]
    rings: Annotated[list[Rings], Rings * (_WIDTH * _WIDTH + 2 * _REACH)]  # They begin _REACH before the grid.


@struct
class LargePatterns(Structure):
    """A search's positions are much alike, so the hashes are kept, and changed where the board has."""

    views: Annotated[list[View], View * 2]
    mover: int  # Whose view is in use.
    grid: Annotated[list[int], c_int8 * (_WIDTH * _WIDTH)]  # Working space.
    count: int
    cells: Annotated[list[int], c_int32 * MOST_PATTERNS]  # Of one move's patterns.


@kernel
def view_board(patterns: LargePatterns, board: Board) -> None:
    for spot in range(_WIDTH * _WIDTH):
        patterns.grid[spot] = _OFF_BOARD
    for row in range(1, board.size + 1):
        first = point_at(row, 1)
        for point in range(first, first + board.size):
            stone = _OWN if board.stone[point] == board.to_move else _ENEMY
            stone += _IN_ATARI * in_atari(board, board.chain[point])
            patterns.grid[_spot_of(first) + point - first] = stone * (board.stone[point] != EMPTY)
    patterns.mover = board.to_move - BLACK
    view = patterns.views[patterns.mover]
    for spot in range(_WIDTH * _WIDTH):
        if view.grid[spot] != patterns.grid[spot]:
            _change_spot(view, spot, patterns.grid[spot])


@kernel
def _change_spot(view: View, spot: int, content: int) -> None:
    before, view.grid[spot] = view.grid[spot], content
    for place in range(len(_STEPS)):
        rings, size = view.rings[_REACH + spot - _STEPS[place]], _RINGS[place]
        for word in range(2):
            rings.words[2 * size + word] ^= _key(place, before, word) ^ _key(place, content, word)
        rings.stones[size] += (content >> 1 & 1) - (before >> 1 & 1)
        rings.count = 0


@kernel
def find_patterns(patterns: LargePatterns, point: int, last: int) -> None:
    """List the cells of a move on the board in view. `last` is the last move, or PASS."""
    rings, replies = patterns.views[patterns.mover].rings[_REACH + _spot_of(point)], 0
    if rings.count == 0:
        _find_cells(rings)
    for size in range(_SIZES):
        patterns.cells[size + replies] = rings.cells[size]
        if size == _REPLY_SIZE and last != PASS and point_distance(point, last) <= _REPLY_DISTANCE:
            for place in range(_REPLY_PLACES):
                if _STEPS[place] == _spot_of(last) - _spot_of(point):
                    patterns.cells[size + 1], replies = _reply_cell(rings, place), 1
    patterns.count = rings.count + replies


@kernel
def point_distance(point: int, other: int) -> int:
    return step_distance(point // STRIDE - other // STRIDE, point % STRIDE - other % STRIDE)


@kernel
def _find_cells(rings: Rings) -> None:
    low, high, stones = 0, 0, 0
    for size in range(_SIZES):
        low, high, stones = low ^ rings.words[2 * size], high ^ rings.words[2 * size + 1], stones + rings.stones[size]
        if size >= _ALWAYS_TAKEN and stones > _MOST_STONES:
            return
        rings.cells[size], rings.count = _cell(size, low, high), size + 1


@kernel
def _reply_cell(rings: Rings, place: int) -> int:
    low, high = _key(place, _LAST_MOVE, 0), _key(place, _LAST_MOVE, 1)
    for size in range(_REPLY_SIZE + 1):
        low, high = low ^ rings.words[2 * size], high ^ rings.words[2 * size + 1]
    return _cell(_REPLY_SIZE, low, high)


@kernel
def _key(place: int, content: int, word: int) -> int:
    return int(_KEYS[2 * (place * _CONTENTS + (content & _CONTENTS - 1)) + word])


@kernel
def _cell(size: int, low: int, high: int) -> int:
    """The words say how a pattern differs from the empty one of its size."""
    low, high, cubes = low ^ int(_BLANK[2 * size]), high ^ int(_BLANK[2 * size + 1]), 0
    for shift in range(0, 64, 16):
        first, second = low >> shift & _LANE, high >> shift & _LANE
        cubes += first * first * first + second * second * second
    return (cubes ^ cubes >> 18 ^ cubes >> 29) & PATTERN_CELLS - 1


@kernel
def _spot_of(point: int) -> int:
    return (point // STRIDE + _MARGIN - 1) * _WIDTH + point % STRIDE + _MARGIN - 1
