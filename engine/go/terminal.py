"""Play Go against the champion, under standard rules.

Type a point such as D4, or pass. Two passes end the game, and every stone left on the board counts as alive.
"""

import argparse
from collections.abc import Sequence

from engine.command import chosen_weights, command_parser
from engine.errors import InputError, shown
from engine.go.board import BLACK, EMPTY, MAX_SIZE, MIN_SIZE, PASS, WHITE, Board, empty_board, point_at
from engine.go.genes import GO_GENES
from engine.go.rules import Flood, black_lead, is_legal, play
from engine.go.static import Mind, static_move
from engine.go.tally import table_of
from engine.go.vertex import COLUMNS, format_vertex, read_vertex
from engine.jit import compiled
from engine.options import number, whole
from engine.prompt import ask, sit_down

_COLOURS = {"black": BLACK, "white": WHITE}


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("engine play go", __doc__)
    parser.add_argument("--size", type=int, default=9, metavar="N", help=f"{MIN_SIZE} to {MAX_SIZE} (default: 9)")
    parser.add_argument("--komi", type=float, default=7.5, metavar="K", help="default: 7.5")
    parser.add_argument("--side", type=str.lower, choices=_COLOURS, default="black", help="yours (default: black)")
    options = parser.parse_args(arguments)
    return sit_down(lambda: _play(options))


def _play(options: argparse.Namespace) -> None:
    board = empty_board(whole(vars(options), "size", MIN_SIZE, MAX_SIZE))
    komi, person = number(vars(options), "komi", -1000, 1000), _COLOURS[options.side]
    table, mind = table_of(chosen_weights(options, "go").weights_for("go", GO_GENES)), Mind()
    print(f"You are {'X' if person == BLACK else 'O'}. Capture dead stones before you pass: all stones count as alive.")
    passes = 0
    while passes < 2:
        if board.to_move == person:
            print(_drawing(board))
            point = ask("Your move (such as D4, or pass):", lambda text: _read_move(text, board))
        else:
            point = compiled(static_move)(mind, board, table)
            print(f"I play {format_vertex(point, board.size)}.")
        play(board, point)
        passes = passes + 1 if point == PASS else 0
    lead = (black_lead(board, Flood()) - komi) * (1 if person == BLACK else -1)
    print(_drawing(board))
    print(f"{'You' if lead > 0 else 'I'} win by {abs(lead):g}." if lead else "A draw.")


def _read_move(text: str, board: Board) -> int:
    point = read_vertex(text, board.size)
    if point is None:
        raise InputError(f"{shown(text)} is not a point from A1 to {COLUMNS[board.size - 1]}{board.size}.")
    if point != PASS and not is_legal(board, point):
        why = "is taken" if board.stone[point] != EMPTY else "retakes a ko" if point == board.ko else "is a suicide"
        raise InputError(f"{format_vertex(point, board.size)} {why}.")
    return point


def _drawing(board: Board) -> str:
    lines = range(1, board.size + 1)
    rows = [
        f"{board.size + 1 - row:2} " + " ".join(".XO"[board.stone[point_at(row, column)]] for column in lines)
        for row in lines
    ]
    return "\n".join(["   " + " ".join(COLUMNS[: board.size]), *rows])
