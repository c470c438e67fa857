"""Answers a Go position in the contest's format.

Reads 19 lines of 19 digits (0 empty, 1 black, 2 white) from standard input, then 'B W T':
the stones that each side has captured, and the side to move. Prints 'ROW COL' or 'pass'.
"""

import argparse
import sys
from collections.abc import Sequence

from engine.command import chosen_weights, command_parser, exit_status
from engine.errors import InputError
from engine.files import MIB, read_stream
from engine.go.contest import format_move, read_position
from engine.go.explain import explain
from engine.go.genes import GO_GENES
from engine.go.static import Mind, static_move
from engine.go.tally import table_of
from engine.jit import compiled
from engine.weights import WeightsFile


def main(arguments: Sequence[str], built_in: WeightsFile | None = None) -> int:
    parser = command_parser("engine go", __doc__)
    parser.add_argument("--playouts", type=int, default=0, metavar="N", help="0: the static player, with no search")
    parser.add_argument("--explain", action="store_true", help="show the best moves and their terms on standard error")
    options = parser.parse_args(arguments)
    return exit_status(lambda: _answer(options, chosen_weights(options, "go", built_in)))


def _answer(options: argparse.Namespace, file: WeightsFile) -> None:
    if options.playouts != 0:
        raise InputError("--playouts: this release has only the static player. Use 0.")
    table = table_of(file.weights_for("go", GO_GENES))
    board = read_position(read_stream(sys.stdin.buffer, "stdin", MIB), "stdin")
    mind = Mind()
    print(format_move(compiled(static_move)(mind, board, table)), flush=True)
    if options.explain:
        print(explain(mind, board), file=sys.stderr)
