"""A generation's tournament: who plays whom, and the fitness that each player earns."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.game import DRAW, Player
from engine.genes import Vector
from evolve.duels import Play, paired
from evolve.jobs.schema import Rewards, TournamentSettings
from evolve.seeds import Seeds, Use


class Meeting(NamedTuple):
    """Two games on one opening, between the players with these numbers."""

    first: int
    second: int
    seed: int


@dataclass(frozen=True)
class Standings:
    fitness: Vector  # For each player, the mean reward and the mean margin; the margin is 0 unless it breaks ties.
    games: int
    draws: float
    capped: int

    def ranking(self) -> list[int]:
        """Return the players, best first. The earlier of two equals leads."""
        return [int(player) for player in np.lexsort(-self.fitness.T[::-1])]


def schedule(
    settings: TournamentSettings, population: int, outsiders: int, rivals: list[tuple[int, int]] | None, seeds: Seeds
) -> list[Meeting]:
    """Plan the rounds. Outsiders are numbered after the population; `rivals` replaces the job's pairing."""
    rng = np.random.default_rng(seeds.take(Use.SCHEDULE, 1))
    pairs = [pair for _ in range(settings.rounds) for pair in rivals or _round(settings, population, rng)]
    game_seeds = seeds.take(Use.TRAINING, len(pairs) + settings.rounds)
    meetings = [Meeting(*pair, seed) for pair, seed in zip(pairs, game_seeds, strict=False)]
    # Everyone meets an outsider on the same openings, so that the luck of the opening cancels.
    guests = range(population, population + outsiders)
    return meetings + list(map(Meeting._make, itertools.product(range(population), guests, game_seeds[len(pairs) :])))


def _round(settings: TournamentSettings, population: int, rng: np.random.Generator) -> list[tuple[int, int]]:
    if settings.pairing == "round_robin":
        return list(itertools.combinations(range(population), 2))
    order = rng.permutation(population).tolist()
    order += order[: population % 2]  # The odd one out meets someone who has played already.
    return list(zip(order[0::2], order[1::2], strict=True))


def hold(play: Play, players: Sequence[Player], meetings: Sequence[Meeting], rewards: Rewards) -> Standings:
    """Play the meetings and apply the rewards."""
    results = play(
        [game for first, second, seed in meetings for game in paired(players[first], players[second], [seed])]
    )
    seated = np.array([(first, second, second, first) for first, second, _ in meetings]).ravel()

    def total(values: Vector) -> Vector:
        return np.bincount(seated, values.ravel(), len(players)).astype(np.float64)

    # Counting outcomes before pricing them keeps equal records exactly equal.
    prices = (rewards.win, rewards.draw, rewards.loss)
    reward = sum(total(results.odds[..., outcome]) * price for outcome, price in enumerate(prices))
    totals = np.stack([reward + total(results.scores), total(results.margins) * rewards.margin_tiebreak], axis=1)
    fitness = totals / np.maximum(np.bincount(seated, minlength=len(players)), 1)[:, np.newaxis]
    return Standings(fitness, len(results.odds), float(results.odds[:, 0, DRAW].sum()), int(results.capped.sum()))
