"""The `evolve` command. Each subcommand imports what it needs, so that help and errors come at once."""

import sys
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from engine import __version__
from engine.errors import InputError
from evolve.cli import matches, results, training
from evolve.cli.signals import Stopped, stopping_on_signals
from evolve.games.errors import RunError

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


def main(arguments: Sequence[str] | None = None) -> int:
    warnings.filterwarnings("ignore", module="joblib|.*loky")  # It remarks on the tasks that a stop cancels.
    try:
        with stopping_on_signals():
            app(arguments, prog_name="evolve")
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except InputError as error:
        return _report(f"error: {error}", error, 2)
    except (RunError, OSError) as error:
        return _report(f"error: {error}", error, 1)
    except Stopped as stop:
        return _report("Stopped.", stop, 128 + int(stop.args[0]))
    return 0


def _report(message: str, error: BaseException, status: int) -> int:
    print(message, *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
    return status
