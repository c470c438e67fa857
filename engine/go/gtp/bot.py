"""Plays Go over the Go Text Protocol, on standard input and output.

The rules are area scoring and no suicide. Its own moves keep to positional superko, and its opponent's to simple ko.
"""

import argparse
from collections.abc import Sequence

from engine.console.command import chosen_weights, command_parser, exit_status
from engine.go.flags import add_search_flags, search_flags
from engine.go.genes import GO_GENES
from engine.go.gtp.session import Session
from engine.go.rules.handicap import FREE_STONES, rules_named


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("engine gtp", __doc__)
    add_search_flags(parser)
    parser.add_argument(
        "--courteous", action="store_true", help="against people: leave dead stones on the board, and resign lost games"
    )
    parser.add_argument(
        "--rules",
        type=lambda name: rules_named(name) or name,
        choices=FREE_STONES,
        help="what a handicap is worth to White (default: nothing, or chinese with --courteous)",
    )
    options = parser.parse_args(arguments)
    return exit_status(lambda: _serve(options))


def _serve(options: argparse.Namespace) -> None:
    weights = chosen_weights(options, "go").weights_for("go", GO_GENES)
    rules = options.rules or ("chinese" if options.courteous else None)
    Session(weights, *search_flags(options), options.courteous, rules).serve_stdin()
