"""The critic's view of a position: for each point, the cells whose sum foretells its owner."""

import numpy as np
from numpy.typing import NDArray

from engine.go.genes.critic import (
    BY_CHAIN,
    BY_DISTANCE,
    BY_GROUND,
    BY_GROUP,
    BY_INFLUENCE,
    BY_SHAPE,
    BY_WEAKNESS,
    CHAIN_SIZES,
    LEVELS,
    LINES,
    PHASES,
)
from engine.go.rules.board import EMPTY, STRIDE, Board
from engine.go.tactics.analysis import Analysis
from engine.go.tactics.chains import MANY_LIBERTIES
from engine.go.tactics.groups import SAFE, SAFETY_LEVELS, UNSETTLED
from engine.go.tactics.influence import FAR, FULL
from engine.go.tactics.patterns import pattern_at
from engine.kernels.jit import kernel

CELLS_A_POINT = 6

_LEVEL = np.digitize(np.arange(FULL + 1), [8, 32, 80, 160, 280, 440, 640, 850]).astype(np.int8)  # Of an influence.
_DOOMED, _LADDERED = 0, MANY_LIBERTIES + 1  # In place of a chain's liberties.


@kernel
def list_cells(cells: NDArray[np.int32], analysis: Analysis, board: Board, point: int) -> None:
    own, enemy, safety = analysis.own, analysis.enemy, analysis.groups.safety[point]
    stone = _whose(board.stone[point], board)
    held = stone * 3 + _whose(analysis.groups.owner[point], board)
    row, column = divmod(point, STRIDE)
    line = min(row, column, board.size + 1 - max(row, column), LINES) - 1
    phase = min((PHASES + 1) * (board.size**2 - board.empty_count) // board.size**2, PHASES - 1)
    cells[0] = BY_GROUP + ((held * SAFETY_LEVELS + safety) * PHASES + phase) * LINES + line
    cells[1] = BY_INFLUENCE + _with_levels(stone, own.influence[point], enemy.influence[point]) * LINES + line
    cells[2] = BY_SHAPE + (pattern_at(board, point) * 3 + stone) * 2 + (safety <= UNSETTLED)
    if stone:
        cells[3] = BY_CHAIN + _chain_class(analysis, board, board.chain[point], stone) * SAFETY_LEVELS + safety
    else:
        cells[3] = BY_DISTANCE + (own.nearness[point] * (FAR + 1) + enemy.nearness[point]) * LINES + line
    cells[4] = BY_WEAKNESS + _with_levels(held, own.weakness[point], enemy.weakness[point])
    ground = _with_levels(held, own.territory[point] >> 3, enemy.territory[point] >> 3)
    cells[5] = BY_GROUND + ground * 3 + (safety >= UNSETTLED) + (safety == SAFE)


@kernel
def _whose(colour: int, board: Board) -> int:
    return 0 if colour == EMPTY else 1 if colour == board.to_move else 2


@kernel
def _with_levels(first: int, own: int, enemy: int) -> int:
    return int((first * LEVELS + _LEVEL[min(own, FULL)]) * LEVELS + _LEVEL[min(enemy, FULL)])


@kernel
def _chain_class(analysis: Analysis, board: Board, chain: int, stone: int) -> int:
    facts, size = analysis.chains[chain], board.chain_size[chain]
    is_laddered = facts.liberties.count == 2 and (facts.caught_by_first or facts.caught_by_second)
    liberties = _DOOMED if facts.doomed else _LADDERED if is_laddered else facts.liberties.count
    return ((stone - 1) * (_LADDERED + 1) + liberties) * CHAIN_SIZES + (size > 1) + (size > 3) + (size > 8)
