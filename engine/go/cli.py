"""`engine go`: the contest's bot, which here can also take its position from an SGF file."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from engine.console.command import chosen_weights, exit_status
from engine.errors import InputError
from engine.go.bot import answer, answer_input, go_parser
from engine.go.search.searcher import SearchRequest


def main(arguments: Sequence[str]) -> int:
    parser = go_parser()
    parser.add_argument("--sgf", type=Path, metavar="FILE", help="answer a game's last position, under standard rules")
    parser.add_argument("--move", type=int, metavar="N", help="with --sgf: the position before move N")
    options = parser.parse_args(arguments)
    return exit_status(lambda: _answer(options))


def _answer(options: argparse.Namespace) -> None:
    file = chosen_weights(options, "go")
    if options.move is not None and (options.move < 1 or not options.sgf):
        raise InputError("--move: counts the moves of an SGF file from 1. Give --sgf FILE and such a number.")
    if options.sgf:
        from engine.go.formats.sgf_reader import read_sgf  # A contest move has no time to spare for it.

        record = read_sgf(options.sgf, options.move, must_reach=True)
        answer(options, file, SearchRequest.of(record, record.board.to_move), record.seen())
    else:
        answer_input(options, file)
