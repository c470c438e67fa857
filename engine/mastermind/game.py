"""Mastermind as a trainer sees it: a puzzle of one seat.

A pairing is the breaking of every secret, or of a sample that its seed picks. Its score is minus the mean number of
guesses. A secret that takes more than `guesses` is a loss, and the others are wins.
"""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np

from engine.game import Figure, Game, Pairing, Player, Results, Setup
from engine.mastermind.baselines import baselines_for
from engine.mastermind.breaker import Breaker
from engine.mastermind.genes import MASTERMIND_GENES
from engine.mastermind.position import Positions, Strategy, games_of, solved_by_turn
from engine.mastermind.rules import Codes, Numbers, Shape
from engine.options import whole, with_defaults

_MOST_EXACT_CODES, _USUAL_SAMPLE = 10_000, 500


class Mastermind(Game):
    name = "mastermind"
    version = 1
    seats = 1
    genes = MASTERMIND_GENES

    def __init__(self, setup: Setup) -> None:
        given = with_defaults(setup.options, {**Shape()._asdict(), "guesses": 10, "sample": None}, "Mastermind")
        self._shape, self._limit = Shape.of(given), whole(given, "guesses", 1, 1000)
        secrets = self._shape.code_count
        if given["sample"] is None:
            given["sample"] = secrets if secrets <= _MOST_EXACT_CODES else _USUAL_SAMPLE
        self.games_a_pairing = secrets if given["sample"] == "all" else min(whole(given, "sample", 1, 10**9), secrets)
        self.exact = self.games_a_pairing == secrets
        self.fixed_players = tuple(baselines_for(self._shape.repeats))
        sample = "all" if self.exact else self.games_a_pairing
        self.options = {**self._shape._asdict(), "guesses": self._limit, "sample": sample}
        self._baselines_solved: dict[str, list[int]] = {}

    def play(self, pairings: Sequence[Pairing]) -> Results:
        odds, scores = np.zeros((len(pairings), 1, 3)), np.zeros((len(pairings), 1))
        for number, ((player,), seed) in enumerate(pairings):
            solved = self._solved(player) if self.exact else self._solved_among(player, self._sample(seed))
            odds[number] = sum(solved[: self._limit]), 0, sum(solved[self._limit :])
            scores[number] = -_total(solved)
        secrets = self.games_a_pairing
        return Results(odds / secrets, scores / secrets, np.zeros_like(scores), np.zeros(len(pairings), np.bool_))

    def figures(self, player: Player) -> Sequence[Figure]:
        if not self.exact:
            return ()
        solved = self._solved(player)
        return [Figure("total", _total(solved), "guesses for all secrets"), Figure("worst", len(solved), "guesses")]

    def _strategy(self, player: Player) -> Strategy:
        if player.weights is None:
            return baselines_for(self._shape.repeats)[str(player.fixed)]
        return Breaker(player.weights, self._shape)

    def _solved(self, player: Player) -> list[int]:
        """Count the secrets that take one guess, two, and so on."""
        if player.fixed is None:
            return solved_by_turn(_positions(self._shape).start(), self._strategy(player))
        if player.fixed not in self._baselines_solved:
            self._baselines_solved[player.fixed] = self._solved_among(player, _positions(self._shape).codes.everything)
        return self._baselines_solved[player.fixed]

    def _solved_among(self, player: Player, secrets: Numbers) -> list[int]:
        games = games_of(_positions(self._shape).start(), self._strategy(player), secrets)
        return [int(count) for count in np.bincount([len(guesses) - 1 for guesses in games.values()])]

    def _sample(self, seed: int) -> Numbers:
        return np.array(Random(seed).sample(range(self._shape.code_count), self.games_a_pairing), np.int32)


@lru_cache(maxsize=1)  # They take much memory, and a run's stages come one at a time.
def _positions(shape: Shape) -> Positions:
    return Positions(Codes(shape))


def _total(solved: list[int]) -> int:
    return sum(turn * count for turn, count in enumerate(solved, 1))
