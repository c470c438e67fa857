"""Timing a few games before a run with a time budget begins, to see what fits in it."""

import logging
import math
import time
from collections.abc import Callable
from functools import partial

from engine.game import Player
from evolve.jobs.job import Job, Stage
from evolve.run.budget.limits import Sizes, sizes_of
from evolve.run.budget.schedule import Clock
from evolve.run.budget.shares import check_time, games_for, seconds_for
from evolve.stats.seeds import Seeds
from evolve.text.durations import format_duration
from evolve.training.costs import generation_cost, panel_cost, ranking_cost, stage_cost
from evolve.training.evaluator import Evaluator
from evolve.training.fitting import MEASUREMENT_SHARE, with_measuring_pairs, with_settings
from evolve.training.stage import evaluator_of
from evolve.workers.runner import GameRunner

_log = logging.getLogger(__name__)

_ROUNDS = 6
_TRIAL_SHARE = 0.01
_LONG_ENOUGH = 0.5  # Seconds, for one round.
_BEFORE_REFUSING = 15  # Seconds. A few games may be slow only because sending them is.
_NOTICEABLE = 0.05  # Of a stage's time.
_DOUBTFUL_SHARE = 0.8
_UNUSED_STAGE = 1000  # Its seeds are no real stage's.


def sizes_in_time(job: Job, runner: GameRunner, clock: Clock, first: int, spent: float) -> Sizes:
    """Size the measurements of the stages from `first` on to suit their time. Raises InputError if it is too short."""
    sizes = {}
    for number, stage in enumerate(job.stages[first:], first):
        if math.isinf(seconds := seconds_for(job, number, spent)):
            continue
        a_game, a_panel = _time_games(stage.sized(0), Player(job.start, name="the start"), runner, seconds)
        pairings = min(seconds / a_game, games_for(job, number, 0) / stage.game.games_a_pairing)
        stage = stage.sized(pairings) if stage_cost(stage) > pairings else stage
        least = a_game * (generation_cost(stage) + ranking_cost(stage, 3, 1)) + 2 * a_panel
        starting = clock.seconds() - spent if number == first else 0
        check_time(job, number, spent, least + min(starting, least))  # A long compile is no fault of the budget's.
        spare = seconds - least - starting
        if spare < -_NOTICEABLE * seconds:
            late = format_duration(-spare)
            _log.warning(f"starting and compiling took most of the budget, so the run may end {late} late.")
        fitted = with_measuring_pairs(stage, min(MEASUREMENT_SHARE * seconds, spare / 2) / a_panel)
        sizes[str(number)] = sizes_of(fitted.settings, 0)
        spent += seconds
    return sizes


def _time_games(stage: Stage, start: Player, runner: GameRunner, seconds: float) -> tuple[float, float]:
    """Return the time of a pairing in a tournament, and of a pair of games against each of the panel."""
    play, seeds = partial(runner.play, stage.spec), Seeds(0, _UNUSED_STAGE, 0, stage.game.book_size())
    players = [start] * (runner.pool.size if stage.is_solo else 2)
    panel = [start, start, *(entrant.player for entrant in stage.yardsticks)]

    def sized(pairs: int) -> Evaluator:
        playoff = stage.settings.playoff.model_copy(update={"pairs": pairs, "verdict_pairs": pairs})
        return evaluator_of(with_settings(stage, playoff=playoff), play)

    pairs = math.ceil(runner.pool.size / 2)
    sized(pairs).rank(players, seeds)  # The workers start, and may compile.
    a_game = _quickest(lambda count: sized(count).rank(players, seeds).games, pairs, generation_cost(stage), seconds)
    if not stage.yardsticks:
        return a_game, a_game * panel_cost(stage, 1)
    a_panel_game = _quickest(
        lambda count: sized(count).verdict(start, panel, seeds)[1], 1, panel_cost(stage, 2), seconds
    )
    return a_game, a_panel_game * panel_cost(stage, 1)


def _quickest(play: Callable[[int], int], pairs: int, needed: int, seconds: float) -> float:
    """Return the least time a game over growing rounds. It tries longer if the `needed` games seem not to fit."""
    least, began = math.inf, time.monotonic()
    for number in range(_ROUNDS):
        before = time.monotonic()
        games = play(pairs)
        now = time.monotonic()
        least = min(least, max(now - before, 1e-6) / games)
        share = least * needed / seconds
        patience = max(_TRIAL_SHARE * seconds, _BEFORE_REFUSING * (share > _DOUBTFUL_SHARE))
        if now - began > patience and (number or share < MEASUREMENT_SHARE):
            break
        pairs *= 4 if now - before < _LONG_ENOUGH or share > _DOUBTFUL_SHARE else 1
    return least
