"""Measuring progress. Fixed yardsticks saturate, so frozen snapshots of the population form a ladder."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.game import Player
from evolve.duels import Duel, Play, duel_each
from evolve.seeds import Seeds, Use
from evolve.stats import Elo

_OUTGROWN_SCORE = 0.72
_RUNG_PAIRS_FACTOR = 4  # A rung's error is in every later figure, so it gets more games.


@dataclass(frozen=True)
class Rung:
    player: Player
    elo: Elo  # Over the stage's start, which is the first rung.


@dataclass(frozen=True)
class Measurement:
    elo: Elo  # Over the stage's start.
    duels: dict[str, Duel]  # By yardstick.
    rung: Rung  # For the next measurement.
    games: int


def is_due(generation: int, every: int) -> bool:
    """Progress is fastest at first, so generations 1, 2, 4 and so on are measured too, up to `every`."""
    return generation % every == 0 or (generation < every and generation.bit_count() == 1)


def measure(
    play: Play, player: Player, rung: Rung, yardsticks: Sequence[Player], pairs: int, seeds: Seeds
) -> Measurement:
    on_rung, *others = duel_each(play, player, [rung.player, *yardsticks], seeds.take(Use.YARDSTICK, pairs))
    duels = {yardstick.name: duel for yardstick, duel in zip(yardsticks, others, strict=True)}
    games = on_rung.games * (1 + len(others))
    if on_rung.score < _OUTGROWN_SCORE:
        return Measurement(rung.elo + on_rung.elo, duels, rung, games)
    # The games that earned the step up are biased by having earned it, so fresh ones rate the new rung.
    (fresh,) = duel_each(play, player, [rung.player], seeds.take(Use.RUNG, _RUNG_PAIRS_FACTOR * pairs))
    elo = rung.elo + fresh.elo
    return Measurement(elo, duels, Rung(player, elo), games + fresh.games)
