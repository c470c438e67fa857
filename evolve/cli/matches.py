"""The commands that compare finished players: match, tournament and compare."""

import json
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from evolve.cli.arguments import AsJson, Jobs, Scheduler, Sets
from evolve.cli.output import print_result

commands = typer.Typer()

MatchJob = Annotated[str | None, typer.Option("--job", metavar="JOB", help="Take the game from this job.")]
MatchFolder = Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the games here, and reuse those kept.")]

_PLAYER = "A weights file, a run folder, champion, zero, random, uci:COMMAND, gtp:COMMAND or contest:COMMAND."


def _pairs_option(default: str) -> object:
    return typer.Option(min=1, max=10_000_000, metavar="N", help=f"Openings, each played from both sides. {default}")


@commands.command()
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
    print_result(
        json.dumps(result, indent=1) if as_json else (format_scoreboard if is_puzzle else format_match)(result)
    )


@commands.command()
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
    print_result(
        json.dumps(result, indent=1) if as_json else (format_scoreboard if is_puzzle else format_round_robin)(result)
    )


@commands.command()
def compare(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR DIR...", help="Runs of one game, finished or not.")],
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="A .png or .svg. Default: compare.png.")] = None,
    sets: Sets = None,
    pairs: Annotated[int | None, _pairs_option("Default: 200 for two champions.")] = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Plot runs on one scale, and say which champion is stronger."""
    from evolve.matches.compare import compare_runs, format_comparison
    from evolve.matches.context import open_match
    from evolve.matches.kept_players import line_up_runs
    from evolve.report.charts import check_image_name, write_image
    from evolve.report.comparison import COMPARISON_FILE, comparison_figure

    output = output or Path(COMPARISON_FILE)
    check_image_name(output)
    lineup, runs = line_up_runs(folders, sets or ())
    with open_match(lineup, None, jobs, scheduler) as context:
        result = compare_runs(context, runs, pairs)
    print_result(json.dumps(result, indent=1) if as_json else f"{format_comparison(result)}\nCurves: {output}")
    write_image(comparison_figure(result), output)
