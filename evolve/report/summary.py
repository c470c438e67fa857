"""The closing summary of a run: what the champion gained, and what to type next."""

import shlex
from pathlib import Path

from engine.game import BUILT_IN_GAMES
from engine.weights import CHAMPION_FILE, read_weights
from evolve.report.curves import read_curves
from evolve.report.next_steps import extension
from evolve.report.outcome import figures_table, verdict_sentence, verdict_table
from evolve.report.trend import trend_sentence
from evolve.source.found import found_in_run
from evolve.store.folder import PLOT_FILE
from evolve.text.tables import aligned


def summarise(folder: Path) -> str:
    champion = read_weights(folder)
    stages = champion.provenance["stages"]
    lines = []
    for number, outcome in enumerate(stages):
        lines += [f"Stage {number}:"] if len(stages) > 1 else []
        lines += [verdict_sentence(outcome), *aligned(verdict_table(outcome), indent="  "), ""]
    if figures := figures_table(stages[-1]):
        lines += [*aligned(figures, left=(0, 1, 2), indent="  "), ""]
    run, exported = shlex.quote(str(folder)), shlex.quote(f"{folder.resolve().name}.json")
    lines += [
        trend_sentence(read_curves(folder, folder.name)),
        f"{champion.provenance['games']:,} games made {folder / CHAMPION_FILE}. Curves: {folder / PLOT_FILE}",
        "Next:",
        f"  evolve report {run}",
        f"  {extension(folder, champion.provenance['job'], stages[-1]['generations'])}",
        f"  evolve export {run} --output {exported}",
    ]
    if files := sorted({found.file for found in found_in_run(champion).values()}):
        into = " ".join(f"--into {shlex.quote(file)}" for file in files)
        lines.append(f"  evolve export {shlex.quote(str(folder.absolute()))} {into}  # In the engine's folder.")
    if champion.trained_game() in BUILT_IN_GAMES:
        lines.append(f"  engine play {champion.game} --weights {exported}")
    return "\n".join(lines)
