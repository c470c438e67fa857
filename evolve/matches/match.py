"""`evolve match`: paired games between two players, for a fixed count or until a sequential test decides."""

from typing import Any, NamedTuple

import numpy as np

from engine.errors import InputError, shown
from evolve.matches.context import MatchContext, format_forfeits, format_setting
from evolve.stats.elo import SPRT_BOUND, log_likelihood_ratio
from evolve.stats.pairs import MatchScore, describe, few_openings, paired, score_from
from evolve.stats.seeds import Seeds, Use

_USUAL_PAIRS, _MOST_SPRT_PAIRS = 100, 1_000_000
_LARGEST_BLOCK = 500
_MOST_ELO = 1000
_SUSPICIOUS_PAIRS = 5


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
    seeds = Seeds(context.lineup.seed).take(Use.MATCH, pairs or (_MOST_SPRT_PAIRS if hypotheses else _USUAL_PAIRS))
    tally, ratio, forfeits = MatchScore(0, 0, 0, (0,) * 5), 0.0, []
    margins: set[bytes] = set()
    context.progress.show("playing" if hypotheses else f"playing {2 * len(seeds):,} games")
    while (done := tally.games // 2) < len(seeds) and abs(ratio) < SPRT_BOUND:
        block = max(min(done // 4 if hypotheses else _LARGEST_BLOCK, _LARGEST_BLOCK), 2 * context.runner.pool.size)
        pairings = paired(first, second, seeds[done : done + block])
        results = context.play(pairings)
        margins |= {pair.tobytes() for pair in np.split(results.margins, len(pairings) // 2)}
        for pair in np.split(results.odds, len(pairings) // 2):
            tally += MatchScore.of(pair)
            ratio = log_likelihood_ratio(tally.pair_counts, *hypotheses) if hypotheses else 0.0
            if abs(ratio) >= SPRT_BOUND:
                break
        forfeits += context.file_records(pairings[: tally.games - 2 * done], results)
        context.progress.show(
            f"{tally.games // 2:,} pairs | Elo {tally.elo}" + f" | LLR {ratio:+.2f}" * bool(hypotheses)
        )
    if problem := few_openings(context.lineup.stage.game, tally.games // 2):
        context.progress.warn(problem)
    elif len(margins) == 1 and tally.games >= 2 * _SUSPICIOUS_PAIRS and not context.lineup.stage.game.exact:
        context.progress.warn("every pair had the same scores. If seeds don't vary the game, they count as only one.")
    result = {"players": [first.name, second.name], "pairs": tally.games // 2, "score": tally.score, **describe(tally)}
    if hypotheses:
        verdict = "undecided" if abs(ratio) < SPRT_BOUND else "H1" if ratio > 0 else "H0"
        result["sprt"] = {**hypotheses._asdict(), "llr": ratio, "bound": SPRT_BOUND, "verdict": verdict}
    return context.conclude({**result, "forfeits": forfeits})


def format_match(result: dict[str, Any]) -> str:
    tally = score_from(result)
    reused = f", of which {result['new_games']:,} are new" * (result["new_games"] < tally.games)
    lines = [
        "{} against {}: ".format(*result["players"]) + format_setting(result),
        f"{tally.games:,} games: {tally.wins:g} won, {tally.draws:g} drawn, {tally.losses:g} lost ({tally.score:.1%})"
        + reused,
        f"Pairs that scored 0, 1/2, 1, 3/2 and 2: {', '.join(map(str, tally.pair_counts))}",
        f"Elo (95% interval): {tally.elo}",
    ]
    if sprt := result.get("sprt"):
        verdict = {
            "H1": "H1 accepted: the lead is {elo1:g} Elo rather than {elo0:g}",
            "H0": "H0 accepted: the lead is {elo0:g} Elo rather than {elo1:g}",
            "undecided": "undecided between {elo0:g} and {elo1:g} Elo; give more --pairs",
        }[sprt["verdict"]]
        lines.append(f"Sequential test: {verdict} (LLR {{llr:+.2f}}, bounds ±{{bound:.2f}})".format(**sprt))
    return "\n".join([*lines, *format_forfeits(result)])
