"""Tic-tac-toe as a trainer sees it. X has the first seat."""

from collections.abc import Sequence

import numpy as np

from engine.game import LOSS, WIN, Figure, Game, Pairing, Player, Results, Setup
from engine.options import flag, whole, with_defaults
from engine.tictactoe.bouts import exact_odds, sampled_odds
from engine.tictactoe.exact import Strategy, boards_met, careful_random, odds_of_winning, ways_to_lose
from engine.tictactoe.genes import TICTACTOE_GENES
from engine.tictactoe.player import chosen_square
from engine.tictactoe.policy import FIXED_STRATEGIES, policy_of
from engine.tictactoe.rules import other


class TicTacToe(Game):
    name = "tictactoe"
    version = 1
    genes = TICTACTOE_GENES
    fixed_players = tuple(FIXED_STRATEGIES)

    def __init__(self, setup: Setup) -> None:
        given = with_defaults(setup.options, {"exact": False, "games": 1, "opening_moves": 0}, "tic-tac-toe")
        self.exact, self._games = flag(given, "exact"), whole(given, "games", 1, 10**8)
        self._opening = whole(given, "opening_moves", 0, 8)
        self.games_a_pairing = 1 if self.exact else self._games
        self.options = {"exact": self.exact, "games": self._games, "opening_moves": self._opening}

    def play(self, pairings: Sequence[Pairing]) -> Results:
        odds = np.zeros((len(pairings), 2, 3))
        for number, (players, seed) in enumerate(pairings):
            x, o = map(policy_of, players)
            own = exact_odds(x, o, self._opening) if self.exact else sampled_odds(x, o, self._opening, seed, self._games)
            odds[number] = own, own[::-1]
        margins = odds[..., WIN] - odds[..., LOSS]
        return Results(odds, np.zeros_like(margins), margins, np.zeros(len(pairings), np.bool_))

    def figures(self, player: Player) -> Sequence[Figure]:
        """From the empty board, whatever the options."""
        own, figures = _strategy_of(player), []
        for mark, x, o in (("X", own, careful_random), ("O", careful_random, own)):
            figures += [
                Figure(f"{mark} wins", odds_of_winning(x, o, mark), "odds against careful random"),
                Figure(f"{mark} loses", odds_of_winning(x, o, other(mark)), "odds against careful random"),
                Figure(f"ways to beat {mark}", ways_to_lose(own, mark), "final boards"),
                Figure(f"boards that {mark} meets", boards_met(own, mark), "boards"),
            ]
        return figures


def _strategy_of(player: Player) -> Strategy:
    weights = player.weights
    if weights is None:
        return FIXED_STRATEGIES[str(player.fixed)]
    return lambda board: [chosen_square(board, weights)]
