"""Paired games between two players: each opening is played twice, once from each seat.

With more seats, each half of a pair is a round of games, which `evolve.games.seats` has pooled into one result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.game import Game, Pairing, Player, Results
from engine.genes import Vector
from evolve.stats.elo import Elo, estimate_elo
from evolve.stats.repeats import Repeats

Play = Callable[[Sequence[Pairing]], Results]

_PAIR_HALF_POINTS = np.add.outer([2, 1, 0], [2, 1, 0])  # By the outcomes of its two games: win, draw or loss.


@dataclass(frozen=True)
class MatchScore:
    """The first player's record."""

    wins: float
    draws: float
    losses: float
    pair_counts: tuple[float, ...]  # Pairs in which it scored 0, 1/2, 1, 3/2 and 2, or finer with more seats.
    repeated: float = 0  # How many pairs fewer these are worth, because games repeat.
    forfeits: tuple[int, int] = (0, 0)  # The games that each player lost by a crash or the like.

    @classmethod
    def of(cls, odds: Vector, seats: int = 2) -> "MatchScore":
        """Summarise the odds of a whole number of `paired` games. Exact odds give fractions of pairs."""
        outcomes = np.stack([odds[0::2, 0], odds[1::2, 1]], axis=1)
        if seats > 2:  # Each half has a result for every order of two seats.
            steps, outcomes_of_games = 4 * seats * (seats - 1), seats * outcomes
            places = np.rint((outcomes @ (1, 0.5, 0)).mean(axis=1) * steps).astype(np.int64)
            counts = np.bincount(places, minlength=steps + 1).astype(np.float64)
        else:
            joint = (outcomes[:, 0, :, np.newaxis] * outcomes[:, 1, np.newaxis, :]).sum(axis=0)
            counts, outcomes_of_games = np.bincount(_PAIR_HALF_POINTS.ravel(), joint.ravel()).astype(float), outcomes
        wins, draws, losses = map(_plain, outcomes_of_games.sum(axis=(0, 1)).tolist())
        return cls(wins, draws, losses, tuple(map(_plain, counts.tolist())))

    def __add__(self, other: "MatchScore") -> "MatchScore":
        counts = tuple(count + more for count, more in zip(self.pair_counts, other.pair_counts, strict=True))
        games = (self.wins + other.wins, self.draws + other.draws, self.losses + other.losses)
        ours, theirs = map(sum, zip(self.forfeits, other.forfeits, strict=True))
        return MatchScore(*games, counts, self.repeated + other.repeated, (ours, theirs))

    def without(self, repeats: Repeats) -> "MatchScore":
        return replace(self, repeated=repeats.trials - repeats.effective)

    @property
    def pairs(self) -> int:
        return round(sum(self.pair_counts))

    @property
    def games(self) -> int:
        return round(self.wins + self.draws + self.losses)

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.games

    @property
    def effective_counts(self) -> tuple[float, ...]:
        """Return the pair counts, scaled down to the number of pairs that they are worth."""
        pairs = self.pairs
        return tuple(count * (pairs - self.repeated) / pairs if self.repeated else count for count in self.pair_counts)

    @property
    def elo(self) -> Elo:
        return estimate_elo(self.effective_counts)


def _plain(count: float) -> float:
    return int(count) if count.is_integer() else count


def paired(first: Player, second: Player, seeds: Sequence[int]) -> list[Pairing]:
    return [Pairing(seats, seed) for seed in seeds for seats in ((first, second), (second, first))]


def play_against_each(
    play: Play, game: Game, player: Player, opponents: Sequence[Player], seeds: Sequence[int]
) -> list[MatchScore]:
    """Play `player` against each opponent on the same seeds, all in one batch."""
    results = play([pairing for opponent in opponents for pairing in paired(player, opponent, seeds)])
    games = 2 * len(seeds)
    return [score_of(game, results, range(first, first + games, 2)) for first in range(0, len(results.odds), games)]


def score_of(game: Game, results: Results, pairs: Sequence[int]) -> MatchScore:
    """Summarise the pairs that begin at these games, which are all between the same two players."""
    repeats = Repeats(game)
    for first in pairs:
        repeats.add(results, (first, first + 1))
    score = MatchScore.of(results.odds[np.add.outer(pairs, (0, 1)).ravel()], game.seats).without(repeats)
    if not any(results.forfeits):
        return score
    ours, theirs = (
        sum(results.forfeits[at][seat] + results.forfeits[at + 1][1 - seat] for at in pairs) for seat in (0, 1)
    )
    return replace(score, forfeits=(ours, theirs))


def describe(match: MatchScore) -> dict[str, Any]:
    """Return a match score as JSON can hold it."""
    return {
        "games": match.games,
        "wins": match.wins,
        "draws": match.draws,
        "losses": match.losses,
        "pentanomial" if len(match.pair_counts) == 5 else "pair_counts": list(match.pair_counts),
        **({"forfeited": list(match.forfeits)} if any(match.forfeits) else {}),
        **({"effective_pairs": round(match.pairs - match.repeated, 2)} if match.repeated else {}),
        **match.elo.describe("elo", 1),
    }


def score_from(description: dict[str, Any]) -> MatchScore:
    games = (description["wins"], description["draws"], description["losses"])
    match = MatchScore(*games, tuple(description.get("pair_counts") or description["pentanomial"]))
    return replace(match, repeated=match.pairs - description.get("effective_pairs", match.pairs))
