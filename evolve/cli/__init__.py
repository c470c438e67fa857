"""The `evolve` command. Each subcommand imports what it needs, so that help and errors come at once."""

import json
import shlex
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from engine import __version__
from engine.errors import InputError
from evolve.games.errors import RunError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Jobs = Annotated[int | None, typer.Option(min=1, max=4096, metavar="N", help="Worker processes. Default: one a core.")]
Sets = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a key of the job.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster, or 'local'.")]
JobName = Annotated[str, typer.Argument(metavar="JOB", help="A YAML file, or a shipped config such as go9-quick.")]
RunFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]
MatchJob = Annotated[str | None, typer.Option("--job", metavar="JOB", help="Take the game from this job.")]
MatchFolder = Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the games here, and reuse those kept.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

_PLAYER = "A weights file, a run folder, champion, zero, random, or contest:COMMAND."


def _pairs_option(default: str) -> object:
    return typer.Option(min=1, max=10_000_000, metavar="N", help=f"Openings, each played from both sides. {default}")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _evolve(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Evolve a game engine's evaluation weights by self-play."""


@app.command()
def run(
    job: JobName,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder. Default: runs/NAME.")] = None,
    jobs: Jobs = None,
    sets: Sets = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a job to its champion."""
    from evolve.jobs.job import find_job, load_job
    from evolve.report.progress import Progress
    from evolve.report.summary import summarise
    from evolve.run.lifecycle import start_run
    from evolve.store.folder import default_folder
    from evolve.workers.pools import open_pool

    loaded = load_job(find_job(job), sets or (), probe=True)
    folder = out or default_folder(loaded.name)
    pool = open_pool(jobs, scheduler or loaded.settings.scheduler)
    with _resumable(folder), pool as workers, Progress().live() as progress:
        start_run(loaded, folder, workers, progress)
    print(summarise(folder))


@app.command()
def resume(
    folder: RunFolder,
    jobs: Jobs = None,
    sets: Annotated[list[str] | None, typer.Option("--set", metavar="generations=N", help="Extend the run.")] = None,
    scheduler: Scheduler = None,
    job: Annotated[str | None, typer.Option("--job", metavar="JOB", help="The run's job, with more stages.")] = None,
) -> None:
    """Continue a run that stopped, or extend one that finished."""
    from evolve.jobs.job import find_job
    from evolve.report.progress import Progress
    from evolve.report.summary import summarise
    from evolve.run.lifecycle import resume_run

    with _resumable(folder), Progress().live() as progress:
        had_work = resume_run(folder, sets or (), jobs, scheduler, progress, find_job(job) if job else None)
    print(summarise(folder) if had_work else f"{folder} is already finished. To extend it, add --set generations=N.")


@app.command()
def check(job: JobName, jobs: Jobs = None, sets: Sets = None) -> None:
    """Play a few games of a job, and report its problems and its run time. Exits 1 if it finds a problem."""
    from joblib import cpu_count

    from evolve.jobs.job import find_job, load_job
    from evolve.run.check import check_job, format_check

    loaded = load_job(find_job(job), sets or (), probe=True)
    checks = check_job(loaded)
    print(format_check(loaded, checks, jobs or cpu_count()))
    if any(own.problems for own in checks):
        raise typer.Exit(1)


@app.command(context_settings={"ignore_unknown_options": True})  # So that a value may be negative.
def sweep(
    job: JobName,
    key: Annotated[str, typer.Argument(metavar="KEY", help="Any key that --set takes, such as rewards.loss.")],
    values: Annotated[list[str], typer.Argument(metavar="VALUE...", help="A run for each.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder, or a sweep to continue.")] = None,
    jobs: Jobs = None,
    sets: Sets = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a job once for each value of a key, and compare the champions."""
    from evolve.jobs.job import find_job
    from evolve.report.progress import Progress
    from evolve.run.sweep import plan_sweep, run_sweep

    for value in values:
        if value.startswith("--"):
            raise InputError(f"{value}: no such option. See evolve sweep --help.")
    planned = plan_sweep(find_job(job), key, values, sets or (), out)
    with Progress().live() as progress:
        table = run_sweep(planned, jobs, scheduler, progress)
    print(table)


@app.command()
def plot(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders, finished or not.")],
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .png or .svg. Default: fitness.png, in DIR if it is one.")
    ] = None,
) -> None:
    """Plot strength, fitness, diversity and the weights that moved most."""
    from evolve.report.plot import plot_runs
    from evolve.store.folder import PLOT_FILE

    output = output or (folders[0] if len(folders) == 1 else Path()) / PLOT_FILE
    plot_runs(folders, output)
    print(output)


@app.command()
def report(
    folder: RunFolder,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: report.html in DIR.")] = None,
) -> None:
    """Write one self-contained HTML page about a run."""
    from evolve.report.page import REPORT_FILE, write_report
    from evolve.report.progress import Progress

    output = output or folder / REPORT_FILE
    write_report(folder, output, Progress().warn)
    print(output)


@app.command()
def export(
    source: Annotated[Path, typer.Argument(metavar="DIR|WEIGHTS", help="A finished run, or a weights file.")],
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="Weights (.json), a bot (.py) or engine options (.txt).")
    ],
) -> None:
    """Freeze a champion into a weights file, a standalone bot or an engine's options."""
    from evolve.export.formats import export as write_export

    write_export(source, output)
    print(output)


