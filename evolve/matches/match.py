"""`evolve match`: paired games between two players, for a fixed count or until a sequential test decides."""

from typing import Any, NamedTuple

import numpy as np

from engine.errors import InputError, shown
from engine.game import Game
from evolve.matches.context import MatchContext, format_forfeits, format_setting
from evolve.stats.elo import SPRT_BOUND, log_likelihood_ratio
from evolve.stats.pairs import MatchScore, describe, paired, score_from
from evolve.stats.repeats import Repeats

_USUAL_PAIRS, _MOST_SPRT_PAIRS = 100, 1_000_000
_LARGEST_BLOCK = 500
_MOST_ELO = 1000
_SUSPICIOUS_PAIRS = 5
_MOST_STALE_PAIRS = 200  # In a row, that all repeat earlier ones. A sequential test then gives up.


class Hypotheses(NamedTuple):
    elo0: float
    elo1: float


def parse_sprt(text: str) -> Hypotheses:
    try:
        elo0, elo1 = map(float, text.split(","))
        if -_MOST_ELO <= elo0 < elo1 <= _MOST_ELO:
            return Hypotheses(elo0, elo1)
    except ValueError:
        pass
    raise InputError(f"--sprt {shown(text)}: give two Elo figures within ±{_MOST_ELO}, the lower first, as in 0,10.")


def play_match(context: MatchContext, pairs: int | None, hypotheses: Hypotheses | None) -> dict[str, Any]:
    """Pairs are judged one by one in their order, so the result doesn't depend on the workers or on a stop."""
    first, second = context.lineup.players
    game = context.lineup.stage.game
    seeds = context.seeds(_most_pairs(game, pairs, hypotheses))
    repeats, stale, is_over = Repeats(game), 0, False
    tally, ratio, forfeits = MatchScore(0, 0, 0, (0,) * 5), 0.0, []
    margins: set[bytes] = set()
    context.progress.show("playing" if hypotheses else f"playing {2 * len(seeds):,} games")
    while (done := tally.games // 2) < len(seeds) and not is_over:
        block = max(min(done // 4 if hypotheses else _LARGEST_BLOCK, _LARGEST_BLOCK), 2 * context.runner.pool.size)
        pairings = paired(first, second, seeds[done : done + block])
        results = context.play(pairings)
        margins |= {pair.tobytes() for pair in np.split(results.margins, len(pairings) // 2)}
        for game_number in range(0, len(pairings), 2):
            distinct = repeats.distinct
            repeats.add(results, (game_number, game_number + 1))
            stale = 0 if repeats.distinct > distinct else stale + 1
            tally = (tally + MatchScore.of(results.odds[game_number : game_number + 2])).without(repeats)
            if hypotheses:
                ratio = log_likelihood_ratio(tally.effective_counts, *hypotheses)
                if is_over := abs(ratio) >= SPRT_BOUND or stale >= _MOST_STALE_PAIRS:
                    break
        forfeits += context.file_records(pairings[: tally.games - 2 * done], results)
        context.progress.show(
            f"{tally.games // 2:,} pairs | Elo {tally.elo}" + f" | LLR {ratio:+.2f}" * bool(hypotheses)
        )
    if problem := repeats.warning():
        context.progress.warn(problem)
    elif len(margins) == 1 and tally.games >= 2 * _SUSPICIOUS_PAIRS and not game.exact:
        context.progress.warn("every pair had the same scores. If seeds don't vary the game, they count as only one.")
    result = {"players": [first.name, second.name], "pairs": tally.games // 2, "score": tally.score, **describe(tally)}
    if hypotheses:
        verdict = "undecided" if abs(ratio) < SPRT_BOUND else "H1" if ratio > 0 else "H0"
        result["sprt"] = {**hypotheses._asdict(), "llr": ratio, "bound": SPRT_BOUND, "verdict": verdict}
        if verdict == "undecided" and (stale >= _MOST_STALE_PAIRS or repeats.trials == game.opening_count()):
            result["sprt"]["out_of_openings"] = True
    return context.conclude({**result, "forfeits": forfeits})


def _most_pairs(game: Game, pairs: int | None, hypotheses: Hypotheses | None) -> int:
    """A sequential test ends with the book, since a second round of it would tell nothing more."""
    if not hypotheses:
        return pairs or _USUAL_PAIRS
    most = pairs or _MOST_SPRT_PAIRS
    return min(most, game.opening_count() or most) if game.book_size() else most


def format_match(result: dict[str, Any]) -> str:
    tally = score_from(result)
    reused = f", of which {result['new_games']:,} are new" * (result["new_games"] < tally.games)
    lines = [
        "{} against {}: ".format(*result["players"]) + format_setting(result),
        f"{tally.games:,} games: {tally.wins:g} won, {tally.draws:g} drawn, {tally.losses:g} lost ({tally.score:.1%})"
        + reused,
        f"Pairs that scored 0, 1/2, 1, 3/2 and 2: {', '.join(str(round(count)) for count in tally.pair_counts)}",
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
    return "\n".join([*lines, *format_forfeits(result)])
