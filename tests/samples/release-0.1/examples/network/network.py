"""A puzzle of one seat: a small neural network learns to play tic-tac-toe as the shipped champion does.

The network sees a board turned to its canonical form, and only if the win-or-block filter lets the board through.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from engine.game import Figure, Game, Gene, Player, Setup
from engine.genes import Vector
from engine.tictactoe.exact import ways_to_lose
from engine.tictactoe.genes import OPEN_BOARDS, TICTACTOE_GENES
from engine.tictactoe.player import chosen_square
from engine.tictactoe.rules import canonical, forced_squares, free_squares, marked, mover, other
from engine.weights import read_weights, shipped_champion

INPUTS, HIDDEN, OUTPUTS = 18, 16, 9
LAYERS = {"hidden": (INPUTS + 1, HIDDEN), "output": (HIDDEN + 1, OUTPUTS)}  # The last row of each is its bias.

BOARDS = np.array(
    [[own == mark for mark in (mover(b), other(mover(b))) for own in b] for b in OPEN_BOARDS], dtype=float
)
IS_FREE = np.array([[own == "." for own in board] for board in OPEN_BOARDS])


def preferences(player: Player) -> Vector:
    """Return, for each open board, the odds that the network gives each square."""
    assert player.weights is not None
    first, second = np.split(player.weights.vector, [(INPUTS + 1) * HIDDEN])
    first, second = first.reshape(LAYERS["hidden"]), second.reshape(LAYERS["output"])
    scores = np.tanh(BOARDS @ first[:-1] + first[-1]) @ second[:-1] + second[-1]
    odds = np.exp(scores) * IS_FREE
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


class Imitation(Game):
    name = "tictactoe-network"
    seats = 1
    exact = True
    genes = tuple(
        Gene(f"{layer}_{row}_{column}", -20, 20, meaning=f"from {row} to {column} of the {layer} layer", step=0.1)
        for layer, shape in LAYERS.items()
        for row, column in np.ndindex(shape)
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        teacher = read_weights(shipped_champion("tictactoe")).weights_for("tictactoe", TICTACTOE_GENES)
        self._is_taught = np.zeros_like(IS_FREE)
        for number, board in enumerate(OPEN_BOARDS):
            lesson = canonical(marked(board, chosen_square(board, teacher)))[0]
            for square in free_squares(board):  # A mirror of the teacher's move is as good.
                self._is_taught[number, square] = canonical(marked(board, square))[0] == lesson

    def play_one(self, players: Sequence[Player], rng: Random) -> Sequence[float]:
        """The score is the mean log of the odds that the network gives the teacher's moves."""
        return [np.log((preferences(players[0]) * self._is_taught).sum(axis=1)).mean()]

    def figures(self, player: Player) -> Sequence[Figure]:
        choices = preferences(player).argmax(axis=1)

        def strategy(board: str) -> Sequence[int]:
            turned, symmetry = canonical(board)
            return forced_squares(board)[:1] or [symmetry[choices[OPEN_BOARDS.index(turned)]]]

        agreed = int(self._is_taught[np.arange(len(choices)), choices].sum())
        return [
            Figure("moves like the teacher's", agreed, f"boards of {len(OPEN_BOARDS)}"),
            *(Figure(f"ways to beat {mark}", ways_to_lose(strategy, mark), "final boards") for mark in "XO"),
        ]