@app.command()
def match(
    first: Annotated[str, typer.Argument(metavar="A", help=_PLAYER)],
    second: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    job: MatchJob = None,
    sets: Sets = None,
    pairs: Annotated[int | None, _pairs_option("Default: 100, or with --sprt until it decides.")] = None,
    sprt: Annotated[
        str | None, typer.Option(metavar="ELO0,ELO1", help="Stop once A's lead is one or the other.")
    ] = None,
    out: MatchFolder = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Play paired games and give A's Elo over B, with its interval."""
    from evolve.matches.context import open_match
    from evolve.matches.lineup import line_up
    from evolve.matches.match import format_match, parse_sprt, play_match
    from evolve.matches.scoreboard import format_scoreboard, play_scoreboard

    hypotheses = None if sprt is None else parse_sprt(sprt)
    lineup = line_up([first, second], job, sets or ())
    is_puzzle = lineup.stage.game.seats == 1
    if is_puzzle and hypotheses:
        raise InputError("--sprt: a game of one seat has no Elo to test. Leave it out, and read the gap's interval.")
    with open_match(lineup, out, jobs, scheduler) as context:
        result = play_scoreboard(context, pairs) if is_puzzle else play_match(context, pairs, hypotheses)
    print(json.dumps(result, indent=1) if as_json else (format_scoreboard if is_puzzle else format_match)(result))


@app.command()
def tournament(
    players: Annotated[list[str], typer.Argument(metavar="A B C...", help=_PLAYER)],
    job: MatchJob = None,
    sets: Sets = None,
    rules: Annotated[str | None, typer.Option(metavar="NAME", help="'contest' referees the Go contest.")] = None,
    pairs: Annotated[int | None, _pairs_option("Default: 10, and 1 in the contest.")] = None,
    time_limit: Annotated[float | None, typer.Option(metavar="S", help="For a contest move. Default: 60.")] = None,
    out: MatchFolder = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Play a round robin and give the cross table, points and ratings."""
    from evolve.matches.context import open_match
    from evolve.matches.lineup import line_up
    from evolve.matches.round_robin import check_entries, format_round_robin, play_round_robin, rule_overrides
    from evolve.matches.scoreboard import format_scoreboard, play_scoreboard

    check_entries(players)
    overrides, usual_pairs = rule_overrides(rules, time_limit)
    lineup = line_up(players, job, [*overrides, *(sets or ())])
    is_puzzle = lineup.stage.game.seats == 1
    with open_match(lineup, out, jobs, scheduler) as context:
        result = play_scoreboard(context, pairs) if is_puzzle else play_round_robin(context, pairs or usual_pairs)
    print(json.dumps(result, indent=1) if as_json else (format_scoreboard if is_puzzle else format_round_robin)(result))


@contextmanager
def _resumable(folder: Path) -> Iterator[None]:
    try:
        yield
    except (RunError, OSError, _Stopped) as error:
        from evolve.store.folder import is_run

        if is_run(folder):
            error.add_note(f"The finished work is kept. To go on: evolve resume {shlex.quote(str(folder))}")
        raise


class _Stopped(BaseException):
    """Ctrl-C or SIGTERM, with the signal's number."""


def _stop(number: int, frame: object) -> None:
    raise _Stopped(number)


def main(arguments: Sequence[str] | None = None) -> int:
    handlers = {number: signal.signal(number, _stop) for number in (signal.SIGINT, signal.SIGTERM)}
    warnings.filterwarnings("ignore", module="joblib|.*loky")  # It remarks on the tasks that a stop cancels.
    try:
        app(arguments, prog_name="evolve")
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except InputError as error:
        return _report(f"error: {error}", error, 2)
    except (RunError, OSError) as error:
        return _report(f"error: {error}", error, 1)
    except _Stopped as stop:
        return _report("Stopped.", stop, 128 + int(stop.args[0]))
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 0


def _report(message: str, error: BaseException, status: int) -> int:
    print(message, *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
    return status
