"""Play tic-tac-toe against the champion. X moves first, and the squares are numbered from 0 to 8."""

import argparse
from collections.abc import Sequence
from functools import partial

from engine.console.command import chosen_weights, command_parser
from engine.console.prompt import ask, sit_down
from engine.errors import InputError, shown
from engine.tictactoe.genes import TICTACTOE_GENES
from engine.tictactoe.player import chosen_square
from engine.tictactoe.rules import EMPTY_BOARD, free_squares, is_over, marked, mover, winner


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("engine play tictactoe", __doc__)
    parser.add_argument("--side", type=str.upper, choices=["X", "O"], default="X", help="yours (default: X)")
    options = parser.parse_args(arguments)
    return sit_down(lambda: _play(options))


def _play(options: argparse.Namespace) -> None:
    weights, board = chosen_weights(options, "tictactoe").weights_for("tictactoe", TICTACTOE_GENES), EMPTY_BOARD
    while not is_over(board):
        if mover(board) == options.side:
            print(_drawing(board))
            square = ask(f"Your square, as {options.side}:", partial(_read_square, board))
        else:
            square = chosen_square(board, weights)
            print(f"I take {square}.")
        board = marked(board, square)
    print(_drawing(board))
    print({None: "A draw.", options.side: "You win."}.get(winner(board), "I win."))


def _read_square(board: str, text: str) -> int:
    free = [str(square) for square in free_squares(board)]
    if text not in free:
        raise InputError(f"{shown(text)} is not one of the free squares, {', '.join(free)}.")
    return int(text)


def _drawing(board: str) -> str:
    cells = [str(square) if mark == "." else mark for square, mark in enumerate(board)]
    return "\n---+---+---\n".join(" " + " | ".join(cells[row : row + 3]) for row in (0, 3, 6))
