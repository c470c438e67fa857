"""Play Othello against the champion. Black moves first. Type a square such as d3; stars mark your legal moves."""

import argparse
from collections.abc import Sequence
from functools import partial

from engine.console.command import chosen_weights, command_parser
from engine.console.prompt import ask, sit_down
from engine.errors import InputError, shown
from engine.othello.board import MARKS, Board, drawing, read_square, square_name
from engine.othello.evaluation.genes import OTHELLO_GENES
from engine.othello.options import add_lookahead_flags, lookahead_flags
from engine.othello.rules import BLACK, PASS, WHITE
from engine.othello.search.searcher import Searcher

_COLOURS = {"black": BLACK, "white": WHITE}


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("engine play othello", __doc__)
    parser.add_argument("--side", type=str.lower, choices=_COLOURS, default="black", help="yours (default: black)")
    add_lookahead_flags(parser)
    options = parser.parse_args(arguments)
    return sit_down(lambda: _play(options))


def _play(options: argparse.Namespace) -> None:
    person, lookahead = _COLOURS[options.side], lookahead_flags(options)
    weights = chosen_weights(options, "othello").weights_for("othello", OTHELLO_GENES)
    board, searcher = Board(), Searcher()
    while not board.is_over:
        if board.must_pass:
            square = PASS
            print("You have no move, and pass." if board.colour == person else "I have no move, and pass.")
        elif board.colour == person:
            print(drawing(board, hints=True))
            square = ask(f"Your move, as {MARKS[person]}:", partial(_read_move, board))
        else:
            square = searcher.move(board, weights, lookahead)
            print(f"I play {square_name(square)}.")
        board = board.after(square)
    lead = person * board.black_lead
    print(drawing(board))
    print(f"{'You' if lead > 0 else 'I'} win by {abs(lead)}." if lead else "A draw.")


def _read_move(board: Board, text: str) -> int:
    square = read_square(text)
    if square is None or not board.is_legal(square):
        raise InputError(
            f"{shown(text)} is not one of your moves: {', '.join(map(square_name, board.legal_squares()))}."
        )
    return square
