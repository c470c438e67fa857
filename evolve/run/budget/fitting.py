"""Fitting a stage into an allowance, which is a number of pairings or, at a trial's prices, of seconds."""

import bisect
import math
from dataclasses import replace

from evolve.jobs.schema import MAX_GENERATIONS, MAX_PAIRS, PlayoffSettings
from evolve.jobs.sizing import sized_for
from evolve.jobs.stage import Keys, Stage
from evolve.run.budget import costs
from evolve.run.budget.costs import COUNT, Prices
from evolve.source.builds import is_built

PLAYOFF_SHARE = 0.25  # Of a budget. A playoff that would take more shrinks, unless the generations leave it room.
_MEASUREMENT_SHARE = 0.05  # Likewise, for one measurement of progress.
_PROOF_SHARE, _PROOF_PAIRS = 0.15, 1000  # A source's playoff and verdict take so much, if they need it for these pairs.
_BUILDING_SHARE = 0.07  # Of a generation. The measurements and the playoff build a few players more.
_FEWEST_GENERATIONS = 8  # Below this, saving builds would cost more than it saves.
_SHRINKING = (1, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6)


def sized(stage: Stage, pairings: float, seconds: float, prices: Prices) -> Stage:
    """Size the stage for the tighter limit, if it would pass one, and keep each measurement within its share."""
    limits = [limit for limit in ((pairings, COUNT), (seconds, prices)) if costs.stage_cost(stage, limit[1]) > limit[0]]
    if limits:
        allowance, unit = min(limits, key=lambda limit: limit[0] / limit[1].training)
        # Somewhat smaller generations may let the job have all that it asks for.
        shares = _SHRINKING if stage.settings.generations < MAX_GENERATIONS else _SHRINKING[:1]
        tried = [_with_open_sizes(stage, share * allowance, unit) for share in shares]
        stage = next((each for each in tried if costs.stage_cost(each, unit) <= allowance), tried[0])
    for allowance, unit in limits:
        if costs.stage_cost(stage, unit) > allowance:
            room = min(_MEASUREMENT_SHARE * allowance, (allowance - least_cost(stage, unit)) / 2)
            pairs = min(stage.settings.yardsticks.pairs, room / costs.panel_cost(stage, 1, unit))
            stage = stage.with_sizes(yardsticks={"pairs": max(int(pairs), 1)})
    return stage


def cut(stage: Stage, allowance: float, prices: Prices = COUNT, played: int = 0) -> Stage:
    """Return the stage with as many generations as fit, but at least one and those `played`, and then a playoff."""
    if costs.stage_cost(stage, prices) <= allowance:
        return stage
    left = allowance - costs.playoff_cost(stage, fitted_playoff(stage, PLAYOFF_SHARE * allowance, prices), prices)
    counts = range(1, stage.settings.generations + 1)
    count = max(bisect.bisect_right(counts, left, key=lambda n: costs.training_cost(stage, n, prices)), played, 1)
    playoff = fitted_playoff(stage, allowance - costs.training_cost(stage, count, prices), prices)
    return replace(stage, settings=stage.settings.model_copy(update={"generations": count, "playoff": playoff}))


def least_cost(stage: Stage, prices: Prices = COUNT) -> float:
    """Count one generation, with the least measurement and playoff."""
    stage = sized_for(stage, 0).with_sizes(yardsticks={"pairs": 1})
    return costs.training_cost(stage, 1, prices) + costs.playoff_cost(stage, fitted_playoff(stage, 0), prices)


def fitted_playoff(stage: Stage, allowance: float, prices: Prices = COUNT) -> PlayoffSettings:
    """Shrink the playoff and its verdict alike. If one pair each is still too much, there are fewer candidates."""
    asked = stage.settings.playoff
    most, extras = max(asked.pairs, asked.verdict_pairs), asked.finalists + asked.past_champions

    def of(size: int) -> PlayoffSettings:
        kept, scale = min(size, extras), max(size - extras, 0) / most
        finalists = min(kept, asked.finalists)
        pairs = {key: max(int(getattr(asked, key) * scale), 1) for key in ("pairs", "verdict_pairs")}
        return asked.model_copy(update={"finalists": finalists, "past_champions": kept - finalists, **pairs})

    sizes = range(1, extras + most + 1)
    return of(bisect.bisect_right(sizes, allowance, key=lambda size: costs.playoff_cost(stage, of(size), prices)))


def _with_open_sizes(stage: Stage, allowance: float, prices: Prices) -> Stage:
    """Each part is sized for as many games of its own kind as the allowance would buy."""
    pairings, on_panel = allowance / prices.training, costs.panel_price(stage, prices)
    bred = sized_for(stage, pairings)
    while (  # Individuals that are dear to build are fewer, and play more rounds.
        ("tournament", "rounds") in stage.open_keys
        and costs.building_cost(bred, prices) > _BUILDING_SHARE * costs.generation_cost(bred, prices)
        and (rounds := math.ceil(1.1 * bred.settings.tournament.rounds)) <= MAX_PAIRS
        and _FEWEST_GENERATIONS * costs.generation_cost(bred) < pairings
    ):
        bred = sized_for(stage.with_sizes(tournament={"rounds": rounds}), pairings)
    bred = sized_for(bred, allowance * (costs.generation_cost(bred) / costs.generation_cost(bred, prices)))
    ranked, judged = (sized_for(stage, allowance / price).settings for price in (prices.plain, on_panel))
    thinning = min(prices.training / on_panel, 1) if ("yardsticks", "share") in stage.open_keys else 1
    playoff = {"pairs": ranked.playoff.pairs, "verdict_pairs": judged.playoff.verdict_pairs}
    proof = _proof_sizes(bred, stage.open_keys, allowance, prices) if is_built(stage.game) else {}
    return replace(bred, open_keys=frozenset()).with_sizes(
        yardsticks={"pairs": judged.yardsticks.pairs, "share": judged.yardsticks.share * thinning},
        playoff={key: max(pairs, proof.get(key, 0)) for key, pairs in playoff.items()},
    )


def _proof_sizes(stage: Stage, open_keys: Keys, allowance: float, prices: Prices) -> dict[str, int]:
    """An author needs proof before editing a source. What was learnt has won no game yet, so its playoff grows too."""
    wanted = {"verdict_pairs": _PROOF_PAIRS} | ({"pairs": _PROOF_PAIRS // 2} if stage.learning else {})
    wanted = {key: pairs for key, pairs in wanted.items() if ("playoff", key) in open_keys}
    fitted = fitted_playoff(stage.with_sizes(playoff=wanted), _PROOF_SHARE * allowance, prices)
    return {key: getattr(fitted, key) for key in wanted}
