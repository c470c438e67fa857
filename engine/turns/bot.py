"""Reads the moves of a game so far, and prints the next move.

The moves are given by name, as arguments or else on standard input. Spaces, commas or line ends may part them.
"""

import argparse
import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Generic

import numpy as np

from engine.console.command import command_parser, exit_status
from engine.errors import InputError, SettingError
from engine.files import MIB, read_stream
from engine.genes import Gene, Table
from engine.interface import Player
from engine.turns.explain import explain_move
from engine.turns.game import MAX_MOVES, TurnGame
from engine.turns.notation import state_after
from engine.turns.rules import Move, State
from engine.weights import WeightsFile, read_weights

_MAX_INPUT_BYTES = 4 * MIB


class Bot(Generic[State, Move]):
    """A game and the weights that play it."""

    def __init__(self, game: TurnGame[State, Move], file: WeightsFile) -> None:
        self.game, self.player = game, Player(file.weights_for(game.name, game.genes or _genes_of(file)))

    def move(self, moves: str | Iterable[str] = (), depth: int | None = None) -> str:
        """Return the name of its move, given the names of the moves so far. Raises ValueError for an illegal one."""
        names = moves.split("\n") if isinstance(moves, str) else moves
        state = self.unfinished_state(("the moves", str(name)) for name in names)
        return self.game.move_name(self.best_move(state, depth))

    def best_move(self, state: State, depth: int | None = None) -> Move:
        """Return its move in a state of the game."""
        return self.game.best_move(state, self.player_at(depth))

    def explain(self, state: State, depth: int | None = None) -> str:
        return explain_move(self.game, state, self.player_at(depth))

    def player_at(self, depth: int | None) -> Player:
        player = self.player if depth is None else replace(self.player, options={"depth": depth})
        self.game.check_player(player)
        return player

    def unfinished_state(self, lines: Iterable[tuple[str, str]]) -> State:
        state = state_after(self.game, lines, MAX_MOVES)
        if self.game.scores(state) is not None:
            raise InputError("the game is over after these moves. Give those of an unfinished game.")
        return state


def _genes_of(file: WeightsFile) -> list[Gene]:
    """Stand in for the genes that a job declared."""
    limit = math.nextafter(math.inf, 0) / 2
    return [
        Table(name, np.shape(value), -limit, limit) if np.ndim(value) else Gene(name, -limit, limit)
        for name, value in file.values.items()
    ]


def main(arguments: Sequence[str], built_in: Bot[State, Move]) -> int:
    """The command of an exported bot."""
    options = bot_parser(sys.argv[0]).parse_intermixed_args(arguments)
    return exit_status(
        lambda: answer(Bot(built_in.game, read_weights(options.weights)) if options.weights else built_in, options)
    )


def bot_parser(name: str) -> argparse.ArgumentParser:
    parser = command_parser(name, __doc__)
    parser.add_argument("moves", nargs="*", metavar="MOVE", help="the moves so far")
    add_search_flags(parser)
    return parser


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--depth", type=int, metavar="N", help="how many moves to look ahead (default: as trained)")
    parser.add_argument("--explain", action="store_true", help="show the best moves, and the features behind them")


def check_depth(bot: Bot[State, Move], options: argparse.Namespace) -> None:
    try:
        bot.player_at(options.depth)
    except SettingError as error:
        raise InputError(f"--depth: {error.problem}") from None


def answer(bot: Bot[State, Move], options: argparse.Namespace) -> None:
    check_depth(bot, options)
    if options.moves or sys.stdin.isatty():
        lines = [("the arguments", text) for text in options.moves]
    else:
        text = read_stream(sys.stdin.buffer, "stdin", _MAX_INPUT_BYTES)
        lines = [(f"stdin, line {number}", line) for number, line in enumerate(text.split("\n"), 1)]
    state = bot.unfinished_state(lines)
    print(bot.game.move_name(bot.best_move(state, options.depth)), flush=True)
    if options.explain:
        print(bot.explain(state, options.depth), file=sys.stderr)
