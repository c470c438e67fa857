"""The closing summary of a run: what the champion gained, and what to type next."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError
from engine.game import BUILT_IN_GAMES, TurnGame
from engine.weights import CHAMPION_FILE, WeightsFile, read_weights
from evolve.games.passed import PASSED_MODULE
from evolve.report.curves import Curves, read_curves
from evolve.report.findings import findings_sentence, findings_table, words_in
from evolve.report.next_steps import extension
from evolve.report.outcome import Outcome, baseline_of, figures_table, lead_of, verdict_sentence, verdict_table
from evolve.report.trend import Trend, trend_of
from evolve.source.found import found_in_run
from evolve.stats.pairs import score_from
from evolve.store.folder import PLOT_FILE, stored_header
from evolve.store.snapshots import snapshot_file
from evolve.store.stored_job import job_in
from evolve.text.tables import aligned
from evolve.training.evaluator import ELO, REWARD
from evolve.training.snapshots import OWN_ENGINE, START

_GENES_SHOWN = 5


def summarise(folder: Path) -> str:
    champion, curves = read_weights(folder), read_curves(folder, folder.name)
    stages, trend = champion.provenance["stages"], trend_of(curves)
    lines = []
    for number, outcome in enumerate(stages):
        lines += [f"Stage {number}:"] if len(stages) > 1 else []
        lines += [verdict_sentence(outcome, number), *aligned(verdict_table(outcome), indent="  "), ""]
    if baseline_of(stages[0]) == OWN_ENGINE and lead_of(stages[-1]) < 0:
        lines += ["The run did not start from your engine's numbers. See the job's `start`, and its genes' rules.", ""]
    if figures := figures_table(stages[-1]):
        lines += [*aligned(figures, left=(0, 1, 2), indent="  "), ""]
    if genes := findings_table(stages[-1], words_in(champion.provenance["job"])):
        heading = findings_sentence(stages[-1]) + " These matter most:" * (len(genes) > 1 + _GENES_SHOWN)
        lines += [heading, *aligned(genes[: 1 + _GENES_SHOWN], indent="  "), ""]
    lines += [
        *_rating_note(stages[-1], curves),
        trend.sentence,
        f"{champion.provenance['games']:,} games made {folder / CHAMPION_FILE}. Curves: {folder / PLOT_FILE}",
        "Next:",
        *(f"  {command}" for command in _next_commands(folder, champion, curves, trend)),
    ]
    return "\n".join(lines)


def _rating_note(outcome: Outcome, curves: Curves) -> list[str]:
    """A weak start wins some games by luck against anyone, which a chain of matches doesn't see."""
    ratings = curves.ratings.get(len(curves.stage_starts) - 1)
    if not ratings or not ratings.generations or "gain" in (on_start := outcome["verdict"][0]):
        return []
    is_above = ratings.fit.of(ratings.generations[-1]).low > score_from(on_start).elo.high
    return ["The curve's rating is higher, since it adds up the leads of snapshots over each other."] * is_above


def _next_commands(folder: Path, champion: WeightsFile, curves: Curves, trend: Trend) -> Iterator[str]:
    run, exported = shlex.quote(str(folder)), shlex.quote(f"{folder.resolve().name}.json")
    outcome, recipe = champion.provenance["stages"][-1], stored_header(folder).get("recipe", champion.provenance["job"])
    yield f"evolve report {run}"
    if trend.is_open and PASSED_MODULE not in recipe["game"] and (halfway := _halfway_snapshot(folder, curves)):
        yield f"evolve match {run} {shlex.quote(str(halfway))}  # Did its later half gain?"
    if not trend.is_harmful:
        yield extension(folder, recipe, outcome["generations"])
    yield f"evolve export {run} --output {exported}"
    files = sorted({found.file for found in found_in_run(champion).values()})
    is_own = baseline_of(outcome) == outcome["champion"]
    if files and lead_of(outcome) >= 0 and not is_own:
        into = " ".join(f"--into {shlex.quote(file)}" for file in files)
        yield f"evolve export {shlex.quote(str(folder.absolute()))} {into}  # In the engine's folder."
    if game := _game_with_a_bot(folder, champion):
        bot = shlex.quote(f"{folder.resolve().name}_bot.py")
        yield f"evolve export {run} --output {bot}  # The whole bot, in one file."
        yield f"engine play {shlex.quote(game)} --weights {exported}"


def _game_with_a_bot(folder: Path, champion: WeightsFile) -> str | None:
    """Name a built-in game or a TurnGame, as `engine play` takes it."""
    game = champion.trained_game()
    if ".py:" not in game or found_in_run(champion):
        return game if game in BUILT_IN_GAMES else None
    with suppress(InputError, ValueError):  # It has been edited meanwhile, or is on another drive.
        if isinstance((stage := job_in(folder).stages[-1]).game, TurnGame):
            return os.path.relpath(Path(stage.spec.folder, game))
    return None


def _halfway_snapshot(folder: Path, curves: Curves) -> Path | None:
    stage, last = len(curves.stage_starts) - 1, curves.history["generation"][-1]
    leads = curves.metrics.get(ELO if curves.is_self_play else REWARD, {}).get(START)
    measured = [] if leads is None else leads["generation"][leads["stage"] == stage].astype(int).tolist()
    files = (snapshot_file(folder, stage, number) for number in sorted(measured, key=lambda n: abs(n - last / 2)))
    return next((file for file in files if file.exists()), None)
