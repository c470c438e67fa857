"""How many pairings each part of a stage takes at most."""

import math

from evolve.jobs.job import Stage
from evolve.jobs.schema import MAX_GENERATIONS, GaSettings, PlayoffSettings
from evolve.training.monitor import measuring_games


def generation_cost(stage: Stage) -> int:
    settings, tournament = stage.settings, stage.settings.tournament
    population = settings.optimizer.population
    if stage.is_solo:
        return population * _alone(stage, tournament.rounds)
    meets_all = tournament.pairing == "round_robin" and not settings.optimizer.has_own_rivals
    rivals = population * (population - 1) if meets_all else population + population % 2
    others = 2 * population * (len(stage.opponents) + tournament.past_champions)
    return tournament.rounds * (rivals * (tournament.pairing != "none") + others)


def training_cost(stage: Stage, generations: int) -> int:
    """Count a stage's first generations, with their measurements."""
    each = generation_cost(stage)
    return generations * each + measuring_games(stage, each, generations)


def ranking_cost(stage: Stage, candidates: int, pairs: int) -> int:
    return candidates * (_alone(stage, pairs) if stage.is_solo else (candidates - 1) * pairs)


def panel_cost(stage: Stage, pairs: int) -> int:
    """Count one player's games beside the start, generation 0's best and the yardsticks, as in a verdict."""
    panel = 2 + len(stage.yardsticks)
    return (panel + 1) * _alone(stage, pairs) if stage.is_solo else 2 * pairs * panel


def playoff_cost(stage: Stage, playoff: PlayoffSettings) -> int:
    # The start, the last mean and, unless that is already drawn from all the games, the average of the recent means.
    standing = 2 if isinstance(stage.settings.optimizer, GaSettings) else 3
    candidates = standing + playoff.finalists + playoff.past_champions
    return ranking_cost(stage, candidates, playoff.pairs) + panel_cost(stage, playoff.verdict_pairs)


def stage_cost(stage: Stage) -> float:
    if stage.settings.generations == MAX_GENERATIONS:
        return math.inf
    return training_cost(stage, stage.settings.generations) + playoff_cost(stage, stage.settings.playoff)


def _alone(stage: Stage, seeds: int) -> int:
    return (1 if stage.game.exact else seeds) * max(len(stage.opponents), 1)
