"""A generation's tournament: who plays whom, and the fitness that each player earns."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.game import DRAW, Player, Results
from engine.genes import Vector
from evolve.jobs.schema import Rewards, TournamentSettings
from evolve.stats.pairs import Play, paired
from evolve.stats.seeds import Seeds, Stream


class GamePair(NamedTuple):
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
    settings: TournamentSettings, population: int, opponents: int, rivals: list[tuple[int, int]] | None, seeds: Seeds
) -> list[GamePair]:
    """Plan the rounds. Fixed opponents are numbered after the population; `rivals` replaces the job's pairing."""
    rng = np.random.default_rng(seeds.take(Stream.SCHEDULE, 1))
    rounds = 0 if settings.pairing == "none" else settings.rounds
    pairs = [pair for _ in range(rounds) for pair in rivals or _round(settings, population, rng)]
    game_seeds = seeds.take(Stream.TRAINING, len(pairs) + seeds_needed(settings, population))
    game_pairs = [GamePair(*pair, seed) for pair, seed in zip(pairs, game_seeds, strict=False)]
    opponent_numbers = range(population, population + opponents)
    openings = seed_rows(settings, population, game_seeds[len(pairs) :])
    return game_pairs + [
        GamePair(player, opponent, seed)
        for player in range(population)
        for opponent in opponent_numbers
        for seed in openings[player]
    ]


def seeds_needed(settings: TournamentSettings, population: int) -> int:
    """For the games that aren't self-play. Players who share seeds share their luck, which then cancels."""
    return settings.rounds * (1 if settings.same_seeds else population)


def seed_rows(settings: TournamentSettings, population: int, seeds: list[int]) -> list[list[int]]:
    """Deal `seeds_needed` seeds out to the players."""
    return [seeds] * population if settings.same_seeds else [seeds[player::population] for player in range(population)]


def _round(settings: TournamentSettings, population: int, rng: np.random.Generator) -> list[tuple[int, int]]:
    if settings.pairing == "round_robin":
        return list(itertools.combinations(range(population), 2))
    order = rng.permutation(population).tolist()
    order += order[: population % 2]  # The odd one out meets someone who has played already.
    return list(zip(order[0::2], order[1::2], strict=True))


def play_pairs(play: Play, players: Sequence[Player], game_pairs: Sequence[GamePair], rewards: Rewards) -> Standings:
    """Play the pairs of games and apply the rewards."""
    game_pairs = sorted(game_pairs, key=lambda game_pair: game_pair[:2])  # So that a player is sent to few tasks.
    results = play(
        [game for first, second, seed in game_pairs for game in paired(players[first], players[second], [seed])]
    )
    seated = np.array([(first, second, second, first) for first, second, _ in game_pairs]).ravel()
    return standings_of(results, seated, len(players), rewards)


def standings_of(results: Results, seated: NDArray[np.int64], count: int, rewards: Rewards) -> Standings:
    """`seated` numbers the player in each seat of each game. Only those numbered below `count` are ranked."""

    def total(values: Vector) -> Vector:
        return np.bincount(seated, values.ravel(), count)[:count].astype(np.float64)

    # Counting outcomes before pricing them keeps equal records exactly equal, and rounding does so for odds.
    payoffs = (rewards.win, rewards.draw, rewards.loss)
    reward = np.round(sum(total(results.odds[..., outcome]) * payoff for outcome, payoff in enumerate(payoffs)), 11)
    totals = np.stack([reward + total(results.scores), total(results.margins) * rewards.margin_tiebreak], axis=1)
    fitness = totals / np.maximum(total(np.ones(len(seated))), 1)[:, np.newaxis]
    return Standings(fitness, len(results.odds), float(results.odds[:, 0, DRAW].sum()), int(results.capped.sum()))
