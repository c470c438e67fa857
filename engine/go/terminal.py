"""Play Go against the champion, under standard rules.

Type a point such as D4, or pass. Two passes end the game, and every stone left on the board counts as alive.
"""

import argparse
from collections.abc import Sequence

from engine.console.command import chosen_weights, command_parser
from engine.console.prompt import ask, sit_down
from engine.errors import InputError, shown
from engine.go.flags import add_search_flags, search_flags
from engine.go.genes import GO_GENES
from engine.go.player.player import GoPlayer
from engine.go.rules.board import BLACK, MAX_SIZE, MIN_SIZE, PASS, WHITE
from engine.go.rules.moves import Flood, black_lead
from engine.go.rules.record import GameRecord
from engine.go.rules.vertex import COLUMNS, drawing, format_vertex, read_vertex
from engine.go.search.searcher import SearchRequest
from engine.options import number, whole

_COLOURS = {"black": BLACK, "white": WHITE}


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("engine play go", __doc__)
    parser.add_argument("--size", type=int, default=9, metavar="N", help=f"{MIN_SIZE} to {MAX_SIZE} (default: 9)")
    parser.add_argument("--komi", type=float, default=7.5, metavar="K", help="default: 7.5")
    parser.add_argument("--side", type=str.lower, choices=_COLOURS, default="black", help="yours (default: black)")
    add_search_flags(parser)
    options = parser.parse_args(arguments)
    return sit_down(lambda: _play(options))


def _play(options: argparse.Namespace) -> None:
    record = GameRecord(whole(vars(options), "size", MIN_SIZE, MAX_SIZE), number(vars(options), "komi", -1000, 1000))
    person, (playouts, threads) = _COLOURS[options.side], search_flags(options)
    player = GoPlayer(chosen_weights(options, "go").weights_for("go", GO_GENES), record.size, threads)
    print(f"You are {'X' if person == BLACK else 'O'}. Capture dead stones before you pass: all stones count as alive.")
    passes = 0
    while passes < 2:
        colour = record.board.to_move
        if colour == person:
            print(drawing(record.board))
            point = ask("Your move (such as D4, or pass):", lambda text: _make_move(text, record))
        else:
            point = player.move(SearchRequest.of(record, colour), playouts, record.seen())
            record.play(colour, point)
            print(f"I play {format_vertex(point, record.size)}.")
        passes = passes + 1 if point == PASS else 0
    lead = (black_lead(record.board, Flood()) - record.komi) * (1 if person == BLACK else -1)
    print(drawing(record.board))
    print(f"{'You' if lead > 0 else 'I'} win by {abs(lead):g}." if lead else "A draw.")


def _make_move(text: str, record: GameRecord) -> int:
    point = read_vertex(text, record.size)
    if point is None:
        raise InputError(f"{shown(text)} is not a point from A1 to {COLUMNS[record.size - 1]}{record.size}.")
    record.play(record.board.to_move, point, superko=True)
    return point
