"""Games whose truth is known: two have no best player, and in the others a gene is the strength."""

import math

from engine.game import Game, Gene

THROWS = ("rock", "paper", "scissors")


class RockPaperScissors(Game):
    """A player's genes are the log odds of its throws."""

    genes = tuple(Gene(throw, -3, 3) for throw in THROWS)

    def play_one(self, players, rng):
        first, second = (rng.choices(range(3), [math.exp(p[throw]) for throw in THROWS])[0] for p in players)
        return [(first - second) % 3 == 1, (second - first) % 3 == 1]


class Roundabout(Game):
    """Rock-paper-scissors on a dial: a player throws near its angle, and each third of a turn beats the one before."""

    genes = (Gene("turns", -1000, 1000, step=0.05),)

    def play_one(self, players, rng):
        first, second = (math.floor(3 * rng.gauss(player["turns"], 0.1)) for player in players)
        return [(first - second) % 3 == 1, (second - first) % 3 == 1]


class Tug(Game):
    """A player's Elo is its one gene, up to a ceiling."""

    genes = (Gene("elo", 0, 10_000, step=30),)
    options = {"ceiling": 10_000}

    def play_one(self, players, rng):
        first, second = (min(player["elo"], self.options["ceiling"]) for player in players)
        return [rng.random() < 1 / (1 + 10 ** ((second - first) / 400)), 0.5]


class Climb(Game):
    """A puzzle whose score is its one gene."""

    seats, genes = 1, (Gene("height", 0, 30, step=1),)

    def play_one(self, players, rng):
        return [players[0]["height"] + rng.random()]
