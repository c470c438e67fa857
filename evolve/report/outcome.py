"""A stage's outcome, as its champion's provenance records it, put into words and tables."""

from typing import Any

from evolve.stats.elo import Estimate
from evolve.stats.numbers import format_count, format_number
from evolve.stats.pairs import score_from
from evolve.text.tables import Table
from evolve.training.snapshots import OWN_ENGINE, START

Outcome = dict[str, Any]


def baseline_of(outcome: Outcome) -> str:
    """Name what the user had: their own engine, which is in a verdict whenever it is not the start."""
    return OWN_ENGINE if any(entry["opponent"] == OWN_ENGINE for entry in outcome["verdict"]) else START


def baseline_words(baseline: str, stage: int = 0) -> str:
    if baseline == OWN_ENGINE:
        return f"your own engine ({OWN_ENGINE})"
    return f"the start of stage {stage}" if stage else START


def stage_words(number: int, stages: int) -> str:
    """Stages count from 0, so "1 of 2" would mislead."""
    later = stages - 1 - number
    return f"stage {number} ({f'{later} more to come' if later else 'the last'})"


def gain_of(outcome: Outcome) -> tuple[Estimate, str]:
    """Return the champion's lead over the baseline, and its unit."""
    entry = _baselines_entry(outcome)
    return (Estimate.read(entry, "gain"), "reward") if "gain" in entry else (score_from(entry).elo, "Elo")


def lead_of(outcome: Outcome) -> float:
    """Return a number whose sign tells who came out ahead. The Elo of a clean sweep is only a bound, and may not."""
    entry = _baselines_entry(outcome)
    return float(entry["gain"] if "gain" in entry else score_from(entry).score - 0.5)


def _baselines_entry(outcome: Outcome) -> dict[str, Any]:
    entries: list[dict[str, Any]] = outcome["verdict"]
    return next((entry for entry in entries if entry["opponent"] == OWN_ENGINE), entries[0])


def _rival_words(outcome: Outcome, name: str, stage: int = 0) -> str:
    is_source = name == START and outcome.get("starts_as_source")
    return "your own source" if is_source else baseline_words(name, stage)


def verdict_sentence(outcome: Outcome, stage: int = 0) -> str:
    if not (deeper := outcome.get("deeper_verdict")):
        return _usual_sentence(outcome, stage)
    gain = score_from(deeper).elo
    finding = "it gains" if gain.low > 0 else "it is worse" if gain.high < 0 else "no gain is proven"
    longer = f"With a longer search ({_search_words(deeper)}), {finding}: {gain.with_unit('Elo')}."
    return f"{_usual_sentence(outcome, stage)} {longer}"


def _search_words(entry: dict[str, Any]) -> str:
    return ", ".join(f"{key} {value}" for key, value in entry.get("options", {}).items())


def _usual_sentence(outcome: Outcome, stage: int) -> str:
    champion, baseline, (gain, unit) = outcome["champion"], baseline_of(outcome), gain_of(outcome)
    is_kept, other = champion == START, _rival_words(outcome, baseline, stage)
    who = "Nothing beat the start, so the starting weights stay champion" if is_kept else f"The champion is {champion}"
    if is_kept and baseline == START:
        return f"{who}."
    if gain.low > 0:
        return f"{who}. Its gain over {other}, in {unit}, is {gain}."
    if gain.high < 0:
        return f"{who}. It is worse than {other}: its lead, in {unit}, is {gain}."
    if lead_of(outcome) < 0:
        return f"{who}. It did worse than {other}, though that may be luck: its lead, in {unit}, is {gain}."
    return f"{who}{'. A' if is_kept else ', but a'} gain over {other} is not proven: {gain.with_unit(unit)}."


def verdict_table(outcome: Outcome) -> Table:
    entries = [*outcome["verdict"], *filter(None, [outcome.get("deeper_verdict")])]
    if "gain" in entries[0]:
        header = ["on fresh seeds, beside", "its reward", "the champion's", "gain (95% interval)"]
        return [header, *([e["opponent"], *_rewards(e), str(Estimate.read(e, "gain"))] for e in entries)]
    rows = [["fresh games against", "won", "drawn", "lost", "score", "Elo (95% interval)"]]
    for entry, tally in zip(entries, map(score_from, entries), strict=True):
        counts = [format_count(count) for count in (tally.wins, tally.draws, tally.losses)]
        rival = ", ".join(filter(None, [entry["opponent"], _search_words(entry)]))
        rows.append([rival, *counts, f"{tally.score:.1%}", str(tally.elo)])
    if any("forfeited" in entry for entry in entries):
        forfeits = ["{} and {}".format(*entry.get("forfeited", (0, 0))) for entry in entries]
        return [[*row, cell] for row, cell in zip(rows, ["forfeited, by each", *forfeits], strict=True)]
    return rows


def _rewards(entry: dict[str, Any]) -> list[str]:
    return [format_number(reward) for reward in (entry["reward"] - entry["gain"], entry["reward"])]


def figures_table(outcome: Outcome) -> Table:
    """Return no rows at all if the game has no exact figures."""
    rows = [[figure["name"], _exact_words(figure), figure["unit"]] for figure in outcome["figures"]]
    return [["exactly", "value", "unit"], *rows] if rows else []


def _exact_words(figure: dict[str, Any]) -> str:
    exactly, value = figure["exactly"], format_number(figure["value"])
    return f"{exactly} = {value}" if "/" in exactly else value


def playoff_table(outcome: Outcome) -> Table:
    return [
        ["candidate", "reward a game"],
        *([entry["player"], format_number(entry["fitness"], signed=True)] for entry in outcome["playoff"]),
    ]
