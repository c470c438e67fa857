"""A stage's outcome, as its champion's provenance records it, put into words and tables."""

from typing import Any

from evolve.stats.elo import Estimate
from evolve.stats.pairs import score_from
from evolve.text.tables import Table
from evolve.training.roster import START

Outcome = dict[str, Any]


def gain_of(outcome: Outcome) -> tuple[Estimate, str]:
    """Return the champion's lead over the start, and its unit."""
    entry = outcome["verdict"][0]
    return (Estimate.read(entry, "gain"), "reward") if "gain" in entry else (score_from(entry).elo, "Elo")


def verdict_sentence(outcome: Outcome) -> str:
    champion, (gain, unit) = outcome["champion"], gain_of(outcome)
    if champion == START:
        return "Nothing beat the start, so the starting weights stay champion. Try more games or a smaller sigma."
    if gain.low > 0:
        return f"The champion is {champion}. Its gain over the start, in {unit}, is {gain}."
    return f"The champion is {champion}, but a gain over the start is not proven: {gain} {unit}."


def verdict_table(outcome: Outcome) -> Table:
    entries = outcome["verdict"]
    if "gain" in entries[0]:
        header = ["on fresh seeds, beside", "its reward", "the champion's", "gain (95% interval)"]
        return [header, *([e["opponent"], *_rewards(e), str(Estimate.read(e, "gain"))] for e in entries)]
    rows = [["fresh games against", "won", "drawn", "lost", "score", "Elo (95% interval)"]]
    for entry, tally in zip(entries, map(score_from, entries), strict=True):
        counts = [f"{round(count, 1):g}" for count in (tally.wins, tally.draws, tally.losses)]
        rows.append([entry["opponent"], *counts, f"{tally.score:.1%}", str(tally.elo)])
    if any("forfeited" in entry for entry in entries):
        forfeits = ["{} and {}".format(*entry.get("forfeited", (0, 0))) for entry in entries]
        return [[*row, cell] for row, cell in zip(rows, ["forfeited, by each", *forfeits], strict=True)]
    return rows


def _rewards(entry: dict[str, Any]) -> list[str]:
    return [f"{reward:.6g}" for reward in (entry["reward"] - entry["gain"], entry["reward"])]


def figures_table(outcome: Outcome) -> Table:
    """Return no rows at all if the game has no exact figures."""
    rows = [
        [figure["name"], figure["exactly"] + f" = {figure['value']:.5g}" * ("/" in figure["exactly"]), figure["unit"]]
        for figure in outcome["figures"]
    ]
    return [["exactly", "value", "unit"], *rows] if rows else []


def playoff_table(outcome: Outcome) -> Table:
    return [
        ["candidate", "reward a game"],
        *([entry["player"], f"{entry['fitness']:+.4f}"] for entry in outcome["playoff"]),
    ]
