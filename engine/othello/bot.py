"""Answers an Othello position with a square, such as d3, or with pass.

BOARD is 64 of X (Black), O and -, from a1 row by row, then a space, and X or O to move.
Without BOARD, each line of standard input is a board, and is answered at once.
"""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence

from engine.console.command import chosen_weights, command_parser, exit_status
from engine.errors import InputError
from engine.files import read_lines
from engine.othello.board import Board, read_board, square_name
from engine.othello.evaluation.genes import OTHELLO_GENES
from engine.othello.gtp import OthelloSession
from engine.othello.options import add_lookahead_flags, lookahead_flags
from engine.othello.search.searcher import Searcher
from engine.weights import WeightsFile

_BOARD_START = re.compile(r"-[-.*XOxo]{2}")


def main(arguments: Sequence[str], built_in: WeightsFile | None = None) -> int:
    parser = command_parser("engine othello", __doc__)
    parser.add_argument("board", nargs="*", metavar="BOARD")
    add_lookahead_flags(parser)
    parser.add_argument("--gtp", action="store_true", help="play whole games over the Go Text Protocol, as GRhino does")
    # A board that begins with a dash is no flag.
    options = parser.parse_args([f" {word}" if _BOARD_START.match(word) else word for word in arguments])
    return exit_status(lambda: _answer(options, built_in))


def _answer(options: argparse.Namespace, built_in: WeightsFile | None) -> None:
    if options.gtp and options.board:
        raise InputError("--gtp: the games come from standard input. Give no BOARD.")
    lookahead = lookahead_flags(options)
    boards = [_board_at("BOARD", " ".join(options.board))] if options.board else _boards_on_stdin()
    weights = chosen_weights(options, "othello", built_in).weights_for("othello", OTHELLO_GENES)
    if options.gtp:
        OthelloSession(weights, lookahead).serve_stdin()
        return
    searcher = Searcher()
    for board in boards:
        print(square_name(searcher.move(board, weights, lookahead)), flush=True)


def _boards_on_stdin() -> Iterator[Board]:
    for number, line in read_lines(sys.stdin.buffer, "stdin"):
        yield _board_at(f"stdin, line {number}", line)


def _board_at(place: str, text: str) -> Board:
    try:
        return read_board(text)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
