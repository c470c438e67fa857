"""A generation's tournament: who plays whom, and the fitness that each player earns."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.game import DRAW, Pairing, Player, Results
from engine.genes import Vector
from evolve.jobs.schema import Rewards, StageSettings, TournamentSettings
from evolve.stats.pairs import Play
from evolve.stats.seeds import Seeds, Stream


class GamePair(NamedTuple):
    """Two games on one opening, between the players with these numbers."""

    first: int
    second: int
    seed: int
    return_seed: int | None = None  # Of the second game, if that has an opening of its own.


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
    stage: StageSettings, population: int, opponents: int, rivals: list[tuple[int, int]] | None, seeds: Seeds
) -> list[GamePair]:
    """Plan the rounds. Fixed opponents are numbered after the population; `rivals` replaces the job's pairing."""
    settings, rng = stage.tournament, np.random.default_rng(seeds.take(Stream.SCHEDULE, 1))
    rounds = 0 if settings.pairing == "none" else settings.rounds
    pairs = [pair for _ in range(rounds) for pair in rivals or _round(settings, population, rng)]
    # Twins that have learnt the same lesson would play one game twice, which teaches nothing new.
    each = 2 if stage.optimizer.has_model and stage.learning and stage.learning.uses_self_play else 1
    game_seeds = seeds.take(Stream.TRAINING, each * len(pairs) + seeds_needed(stage, population))
    game_pairs = [GamePair(*pair, *game_seeds[each * n : each * (n + 1)]) for n, pair in enumerate(pairs)]
    opponent_numbers = range(population, population + opponents)
    openings = seed_rows(stage, population, game_seeds[each * len(pairs) :])
    return game_pairs + [
        GamePair(player, opponent, seed)
        for player in range(population)
        for opponent in opponent_numbers
        for seed in openings[player]
    ]


def seeds_needed(stage: StageSettings, population: int) -> int:
    """For the games that aren't self-play."""
    return stage.tournament.rounds * _seed_groups(stage, population)


def seed_rows(stage: StageSettings, population: int, seeds: list[int]) -> list[list[int]]:
    """Deal `seeds_needed` seeds out to the players."""
    groups = _seed_groups(stage, population)
    return [seeds[player % groups :: groups] for player in range(population)]


def _seed_groups(stage: StageSettings, population: int) -> int:
    """Players who share seeds share their luck, which then cancels. The default optimiser compares only twins."""
    if not stage.tournament.same_seeds:
        return population
    return population // 2 if stage.optimizer.has_model else 1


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
        [
            Pairing(seats, opening)
            for first, second, seed, return_seed in game_pairs
            for seats, opening in (
                ((players[first], players[second]), seed),
                ((players[second], players[first]), seed if return_seed is None else return_seed),
            )
        ]
    )
    seated = np.array([(first, second, second, first) for first, second, *_ in game_pairs]).ravel()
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
