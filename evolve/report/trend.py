"""Whether a run was still improving when it was last measured, in a sentence."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolve.report.curves import LEARNING_UNITS, Columns, Curves, StageRatings
from evolve.stats.cycles import LagEffect
from evolve.stats.elo import Estimate
from evolve.stats.ratings import fit_ratings
from evolve.training.evaluator import ELO, REWARD
from evolve.training.snapshots import START, START_SNAPSHOT

_FEWEST_SNAPSHOTS = 3
_PARTS = (0.25, 0.5)  # The last quarter of a stage, and its later half.
_LEVEL_ELO = 30  # A gain that is surely less than this is no reason to go on,
_LEVEL_SHARE = 0.02  # and nor is one of less than this share of a stage's whole gain in reward.


class Trend(NamedTuple):
    sentence: str
    is_harmful: bool = False  # Training made play worse, so more of it is no cure.
    is_open: bool = False  # The run's own games are too few to tell.


def trend_sentence(curves: Curves) -> str:
    return trend_of(curves).sentence


def trend_of(curves: Curves) -> Trend:
    """Judge the last stage: first against its start, and then by its last quarter against the quarter before."""
    stage = len(curves.stage_starts) - 1
    subject = "The last stage" if stage else "The run"
    learnt = (series for unit, series in curves.metrics.items() if unit.endswith(LEARNING_UNITS))
    learns = any(stage in table["stage"] for series in learnt for table in series.values())
    if stage in curves.ratings:
        return _of_ratings(subject, curves.ratings[stage], learns)
    leads = curves.metrics.get(REWARD, {}).get(START)
    if leads is not None and stage in leads["stage"]:
        return _of_rewards(subject, {key: column[leads["stage"] == stage] for key, column in leads.items()}, learns)
    lacking = "has no games between snapshots" if ELO in curves.metrics else "has no measurements"
    return Trend(f"{subject} {lacking}, so there is no telling whether it was still improving.")


def _cycle_words(cycle: Sequence[int]) -> str:
    first, second, third = (START if snapshot == START_SNAPSHOT else f"generation {snapshot}" for snapshot in cycle)
    return f"{first} beats {second}, which beats {third}, which beats {first}"


def _lag_effect_words(lag_effect: LagEffect) -> str:
    places = " or ".join(map(str, lag_effect.lags)) + (" place" if lag_effect.lags == (1,) else " places")
    return (
        f"its snapshots score {lag_effect.score:.0%} against those {places} before them, "
        f"where their ratings allow {lag_effect.rated_score:.0%}"
    )


def _of_ratings(subject: str, ratings: StageRatings, learns: bool) -> Trend:
    generations = ratings.generations
    recent = [_cycle_words(cycle) for cycle in ratings.cycles if 2 * max(cycle) >= generations[-1]]
    if signs := recent or ([_lag_effect_words(ratings.lag_effect)] if ratings.lag_effect else []):
        return Trend(
            f"{subject} was cycling, that is, going in circles: {signs[0]}. "
            "No rating describes that. Try tournament.past_champions, or tournament.opponents."
        )
    if not generations:
        return _too_short(subject)
    lead = ratings.fit.lead(generations[len(generations) // 2 :], [START_SNAPSHOT])
    if lead.high < 0 and ratings.fit.of(generations[-1]).value < 0:
        return _harm(subject, f"{lead} Elo", learns)
    if len(generations) < _FEWEST_SNAPSHOTS:
        return _too_short(subject)
    gain, longer = (_gain(ratings, *_last_part(generations, part)) for part in _PARTS)
    if gain.low <= 0 <= gain.high and lead.is_known and lead.low <= 0 and lead.high <= _LEVEL_ELO:
        trend = Trend(
            f"{subject} had levelled off without rising above its start: its later half's lead is {lead} Elo. "
            "The start may be as good as these genes allow, or the game may have no best player, "
            "like rock-paper-scissors."
        )
    else:
        trend = _trend(subject, gain, longer, "Elo", _LEVEL_ELO)
    earlier = f" Earlier it was cycling: {_cycle_words(ratings.cycles[0])}." if ratings.cycles else ""
    return trend._replace(sentence=trend.sentence + earlier)


def _gain(ratings: StageRatings, *places: list[int]) -> Estimate:
    """A run's first, lopsided matches may fit one scale badly, which blurs all. So a fit without them is tried too."""
    generations = ratings.generations
    late, before = ([generations[place] for place in part] for part in places)
    recent = [match for match in ratings.matches if 4 * min(match.first, match.second) > generations[-1]]
    fits = (ratings.fit, fit_ratings(recent, generations[-1]))
    gains = [fit.lead(late, before) for fit in fits if all(snapshot in fit for snapshot in late + before)]
    return min(gains, key=lambda gain: gain.high - gain.low)


