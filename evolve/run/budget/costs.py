"""What each part of a stage takes at most: in pairings, or at a trial's prices in seconds."""

import math
from typing import NamedTuple

from evolve.jobs.schema import MAX_GENERATIONS, PlayoffSettings
from evolve.jobs.stage import Stage
from evolve.source.builds import is_built
from evolve.training.monitor import measuring_games
from evolve.training.snapshots import OWN_ENGINE


class Prices(NamedTuple):
    training: float = 1  # A pairing of the tournament, which may have other opponents, or play to teach.
    plain: float = 1  # One that only judges the run's own players.
    yardstick: float = 1
    build: float = 0
    builders: int = 1  # The builds that can run at once.
    deeper: float = 1  # A pairing of the deeper verdict.

    def times(self, factor: float) -> "Prices":
        training, plain, yardstick, build, _, deeper = (price * factor for price in self)
        return Prices(training, plain, yardstick, build, self.builders, deeper)


COUNT = Prices()


def building_cost(stage: Stage, prices: Prices) -> float:
    """Count a generation's builds. The default optimiser's individuals differ only in genes that don't learn."""
    optimizer = stage.settings.optimizer
    differ = not optimizer.has_model or stage.evolving_count
    return prices.build * math.ceil((optimizer.population if differ else 1) / prices.builders)


def generation_cost(stage: Stage, prices: Prices = COUNT) -> float:
    return stage.generation_pairings() * prices.training + (prices.build and building_cost(stage, prices))


def panel_cost(stage: Stage, pairs: int, prices: Prices = COUNT) -> float:
    """Count one player's games beside the start, generation 0's best and the yardsticks, as in a verdict."""
    panel = 2 * prices.plain + len(stage.yardsticks) * prices.yardstick
    if is_built(stage.game):  # The source's own numbers take the place of generation 0's best.
        others = sum(entrant.player.name != OWN_ENGINE or bool(entrant.file) for entrant in stage.yardsticks)
        panel = (1 if stage.starts_as_source else 2) * prices.plain + others * prices.yardstick
    return stage.panel_pairings(pairs, panel, prices.plain)


def panel_price(stage: Stage, prices: Prices) -> float:
    return panel_cost(stage, 1, prices) / panel_cost(stage, 1)


def verdict_cost(stage: Stage, playoff: PlayoffSettings, prices: Prices = COUNT) -> float:
    deeper = 2 * playoff.deeper_pairs * prices.deeper * bool(stage.deeper_search)
    return panel_cost(stage, playoff.verdict_pairs, prices) + deeper


def training_cost(stage: Stage, generations: int, prices: Prices = COUNT) -> float:
    """Count a stage's first generations, with their measurements."""
    measuring = measuring_games(stage, generations) * panel_price(stage, prices)
    return generations * generation_cost(stage, prices) + measuring


def playoff_cost(stage: Stage, playoff: PlayoffSettings, prices: Prices = COUNT) -> float:
    standing = stage.settings.optimizer.standing_candidates
    ranking = stage.ranking_pairings(standing + playoff.finalists + playoff.past_champions, playoff.pairs)
    return ranking * prices.plain + verdict_cost(stage, playoff, prices) + (standing - 1) * prices.build


def stage_cost(stage: Stage, prices: Prices = COUNT) -> float:
    if (generations := stage.settings.generations) == MAX_GENERATIONS:
        return math.inf
    return training_cost(stage, generations, prices) + playoff_cost(stage, stage.settings.playoff, prices)
