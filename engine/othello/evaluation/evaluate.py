"""The evaluation: a position picks one cell of a table for each feature, and its value is their sum."""

from ctypes import Structure, c_int16, c_int32
from typing import Annotated

import numpy as np

from engine.genes import Weights
from engine.kernels.bits import first_bit, popcount, shift_up, without_first
from engine.kernels.jit import inlined, kernel, struct
from engine.othello.evaluation.genes import LAYOUT, MAX_COUNT, MAX_QUADRANT_MOVES, MAX_WEIGHT, PHASE_OF, PHASES
from engine.othello.evaluation.patterns import PATTERNS
from engine.othello.rules import CORNERS, QUADRANTS, final_lead, flips, legal_moves, neighbours

_PLACED = [(pattern, squares) for pattern in PATTERNS for squares in pattern.placements]
_PLACEMENTS = len(_PLACED)
_LANES = 64  # Room for the placements, in whole vectors.
FEATURES = _PLACEMENTS + 10
WON = FEATURES * MAX_WEIGHT  # A finished game outranks any evaluation.

# What a black disc on each square adds to each placement's configuration, and each placement's cell when it is empty.
_DIGITS = np.zeros((64, _LANES), np.int16)
_EMPTY_CELLS = np.zeros((PHASES, _LANES), np.int32)
for _lane, (_pattern, _squares) in enumerate(_PLACED):
    _DIGITS[_squares[::-1], _lane] = 3 ** np.arange(len(_squares))
    _EMPTY_CELLS[:, _lane] = LAYOUT.starts[_pattern.gene] + _pattern.configurations * np.arange(PHASES)
    _EMPTY_CELLS[:, _lane] += _pattern.configurations // 2

_MOBILITY, _SAFE_MOBILITY, _POTENTIAL_MOBILITY, _QUADRANT = (
    LAYOUT.starts[name] for name in ("mobility", "safe_mobility", "potential_mobility", "quadrant")
)
_ACCESSES = 2 * (MAX_QUADRANT_MOVES + 1)


@struct
class Tables(Structure):
    """A player's weights, as kernels read them."""

    weight: Annotated[list[int], c_int16 * sum(LAYOUT.sizes)]


def tables_of(weights: Weights) -> Tables:
    """The tables share the weights' memory."""
    return Tables.from_buffer(weights.compact.data)


@struct
class Position(Structure):
    player: int  # The discs of the side to move.
    opponent: int
    colour: int  # Of the side to move.
    moves: int  # Its legal moves.
    # Each placement's configuration for Black, less the empty configuration. White's is then the negative.
    configurations: Annotated[list[int], c_int16 * _LANES]
    cells: Annotated[list[int], c_int32 * _LANES]  # As `find_cells` last left them.


@kernel
def set_position(position: Position, player: int, opponent: int, colour: int) -> None:
    position.player, position.opponent, position.colour = player, opponent, colour
    position.moves = legal_moves(player, opponent)
    for lane in range(_LANES):
        position.configurations[lane] = 0
    _add_discs(position, player, colour)
    _add_discs(position, opponent, -colour)


@kernel
def make_move(child: Position, position: Position, square: int) -> None:
    """Set `child`, which may be `position` itself, to the position after a legal move."""
    player, opponent, colour = position.player, position.opponent, position.colour
    placed, flipped = shift_up(1, square), flips(player, opponent, square)
    child.configurations = position.configurations
    _add_discs(child, placed, colour)
    _add_discs(child, flipped, 2 * colour)
    child.player, child.opponent, child.colour = opponent ^ flipped, player | flipped | placed, -colour
    child.moves = legal_moves(child.player, child.opponent)


@kernel
def make_pass(child: Position, position: Position) -> None:
    child.configurations = position.configurations
    child.player, child.opponent, child.colour = position.opponent, position.player, -position.colour
    child.moves = legal_moves(child.player, child.opponent)


@inlined
def _add_discs(position: Position, discs: int, change: int) -> None:
    while discs:
        square = first_bit(discs)
        for lane in range(_LANES):
            position.configurations[lane] += change * int(_DIGITS[square, lane])
        discs = without_first(discs)


@kernel
def evaluate(position: Position, tables: Tables) -> int:
    """Return the value for the side to move. If it must pass, that is minus the value for its opponent."""
    side = find_cells(position)
    if side == 0:
        lead = final_lead(position.player, position.opponent)
        return lead + WON * ((lead > 0) - (lead < 0))
    total = 0
    for feature in range(FEATURES):
        total += tables.weight[position.cells[feature]]
    return side * total


@kernel
def find_cells(position: Position) -> int:
    """Fill `cells` for the side that moves next. Return 1, or -1 if that is after a pass, or 0 if the game is over."""
    player, opponent, moves, side = position.player, position.opponent, position.moves, 1
    replies = legal_moves(opponent, player)
    if moves == 0:
        player, opponent, moves, replies, side = opponent, player, replies, moves, -1
    empty = ~(player | opponent)
    empties = popcount(empty)
    phase, colour, cells = int(PHASE_OF[empties]), side * position.colour, position.cells
    for lane in range(_LANES):
        cells[lane] = int(_EMPTY_CELLS[phase, lane]) + colour * position.configurations[lane]

    safe = ~(neighbours(empty & CORNERS) & ~CORNERS)
    _count(position, _PLACEMENTS, _MOBILITY, empties, moves, replies)
    _count(position, _PLACEMENTS + 2, _SAFE_MOBILITY, empties, moves & safe, replies & safe)
    _count(
        position,
        _PLACEMENTS + 4,
        _POTENTIAL_MOBILITY,
        empties,
        neighbours(opponent) & empty,
        neighbours(player) & empty,
    )
    for number in range(4):
        quadrant = QUADRANTS[number]
        row = 17 * phase + popcount(empty & quadrant)
        cell = (row * _ACCESSES + _access(moves & quadrant)) * _ACCESSES + _access(replies & quadrant)
        cells[_PLACEMENTS + 6 + number] = _QUADRANT + cell
    return side if moves else 0


@inlined
def _count(position: Position, feature: int, table: int, empties: int, ours: int, theirs: int) -> None:
    """Pick two cells of a table of counts, one for each side's squares."""
    row = table + 2 * (MAX_COUNT + 1) * empties
    position.cells[feature] = row + min(popcount(ours), MAX_COUNT)
    position.cells[feature + 1] = row + MAX_COUNT + 1 + min(popcount(theirs), MAX_COUNT)


@inlined
def _access(moves: int) -> int:
    """Say how many moves a side has in a quadrant, and whether the corner is one."""
    return 2 * min(popcount(moves), MAX_QUADRANT_MOVES) + (moves & CORNERS != 0)
