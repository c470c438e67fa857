"""A playoff against the clock. It plays a few pairs, times them, and adds more for as long as there is time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.game import Player
from evolve.jobs.job import Stage
from evolve.jobs.schema import MAX_PAIRS
from evolve.stats.seeds import Seeds
from evolve.training.costs import panel_cost, ranking_cost
from evolve.training.evaluator import Evaluator
from evolve.training.fitting import fitted_playoff, with_settings
from evolve.training.tournament import Standings

_FIRST_ROUND = 0.2  # Of the pairs that should fit.
_LATER_ROUNDS = 0.6  # Of the time that is left, since the pace may change.

Result = TypeVar("Result")


@dataclass(frozen=True)
class Deadline:
    at: float  # By time.monotonic.
    grace: float  # Seconds more, in which a playoff may reach its full size.
    seconds_a_pairing: float
    fills: bool  # Should the verdict grow, to use time that is left over?


class TimedPlayoff:
    """Ranks and judges as an Evaluator does. The result is that of an untimed playoff with the final `settings`."""

    def __init__(self, stage: Stage, deadline: Deadline, evaluator: Callable[[Stage], Evaluator]) -> None:
        """Each `evaluator` must use again the games that the ones before it played."""
        self._stage, self._deadline, self._evaluator = stage, deadline, evaluator
        seconds = deadline.at + deadline.grace - time.monotonic()
        self.settings = fitted_playoff(stage, seconds / deadline.seconds_a_pairing)

    def rank(self, candidates: Sequence[Player], seeds: Seeds) -> Standings:
        asked, now = self._stage.settings.playoff, time.monotonic()
        cost = ranking_cost(self._stage, len(candidates), asked.pairs)
        share = cost / (cost + panel_cost(self._stage, asked.verdict_pairs))
        until = now + share * (self._deadline.at - now)
        return self._grow("pairs", asked.pairs, until, lambda evaluator: evaluator.rank(candidates, seeds))

    def verdict(self, champion: Player, others: Sequence[Player], seeds: Seeds) -> tuple[list[dict[str, Any]], int]:
        most = MAX_PAIRS if self._deadline.fills else self._stage.settings.playoff.verdict_pairs
        return self._grow(
            "verdict_pairs", most, self._deadline.at, lambda judge: judge.verdict(champion, others, seeds)
        )

    def _grow(self, key: str, most: int, until: float, play: Callable[[Evaluator], Result]) -> Result:
        asked, grace = getattr(self._stage.settings.playoff, key), self._deadline.grace
        is_exact = self._stage.is_solo and self._stage.game.exact
        done, pairs = 0, asked if is_exact else max(int(_FIRST_ROUND * getattr(self.settings, key)), 1)
        while True:
            began = time.monotonic()
            result = play(self._evaluator(self._sized(key, pairs)))
            now = time.monotonic()
            each, left, done = max(now - began, 1e-6) / (pairs - done), until - now, pairs
            if done < asked and (asked - done) * each <= left + grace:
                pairs = asked
            elif left > grace and not is_exact:
                pairs = min(done + max(int(_LATER_ROUNDS * left / each), each < left), most)
            if pairs == done:
                return result

    def _sized(self, key: str, pairs: int) -> Stage:
        self.settings = self.settings.model_copy(update={key: pairs})
        return with_settings(self._stage, playoff=self.settings)