def _of_rewards(subject: str, leads: Columns, learns: bool) -> Trend:
    values, half_widths, count = leads["value"], leads["high"] - leads["value"], len(leads["value"])

    def gap(late: list[int], before: list[int]) -> Estimate:
        """Each measurement has seeds of its own, so their errors add in quadrature. The start's lead is zero."""
        gain = float(values[late].mean() - (values[before].mean() if before else 0))
        half_width = math.hypot(*(np.linalg.norm(half_widths[part]) / len(part) for part in (late, before) if part))
        return Estimate(gain, gain - half_width, gain + half_width)

    lead = gap(list(range(count // 2, count)), [])
    if lead.high < 0 and values[-1] < 0:
        return _harm(subject, f"{lead} in reward", learns)
    if count < _FEWEST_SNAPSHOTS:
        return _too_short(subject)
    last_quarter, later_half = (_last_part(leads["generation"].tolist(), part) for part in _PARTS)
    level = _LEVEL_SHARE * abs(float(values[last_quarter[0]].mean()))
    return _trend(subject, gap(*last_quarter), gap(*later_half), "in reward", level)


def _last_part(generations: Sequence[float], part: float) -> tuple[list[int], list[int]]:
    """Return the places of the measurements in the last part, and in the quarter before. Each has at least one."""
    late = [place for place in range(1, len(generations)) if generations[place] > (1 - part) * generations[-1]]
    before = [place for place in range(late[0]) if generations[place] > (0.75 - part) * generations[-1]]
    return late, before or [late[0] - 1]


def _trend(subject: str, gain: Estimate, longer: Estimate, unit: str, level: float) -> Trend:
    """Where the last quarter has too few games to tell, the `longer` view of the later half may still say something."""
    figure = f"its last quarter's gain over the quarter before is {gain} {unit}"
    if gain.low > 0:
        return Trend(f"{subject} was still improving: {figure}.")
    if gain.high < 0:
        return Trend(f"{subject} was getting worse: {figure}.")
    if gain.is_known and gain.high <= level:
        return Trend(f"{subject} had levelled off: {figure}.")
    if longer.low > 0:
        return Trend(
            f"{subject} improved in its later half, by {longer} {unit} over the quarter before. "
            "Too few games went to measuring to tell whether it had stopped by its end."
        )
    sentence = f"Too few games went to measuring to tell whether {subject.lower()} was still improving"
    return Trend(f"{sentence}: {figure}." if gain.is_known else f"{sentence}.", is_open=True)


def _harm(subject: str, lead: str, learns: bool) -> Trend:
    cure = (
        "Look first at the learning: its examples may give a result to the wrong side, its records may be poorer "
        "than the start, or `learning.rate` may be too high."
        if learns
        else "The start may be near its best, so try more games, or a smaller `step` for the genes."
    )
    figure = f"in its later half, {subject.lower()}'s lead over its start is {lead}"
    return Trend(f"Training made play worse: {figure}. {cure}", is_harmful=True)


def _too_short(subject: str) -> Trend:
    return Trend(f"{subject} is too short to tell whether it was still improving.")
