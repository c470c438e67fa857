"""Plays Go over the Go Text Protocol, on standard input and output.

The rules are area scoring, no suicide and positional superko.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence

from engine.console.command import chosen_weights, command_parser, exit_status
from engine.files import MAX_LINE
from engine.go.flags import add_search_flags, search_flags
from engine.go.genes import GO_GENES
from engine.gtp.protocol import serve
from engine.gtp.session import Session


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("engine gtp", __doc__)
    add_search_flags(parser)
    parser.add_argument(
        "--courteous", action="store_true", help="against people: leave dead stones on the board, and resign lost games"
    )
    options = parser.parse_args(arguments)
    return exit_status(lambda: _serve(options))


def _serve(options: argparse.Namespace) -> None:
    weights = chosen_weights(options, "go").weights_for("go", GO_GENES)
    serve(_commands(), sys.stdout, Session(weights, *search_flags(options), options.courteous).handlers)


def _commands() -> Iterator[str]:
    """A line that is too long stands for one unknown command."""
    while line := sys.stdin.buffer.readline(MAX_LINE + 1):
        is_too_long = len(line) > MAX_LINE
        while len(line) > MAX_LINE and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(MAX_LINE + 1)
        yield "?" if is_too_long else line.decode(errors="surrogateescape").lstrip("\ufeff")
