"""Games whose truth is known: rock-paper-scissors has no best player, and in the others a gene is the strength."""

import math

from engine.game import Game, Gene

THROWS = ("rock", "paper", "scissors")


def true_lead(first, second):
    """Return the wins less the losses in a game of rock-paper-scissors, from each player's odds."""
    return sum(first[throw] * (second[throw - 1] - second[(throw + 1) % 3]) for throw in range(3))


def _wins(first, second):
    return [(first - second) % 3 == 1, (second - first) % 3 == 1]


class Sampled(Game):
    """Rock-paper-scissors, in which a player's genes are the odds of its throws."""

    genes = tuple(Gene(throw, 0, 1) for throw in THROWS)

    @staticmethod
    def odds(player):
        total = sum(player[throw] for throw in THROWS)
        return [player[throw] / total if total else 1 / 3 for throw in THROWS]

    def play_one(self, players, rng):
        return _wins(*(rng.choices(range(3), self.odds(player))[0] for player in players))


class LogOdds(Sampled):
    genes = tuple(Gene(throw, -3, 3) for throw in THROWS)

    @staticmethod
    def odds(player):
        return Sampled.odds({throw: math.exp(player[throw]) for throw in THROWS})


class Expected(Sampled):
    """Nothing is thrown: the scores are what the odds would give on average."""

    def play_one(self, players, rng):
        lead = true_lead(*map(self.odds, players))
        return [lead, -lead]


class Largest(Sampled):
    """A player always makes the throw whose gene is largest."""

    @staticmethod
    def odds(player):
        return [throw == max(THROWS, key=player.__getitem__) for throw in THROWS]

    def play_one(self, players, rng):
        return _wins(*(self.odds(player).index(True) for player in players))


class Roundabout(Game):
    """Rock-paper-scissors on a dial: a player throws near its angle, and each third of a turn beats the one before."""

    genes = (Gene("turns", -1000, 1000, step=0.05),)

    def play_one(self, players, rng):
        return _wins(*(math.floor(3 * rng.gauss(player["turns"], 0.1)) for player in players))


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
