"""The `engine` command. It starts once a move, so it imports as little as it can."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from engine import __version__
from engine.errors import InputError
from engine.files import MIB, read_stream


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.command(options)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("engine", description="Yenilmez's deterministic bots.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=__version__)
    bots = parser.add_subparsers(required=True, metavar="GAME")
    go = bots.add_parser(
        "go",
        help="answer a Go position in the contest's format",
        description="Reads 19 lines of 19 digits (0 empty, 1 black, 2 white) from standard input, then 'B W T': "
        "the stones each side has captured, and the side to move. Prints 'ROW COL' or 'pass'.",
        allow_abbrev=False,
    )
    go.add_argument("--weights", type=Path, metavar="F", help="a weights file or run folder (default: the champion)")
    go.add_argument("--playouts", type=int, default=0, metavar="N", help="0: the static player, with no search")
    go.add_argument("--explain", action="store_true", help="show the best moves and their terms on standard error")
    go.set_defaults(command=_answer_go)
    return parser


def _answer_go(options: argparse.Namespace) -> None:
    from engine.go.contest import format_move, read_position
    from engine.go.explain import explain
    from engine.go.genes import GO_GENES
    from engine.go.static import Mind, static_move
    from engine.go.tally import table_of
    from engine.jit import compiled
    from engine.weights import read_weights, shipped_champion

    if options.playouts != 0:
        raise InputError("--playouts: this release has only the static player. Use 0.")
    table = table_of(read_weights(options.weights or shipped_champion("go")).weights_for("go", GO_GENES))
    board = read_position(read_stream(sys.stdin.buffer, "stdin", MIB), "stdin")
    mind = Mind()
    print(format_move(compiled(static_move)(mind, board, table)), flush=True)
    if options.explain:
        print(explain(mind, board), file=sys.stderr)
