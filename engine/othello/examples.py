"""The positions of finished games, as examples to learn values from."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.kernels.jit import compiled, kernel
from engine.learning import Features, ValueExamples
from engine.othello.evaluation.evaluate import FEATURES, Position, find_cells, set_position
from engine.othello.rules import BLACK, BLACK_START, WHITE_START, final_lead
from engine.othello.selfplay import advance

_MARGIN_SHARE = 0.3  # Of a result. The rest is who won.


def value_examples(games: Sequence[bytes]) -> ValueExamples:
    """Each game is its squares, which must be legal and reach the end. It has a row for the position before each."""
    squares = np.frombuffer(b"".join(games), np.uint8)
    game_starts = np.cumsum([0, *map(len, games)])
    cells, sides = np.empty((len(squares), FEATURES), np.int32), np.empty(len(squares), np.int8)
    leads = np.empty(len(games), np.int64)
    compiled(_replay)(Position(), squares, game_starts, cells, sides, leads)
    results = (1 - _MARGIN_SHARE) * np.sign(leads) + _MARGIN_SHARE * leads / 64
    return ValueExamples(Features(FEATURES * np.arange(len(squares) + 1), cells.ravel()), game_starts, sides, results)


@kernel
def _replay(
    position: Position,
    squares: NDArray[np.uint8],
    game_starts: NDArray[np.int64],
    cells: NDArray[np.int32],
    sides: NDArray[np.int8],
    leads: NDArray[np.int64],
) -> None:
    for game in range(len(leads)):
        set_position(position, BLACK_START, WHITE_START, BLACK)
        for row in range(game_starts[game], game_starts[game + 1]):
            find_cells(position)
            for feature in range(FEATURES):
                cells[row, feature] = position.cells[feature]
            sides[row] = position.colour
            advance(position, int(squares[row]))
        leads[game] = position.colour * final_lead(position.player, position.opponent)
