"""The closing summary of a run: what the champion gained, and what to type next."""

import shlex
from pathlib import Path
from typing import Any

from engine.game import BUILT_IN_GAMES
from engine.weights import CHAMPION_FILE, read_weights
from evolve.duels import duel_from
from evolve.run.folder import PLOT_FILE
from evolve.training.evolution import START


def summarise(folder: Path) -> str:
    champion = read_weights(folder)
    stages = champion.provenance["stages"]
    lines = []
    for number, outcome in enumerate(stages):
        lines += [f"Stage {number}:"] if len(stages) > 1 else []
        lines += [*_stage_lines(outcome), ""]
    run, exported = shlex.quote(str(folder)), shlex.quote(f"{folder.resolve().name}.json")
    lines += [
        f"{champion.provenance['games']:,} games made {folder / CHAMPION_FILE}. Curves: {folder / PLOT_FILE}",
        "Next:",
        f"  evolve plot {run} --output fitness.svg",
        f"  evolve resume {run} --set generations={2 * stages[-1]['generations']}",
        f"  evolve export {run} --output {exported}",
    ]
    if champion.game in BUILT_IN_GAMES:
        lines.append(f"  engine {champion.game} --weights {exported} --explain < position.txt")
    return "\n".join(lines)


def _stage_lines(outcome: dict[str, Any]) -> list[str]:
    duels = [(entry["opponent"], duel_from(entry)) for entry in outcome["verdict"]]
    gain = duels[0][1].elo
    if outcome["champion"] == START:
        verdict = "Nothing beat the start, so the starting weights stay champion. Try more games or a smaller sigma."
    elif gain.low > 0:
        verdict = f"The champion is {outcome['champion']}. Its gain over the start, in Elo, is {gain}."
    else:
        verdict = f"The champion is {outcome['champion']}, but a gain over the start is not proven: {gain} Elo."
    width = max(len(name) for name, _ in duels)
    return [
        verdict,
        f"  {'fresh games against':<{width}}    won  drawn   lost   score  Elo (95% interval)",
        *(
            f"  {name:<{width}} {duel.wins:6g} {duel.draws:6g} {duel.losses:6g} {duel.score:7.1%}  {duel.elo}"
            for name, duel in duels
        ),
    ]
