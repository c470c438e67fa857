"""Answers a Go position in the contest's format.

Reads 19 lines of 19 digits (0 empty, 1 black, 2 white) from standard input, then 'B W T':
the stones that each side has captured, and the side to move. Prints 'ROW COL' or 'pass'.
"""

import argparse
import sys
from collections.abc import Container, Sequence

from engine.console.command import chosen_weights, command_parser, exit_status
from engine.files import MIB, read_stream
from engine.go.flags import add_search_flags, search_flags
from engine.go.formats.contest import format_move, read_position
from engine.go.genes import GO_GENES
from engine.go.player.player import GoPlayer
from engine.go.search.searcher import SearchRequest
from engine.weights import WeightsFile

MAX_BOT_BYTES = MIB  # The contest's limit on an exported bot.


def main(arguments: Sequence[str], built_in: WeightsFile | None = None) -> int:
    options = go_parser().parse_args(arguments)
    return exit_status(lambda: answer_input(options, chosen_weights(options, "go", built_in)))


def go_parser() -> argparse.ArgumentParser:
    parser = command_parser("engine go", __doc__)
    add_search_flags(parser)
    parser.add_argument("--explain", action="store_true", help="show the best moves and their terms on standard error")
    return parser


def answer_input(options: argparse.Namespace, file: WeightsFile) -> None:
    search_flags(options)  # A bad flag is refused before the wait for input.
    answer(options, file, SearchRequest(read_position(read_stream(sys.stdin.buffer, "stdin", MIB), "stdin")))


def answer(options: argparse.Namespace, file: WeightsFile, request: SearchRequest, seen: Container[bytes] = ()) -> None:
    playouts, threads = search_flags(options)
    player = GoPlayer(file.weights_for("go", GO_GENES), request.board.size, threads)
    point = player.move(request, playouts, seen)
    print(format_move(point), flush=True)
    if options.explain:
        print(player.explain(request.board, point), file=sys.stderr)
