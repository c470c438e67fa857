"""`evolve match`: paired games between two players, for a fixed count or until a sequential test decides."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.errors import InputError, shown
from engine.game import Game
from evolve.games.seats import rotations
from evolve.matches.context import MatchContext, format_setting
from evolve.matches.incidents import Incidents, Pair, format_incidents
from evolve.stats.elo import SPRT_BOUND, log_likelihood_ratio
from evolve.stats.numbers import format_count
from evolve.stats.pairs import MatchScore, describe, paired, score_from
from evolve.stats.repeats import Repeats

_log = logging.getLogger(__name__)

_USUAL_PAIRS, _MAX_SPRT_PAIRS = 100, 1_000_000
_LARGEST_BLOCK = 500
_MAX_ELO = 1000
_SUSPICIOUS_PAIRS = 5
_MAX_STALE_PAIRS = 200  # In a row, that all repeat earlier ones. A sequential test then gives up.


class Hypotheses(NamedTuple):
    elo0: float
    elo1: float


def parse_sprt(text: str) -> Hypotheses:
    try:
        elo0, elo1 = map(float, text.split(","))
        if -_MAX_ELO <= elo0 < elo1 <= _MAX_ELO:
            return Hypotheses(elo0, elo1)
    except ValueError:
        pass
    raise InputError(f"--sprt {shown(text)}: give two Elo figures within ±{_MAX_ELO}, the lower first, as in 0,10.")


class _Tally:
    """The pairs of a match so far, and where its sequential test stands."""

    def __init__(self, game: Game, hypotheses: Hypotheses | None) -> None:
        self._game, self._hypotheses = game, hypotheses
        self.score, self.ratio, self.pairs_drawn = MatchScore.of(np.zeros((0, 2, 3)), game.seats), 0.0, 0
        self.incidents, self._repeats = Incidents(), Repeats(game)
        self._stale, self._has_digests = 0, False
        self._margins: set[bytes] = set()

    @property
    def is_over(self) -> bool:
        return self._hypotheses is not None and (abs(self.ratio) >= SPRT_BOUND or self._stale >= _MAX_STALE_PAIRS)

    def add(self, pair: Pair) -> None:
        self.pairs_drawn += 1
        self.incidents.add(pair)
        if pair.failure:
            return
        games, distinct = [pair.first, pair.first + 1], self._repeats.distinct
        self._repeats.add(pair.results, games)
        self._stale = 0 if self._repeats.distinct > distinct else self._stale + 1
        self.score = (self.score + MatchScore.of(pair.results.odds[games], self._game.seats)).without(self._repeats)
        self._has_digests |= bool(pair.results.digests and pair.results.digests[pair.first])
        if len(self._margins) < 2:
            self._margins.add(pair.results.margins[games].tobytes())
        if self._hypotheses:
            self.ratio = log_likelihood_ratio(self.score.effective_counts, *self._hypotheses)

    def warning(self) -> str | None:
        is_suspicious = len(self._margins) == 1 and self._repeats.trials >= _SUSPICIOUS_PAIRS
        if is_suspicious and not (self._game.exact or self._has_digests or self._repeats.warning()):
            return "every pair had the same scores. If seeds don't vary the game, they count as only one."
        return self._repeats.warning()

    def describe(self) -> dict[str, Any]:
        result = {"pairs": self.score.pairs, "score": self.score.score, **describe(self.score)}
        if self._hypotheses:
            verdict = "undecided" if abs(self.ratio) < SPRT_BOUND else "H1" if self.ratio > 0 else "H0"
            result["sprt"] = {**self._hypotheses._asdict(), "llr": self.ratio, "bound": SPRT_BOUND, "verdict": verdict}
            if verdict == "undecided" and (self.is_over or self.pairs_drawn == self._game.opening_count()):
                result["sprt"]["out_of_openings"] = True
        return result | self.incidents.describe()


def play_match(context: MatchContext, pairs: int | None, hypotheses: Hypotheses | None) -> dict[str, Any]:
    """Pairs are judged one by one in their order, so the result doesn't depend on the workers or on a stop."""
    (first, second), game = context.lineup.players, context.lineup.stage.game
    seeds, tally = context.seeds(_most_pairs(game, pairs, hypotheses)), _Tally(game, hypotheses)
    context.progress.show("playing" if hypotheses else f"playing {2 * len(seeds) * rotations(game.seats):,} games")
    while (done := tally.pairs_drawn) < len(seeds) and not tally.is_over:
        block = max(min(done // 4 if hypotheses else _LARGEST_BLOCK, _LARGEST_BLOCK), 2 * context.runner.pool.size)
        for pair in context.play_pairs(paired(first, second, seeds[done : done + block])):
            if not tally.is_over:
                tally.add(pair)
        if scored := tally.score.pairs:
            ratio = f" | LLR {tally.ratio:+.2f}" * bool(hypotheses)
            context.progress.show(f"{scored:,} pairs | Elo {tally.score.elo}{ratio}")
    tally.incidents.check_some_are_scored(tally.score.games)
    if warning := tally.warning():
        _log.warning(warning)
    return context.conclude({"players": [first.name, second.name], **tally.describe()})


def _most_pairs(game: Game, pairs: int | None, hypotheses: Hypotheses | None) -> int:
    """A sequential test ends with the book, since a second round of it would tell nothing more."""
    if not hypotheses:
        return pairs or _USUAL_PAIRS
    most = pairs or _MAX_SPRT_PAIRS
    return min(most, game.opening_count() or most) if game.book_size() else most


def _rounded(counts: Sequence[float]) -> list[int]:
    """Exact odds give fractions of pairs. Round them so that they still add up (the largest remainder method)."""
    whole = [int(count) for count in counts]
    by_remainder = sorted(range(len(counts)), key=lambda place: whole[place] - counts[place])
    rounded_up = by_remainder[: round(sum(counts)) - sum(whole)]
    return [count + (place in rounded_up) for place, count in enumerate(whole)]


def format_match(result: dict[str, Any]) -> str:
    tally = score_from(result)
    reused = f", of which {result['new_games']:,} are new" * (result["new_games"] < tally.games)
    lines = [
        "{} against {}: ".format(*result["players"]) + format_setting(result),
        f"{tally.games:,} games: {format_count(tally.wins)} won, {format_count(tally.draws)} drawn, "
        f"{format_count(tally.losses)} lost ({tally.score:.1%})" + reused,
        f"Pairs that scored 0, 1/2, 1, 3/2 and 2: {', '.join(map(str, _rounded(tally.pair_counts)))}"
        if "pentanomial" in result
        else f"Seeds: {tally.pairs:,}. On each, each player took every seat in turn against copies of the other.",
        f"Elo (95% interval): {tally.elo}"
        + f", from {result.get('effective_pairs', 0):,.0f} distinct pairs' worth of games" * bool(tally.repeated),
    ]
    if sprt := result.get("sprt"):
        verdict = {
            "H1": "H1 accepted: the lead is nearer to {elo1:g} Elo than to {elo0:g}",
            "H0": "H0 accepted: the lead is nearer to {elo0:g} Elo than to {elo1:g}",
            "undecided": "undecided between {elo0:g} and {elo1:g} Elo; "
            + ("the openings are used up, so give more of them" if "out_of_openings" in sprt else "give more --pairs"),
        }[sprt["verdict"]]
        lines.append(f"Sequential test: {verdict} (LLR {{llr:+.2f}}, bounds ±{{bound:.2f}})".format(**sprt))
    return "\n".join([*lines, *format_incidents(result)])
