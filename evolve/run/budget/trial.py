"""Timing a few of the games that a stage will play, which turns a budget of time into the games that fit."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from engine.game import Player
from evolve.jobs.job import Job
from evolve.jobs.stage import Stage
from evolve.optimizers.genome import Genome
from evolve.run.budget.costs import Prices
from evolve.source.building.compiling import BuildFailed
from evolve.stats.seeds import Seeds
from evolve.training.stage import evaluator_of
from evolve.workers.pools import Pool
from evolve.workers.runner import GameRunner

_LONG_ENOUGH, _SLOW = 0.1, 1.0  # Seconds, for one batch.
_MOST_BATCHES = 7
_HOUR = 3600
_UNUSED_STAGE = 1000  # Its seeds are no real stage's.


def trial_prices(job: Job, number: int, pool: Pool) -> Prices:
    """Return a stage's prices in seconds, on all the pool's workers. Raises RunError."""
    stage, runner = job.stages[number], GameRunner(pool, longest_task=_HOUR)  # Nothing is kept, so nothing is lost.
    genome, rng = Genome(stage.configured_genes, job.start), np.random.default_rng([_UNUSED_STAGE, number])
    *players, unbuilt = (
        Player(genome.freeze(genome.clip(rng.standard_normal(genome.size))), name="a trial player") for _ in range(3)
    )
    among_own = replace(stage, opponents=()).with_sizes(tournament={"pairing": "sampled"})
    plain = training = yardstick = _price(stage if stage.is_solo else among_own, players, runner)
    teaches = bool(stage.learning and stage.learning.settings.uses_self_play)
    if teaches or (stage.opponents and not stage.is_solo):
        training = _price(stage, players, runner, plain, teaches)
    if stage.yardsticks and stage.is_solo:
        yardstick = _price(stage, [entrant.player for entrant in stage.yardsticks], runner, plain)
    elif stage.yardsticks:
        on_panel = replace(stage, opponents=stage.yardsticks).with_sizes(tournament={"pairing": "none"})
        yardstick = _price(on_panel, players[:1], runner, plain)
    deeper = plain
    if options := stage.deeper_search:
        deeper = _price(among_own, [replace(player, options=options) for player in players], runner, plain)
    began = time.monotonic()
    if builds := getattr(stage.game, "builds", None) if job.source else None:
        with suppress(BuildFailed):  # If the run's own players fail too, it will say so.
            builds.of(unbuilt.weights)
    return Prices(training, plain, yardstick, (time.monotonic() - began) * bool(builds), pool.size, deeper)


def _price(stage: Stage, players: Sequence[Player], runner: GameRunner, usual: float = 0, teach: bool = False) -> float:
    """Play ever larger tournaments, until starting, compiling and sending no longer show in a pairing's time."""
    play, seeds = partial(runner.play, stage.spec, transcribe=teach), Seeds(0, _UNUSED_STAGE, 0, stage.game.book_size())
    rounds, before, fewer = 1, math.inf, 1
    for batch in range(_MOST_BATCHES):
        rounds = max(rounds, math.ceil(runner.pool.size / 2))  # A cluster knows its size once it has played.
        evaluator = evaluator_of(stage.with_sizes(tournament={"rounds": rounds, "same_seeds": False}), play)
        began = time.monotonic()
        pairings = evaluator.compete(players, [(0, 1)], (), seeds).games
        seconds = max(time.monotonic() - began, 1e-6)
        price = min(seconds / pairings, before / fewer)
        if seconds > _LONG_ENOUGH and (price > 0.75 * before / fewer or price < 2 * usual):
            break
        if batch > 1 and seconds > _SLOW and pairings > fewer:  # Count only what the added pairings cost.
            return max((seconds - before) / (pairings - fewer), price / 2)
        rounds, before, fewer = rounds * (1 if seconds > _SLOW else 4), seconds, pairings
    return price
