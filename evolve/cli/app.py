"""The subcommands, gathered. Each imports what it needs, so that help and errors come at once."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from engine import __version__
from evolve.cli import matches, results, training
from evolve.cli.output import shielded

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _family in (training, results, matches):
    app.add_typer(_family.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _evolve(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Evolve a game engine's evaluation weights by self-play."""


def run_command(arguments: Sequence[str] | None, began: float) -> None:
    """Ends in SystemExit, as Typer does. A command finds the time when it `began` as its context's `obj`."""
    group: Any = typer.main.get_command(app)
    for command in group.commands.values():
        command.callback = shielded(command.callback)
    group(arguments, prog_name="evolve", obj=began)
