"""Tic-tac-toe as a trainer sees it. X has the first seat."""

from collections.abc import Sequence

import numpy as np

from engine.game import LOSS, Figure, Game, Pairing, Player, Results, Setup
from engine.genes import Vector
from engine.options import flag, number, whole, with_defaults
from engine.tictactoe.exact import Strategy, boards_met, careful_random, odds_of_winning, ways_to_lose
from engine.tictactoe.genes import TICTACTOE_GENES
from engine.tictactoe.odds import Chance, exact_odds, sampled_odds
from engine.tictactoe.player import chosen_square
from engine.tictactoe.policy import FIXED_STRATEGIES, policy_of
from engine.tictactoe.rules import other

_DEFAULTS = {"exact": False, "games": 1, "opening_moves": 0, "slips": 0}


class TicTacToe(Game):
    name = "tictactoe"
    version = 1
    genes = TICTACTOE_GENES
    fixed_players = tuple(FIXED_STRATEGIES)

    def __init__(self, setup: Setup) -> None:
        given = with_defaults(setup.options, _DEFAULTS, "tic-tac-toe")
        self.exact, games = flag(given, "exact"), whole(given, "games", 1, 10**8)
        self._chance = opening, slips = Chance(whole(given, "opening_moves", 0, 8), number(given, "slips", 0, 1))
        self.games_a_pairing = 1 if self.exact else games
        self.options = {"exact": self.exact, "games": games, "opening_moves": opening, "slips": slips}

    def play(self, pairings: Sequence[Pairing]) -> Results:
        """The margin is minus the odds of losing, so that of two players with equal rewards the safer leads."""
        odds = np.array([(for_x, for_x[::-1]) for for_x in map(self._odds, pairings)])
        repeats = [int(not any(self._chance) and not any(each.fixed for each in players)) for players, _ in pairings]
        return Results(odds, np.zeros(odds.shape[:2]), -odds[..., LOSS], np.zeros(len(odds), np.bool_), digests=repeats)

    def _odds(self, pairing: Pairing) -> Vector:
        x, o = map(policy_of, pairing.players)
        if self.exact:
            return exact_odds(x, o, self._chance)
        return sampled_odds(x, o, self._chance, pairing.seed, self.games_a_pairing)

    def figures(self, player: Player) -> Sequence[Figure]:
        """From the empty board, whatever the options."""
        strategy, figures = _strategy_of(player), []
        for mark, x, o in (("X", strategy, careful_random), ("O", careful_random, strategy)):
            figures += [
                Figure(f"{mark} wins", odds_of_winning(x, o, mark), "odds against careful random"),
                Figure(f"{mark} loses", odds_of_winning(x, o, other(mark)), "odds against careful random"),
                Figure(f"ways to beat {mark}", ways_to_lose(strategy, mark), "final boards"),
                Figure(f"boards that {mark} meets", boards_met(strategy, mark), "boards"),
            ]
        return figures


def _strategy_of(player: Player) -> Strategy:
    weights = player.weights
    if weights is None:
        return FIXED_STRATEGIES[str(player.fixed)]
    return lambda board: [chosen_square(board, weights)]
