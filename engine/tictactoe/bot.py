"""Answers a tic-tac-toe board with a square, from 0 at the top left to 8 at the bottom right.

A board is nine of X, O and '.', in reading order, and X moves first. Without BOARD, each line
of standard input is a board, and is answered at once.
"""

import re
import sys
from collections.abc import Sequence

from engine.console.command import chosen_weights, command_parser, exit_status
from engine.errors import InputError
from engine.files import read_lines
from engine.tictactoe.genes import TICTACTOE_GENES
from engine.tictactoe.player import chosen_square
from engine.tictactoe.rules import read_board
from engine.weights import WeightsFile

_BOARD = re.compile(r"-[-.XOxo/ ]{2,}")


def main(arguments: Sequence[str], built_in: WeightsFile | None = None) -> int:
    parser = command_parser("engine tictactoe", __doc__)
    parser.add_argument("board", nargs="*", metavar="BOARD", help="such as X...O....")
    # A board that begins with a dash is no flag.
    options = parser.parse_args([word.replace("-", ".") if _BOARD.fullmatch(word) else word for word in arguments])
    board = " ".join(options.board) if options.board else None
    return exit_status(lambda: _answer(board, chosen_weights(options, "tictactoe", built_in)))


def _answer(board: str | None, file: WeightsFile) -> None:
    weights = file.weights_for("tictactoe", TICTACTOE_GENES)
    if board is not None:
        print(chosen_square(read_board(board), weights))
        return
    for number, line in read_lines(sys.stdin.buffer, "stdin"):
        try:
            print(chosen_square(read_board(line), weights), flush=True)
        except InputError as error:
            raise InputError(f"stdin, line {number}: {error}") from None
