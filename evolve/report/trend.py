"""Whether a run was still improving when it was last measured, in a sentence."""

import math
from collections.abc import Sequence

import numpy as np

from evolve.report.curves import Columns, Curves, StageRatings
from evolve.stats.cycles import LagEffect
from evolve.stats.elo import Estimate
from evolve.stats.ratings import fit_ratings
from evolve.training.evaluator import ELO, REWARD
from evolve.training.roster import START
from evolve.training.snapshots import START_SNAPSHOT

_FEWEST_SNAPSHOTS = 3
_LEVEL_ELO = 30  # A gain that is surely less than this is no reason to go on,
_LEVEL_SHARE = 0.02  # and nor is one of less than this share of a stage's whole gain in reward.


def trend_sentence(curves: Curves) -> str:
    """Set the last quarter of the last stage against the quarter before it."""
    stage = len(curves.stage_starts) - 1
    subject = "The last stage" if stage else "The run"
    if stage in curves.ratings:
        return _of_ratings(subject, curves.ratings[stage])
    leads = curves.metrics.get(REWARD, {}).get(START)
    if leads is not None and stage in leads["stage"]:
        return _of_rewards(subject, {key: column[leads["stage"] == stage] for key, column in leads.items()})
    lacking = "has no games between snapshots" if ELO in curves.metrics else "has no measurements"
    return f"{subject} {lacking}, so there is no telling whether it was still improving."


def _cycle_words(cycle: Sequence[int]) -> str:
    first, second, third = (START if snapshot == START_SNAPSHOT else f"generation {snapshot}" for snapshot in cycle)
    return f"{first} beats {second}, which beats {third}, which beats {first}"


def _lag_effect_words(lag_effect: LagEffect) -> str:
    places = " or ".join(map(str, lag_effect.lags)) + (" place" if lag_effect.lags == (1,) else " places")
    return (
        f"its snapshots score {lag_effect.score:.0%} against those {places} before them, "
        f"where their ratings allow {lag_effect.rated_score:.0%}"
    )


def _of_ratings(subject: str, ratings: StageRatings) -> str:
    generations = ratings.generations
    recent = [_cycle_words(cycle) for cycle in ratings.cycles if 2 * max(cycle) >= generations[-1]]
    if signs := recent or ([_lag_effect_words(ratings.lag_effect)] if ratings.lag_effect else []):
        return (
            f"{subject} was cycling, that is, going in circles: {signs[0]}. "
            "No rating describes that. Try tournament.past_champions, or fixed opponents."
        )
    if len(generations) < _FEWEST_SNAPSHOTS:
        return _too_short(subject)
    gain, lead = _last_gain(ratings), ratings.fit.lead(generations[len(generations) // 2 :], [START_SNAPSHOT])
    if gain.low <= 0 <= gain.high and lead.low <= 0 and lead.high <= _LEVEL_ELO:
        sentence = (
            f"{subject} had levelled off without rising above its start: its later half's lead is {lead} Elo. "
            "The start may be as good as these genes allow, or the game may have no best player, "
            "like rock-paper-scissors."
        )
    else:
        sentence = _sentence(subject, gain, "Elo", _LEVEL_ELO)
    return f"{sentence} Earlier it was cycling: {_cycle_words(ratings.cycles[0])}." if ratings.cycles else sentence


def _last_gain(ratings: StageRatings) -> Estimate:
    """A run's first, lopsided matches may fit one scale badly, which blurs all. So a fit without them is tried too."""
    generations = ratings.generations
    late, before = ([generations[place] for place in quarter] for quarter in _last_quarters(generations))
    recent = [match for match in ratings.matches if 4 * min(match.first, match.second) > generations[-1]]
    fits = (ratings.fit, fit_ratings(recent, generations[-1]))
    gains = [fit.lead(late, before) for fit in fits if all(snapshot in fit for snapshot in late + before)]
    return min(gains, key=lambda gain: gain.high - gain.low)


def _of_rewards(subject: str, leads: Columns) -> str:
    """Each measurement has seeds of its own, so their errors add in quadrature."""
    if len(leads["value"]) < _FEWEST_SNAPSHOTS:
        return _too_short(subject)
    values, half_widths = leads["value"], leads["high"] - leads["value"]
    late, before = _last_quarters(leads["generation"].tolist())
    gain = float(values[late].mean() - values[before].mean())
    half_width = math.hypot(*(np.linalg.norm(half_widths[quarter]) / len(quarter) for quarter in (late, before)))
    level = _LEVEL_SHARE * abs(float(values[late].mean()))
    return _sentence(subject, Estimate(gain, gain - half_width, gain + half_width), "in reward", level)


def _last_quarters(generations: Sequence[float]) -> tuple[list[int], list[int]]:
    """Return the places of the last quarter's measurements, and of those before. Each has at least one."""
    late = [place for place, generation in enumerate(generations) if generation > 0.75 * generations[-1]]
    before = [place for place in range(late[0]) if generations[place] > 0.5 * generations[-1]]
    return late, before or [late[0] - 1]


def _sentence(subject: str, gain: Estimate, unit: str, level: float) -> str:
    figure = f"its last quarter's gain over the quarter before is {gain} {unit}"
    if math.isinf(gain.low) and math.isinf(gain.high):
        return f"Too few games were played to tell whether {subject.lower()} was still improving."
    if gain.low > 0:
        return f"{subject} was still improving: {figure}."
    if gain.high < 0:
        return f"{subject} was getting worse: {figure}."
    if gain.high <= level:
        return f"{subject} had levelled off: {figure}."
    return f"The games can't tell whether {subject.lower()} was still improving: {figure}."


def _too_short(subject: str) -> str:
    return f"{subject} is too short to tell whether it was still improving."
