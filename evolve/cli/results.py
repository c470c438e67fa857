"""The commands that show or export what a run has made: plot, report and export."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from evolve.cli.arguments import RunFolder
from evolve.cli.output import print_result

commands = typer.Typer()


@commands.command()
def plot(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders, finished or not.")],
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .png or .svg. Default: fitness.png, in DIR if it is one.")
    ] = None,
    panels: Annotated[int | None, typer.Option(min=1, metavar="N", help="Draw only the first N panels.")] = None,
) -> None:
    """Plot strength, fitness, diversity and the weights that moved most."""
    from evolve.report.plot import plot_runs
    from evolve.store.folder import PLOT_FILE

    output = output or (folders[0] if len(folders) == 1 else Path()) / PLOT_FILE
    plot_runs(folders, output, panels)
    print_result(output)


@commands.command()
def report(
    folder: RunFolder,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: report.html in DIR.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep the page current until the run has finished.")] = False,
) -> None:
    """Write one self-contained HTML page about a run."""
    from evolve.report.html.page import REPORT_FILE, write_report
    from evolve.report.html.watch import watch_report

    output = output or folder / REPORT_FILE
    if watch:
        watch_report(folder, output)
    else:
        write_report(folder, output)
    print_result(output)


@commands.command()
def export(
    source: Annotated[
        Path, typer.Argument(metavar="DIR|WEIGHTS", help="A run folder, a weights file, or a name such as champion.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Its suffix picks the format, such as weights (.json), a bot (.py), engine options (.txt), "
            "OpenBench's list (.csv) or constants (.h, .rs, .js, .mjs, .npz).",
        ),
    ] = None,
    into: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Rewrite the genes' numbers in this source file. Repeatable."),
    ] = None,
    job: Annotated[
        str | None,
        typer.Option(
            "--job", metavar="JOB", help="Take the game from this job: a bot's, or that of `champion` (default: Go)."
        ),
    ] = None,
) -> None:
    """Write a champion as a weights file, a bot or constants, or into an engine's source."""
    from engine.weights import named_weights
    from evolve.export.formats import export as write_export
    from evolve.export.into import export_into
    from evolve.jobs.job import find_job, load_job
    from evolve.jobs.players import DEFAULT_GAME

    if not source.exists():
        source = named_weights(source, load_job(find_job(job)).stages[-1].game.name if job else DEFAULT_GAME)
    if into and not output:
        print_result(export_into(source, into))
    elif output and not into:
        write_export(source, output, job)
        print_result(output)
    else:
        raise InputError("give either --output FILE for a new file, or --into FILE for a source file of your own.")
