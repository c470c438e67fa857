"""Timing a few games before a run with a time budget begins, to see what fits in it."""

import math
import time
from collections.abc import Callable
from functools import partial

from engine.game import Player
from evolve.jobs.job import Job, Stage
from evolve.run.budget.limits import Sizes, sizes_of
from evolve.run.budget.schedule import Clock
from evolve.run.budget.shares import check_time, seconds_for
from evolve.stats.seeds import Seeds
from evolve.text.durations import format_duration
from evolve.training.costs import (
    MEASUREMENT_SHARE,
    generation_cost,
    panel_cost,
    ranking_cost,
    with_measuring_pairs,
    with_settings,
)
from evolve.training.evaluator import Evaluator
from evolve.training.stage import evaluator_of
from evolve.workers.runner import GameRunner

_ROUNDS = 4
_TRIAL_SHARE = 0.01
_LONG_ENOUGH = 0.5  # Seconds, for one round.
_NOTICEABLE = 0.05  # Of a stage's time.
_UNUSED_STAGE = 1000  # Its seeds are no real stage's.


def sizes_in_time(job: Job, runner: GameRunner, clock: Clock, first: int, spent: float) -> Sizes:
    """Size the measurements of the stages from `first` on to suit their time. Raises InputError if it is too short."""
    sizes = {}
    for number, stage in enumerate(job.stages[first:], first):
        if math.isinf(seconds := seconds_for(job, number, spent)):
            continue
        a_game, a_panel = _time_games(stage, Player(job.start, name="the start"), runner, seconds)
        least = a_game * (generation_cost(stage) + ranking_cost(stage, 3, 1)) + 2 * a_panel
        check_time(job, number, spent, least)
        spare = seconds - least - (clock.seconds() - spent if number == first else 0)
        if spare < -_NOTICEABLE * seconds:
            late = format_duration(-spare)
            runner.on_warning(f"starting and compiling took most of the budget, so the run may end {late} late.")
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

    patience, pairs = _TRIAL_SHARE * seconds, math.ceil(runner.pool.size / 2)
    sized(pairs).rank(players, seeds)  # The workers start, and may compile.
    too_slow = MEASUREMENT_SHARE * seconds / generation_cost(stage)
    a_game = _quickest(lambda count: sized(count).rank(players, seeds).games, pairs, patience, too_slow)
    if not stage.yardsticks:
        return a_game, a_game * panel_cost(stage, 1)
    too_slow = seconds / panel_cost(stage, 10)
    a_panel_game = _quickest(lambda count: sized(count).verdict(start, panel, seeds)[1], 1, patience, too_slow)
    return a_game, a_panel_game * panel_cost(stage, 1)


def _quickest(play: Callable[[int], int], pairs: int, patience: float, doubtful: float) -> float:
    """Return the least time a game over growing rounds. A `doubtful` one is tried again: a worker may be starting."""
    least, began = math.inf, time.monotonic()
    for number in range(_ROUNDS):
        before = time.monotonic()
        games = play(pairs)
        now = time.monotonic()
        least = min(least, max(now - before, 1e-6) / games)
        if now - began > patience and (number or least < doubtful):
            break
        pairs *= 1 if now - before > _LONG_ENOUGH else 4
    return least
