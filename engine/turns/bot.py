"""Reads the moves of a game so far, and prints the next move.

The moves are given by name, as arguments or else on standard input. Spaces, commas or line ends may part them.
"""

import argparse
import io
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any, Generic

from engine.console.command import exit_status
from engine.errors import InputError
from engine.files import MIB, read_stream
from engine.turns.evaluation import EvaluatedRules, search_for
from engine.turns.explain import explain_move
from engine.turns.notation import state_after
from engine.turns.rules import Move, State, legal_moves, seat_to_move
from engine.turns.search import MAX_DEPTH, MAX_NODES, Limits

_MAX_INPUT_BYTES = 4 * MIB


class Bot(Generic[State, Move]):
    """A game, the player of its weights, and the limits of its search."""

    def __init__(self, game: EvaluatedRules[State, Move], player: Any, limits: Limits) -> None:
        self.game, self.player, self.limits = game, player, limits

    def limited(self, depth: int | None = None, nodes: int | None = None, ms: int | None = None) -> "Bot[State, Move]":
        """Return the bot with these limits in the place of its own, if any is given."""
        limits = Limits(depth, nodes, ms)
        for name, value, most in zip(limits._fields, limits, (MAX_DEPTH, MAX_NODES, MAX_NODES), strict=True):
            if value is not None and (not 1 <= value <= most or value % 1):
                raise InputError(f"--{name}: {value} is out of range. Give a whole number from 1 to {most:,}.")
        return Bot(self.game, self.player, limits) if any(limits) else self

    def move(self, moves: str | Iterable[str] = (), depth: int | None = None, **limits: int) -> str:
        """Return the name of its move, given the names of the moves so far. Raises ValueError for an illegal one."""
        names = moves.split("\n") if isinstance(moves, str) else moves
        state = self.unfinished_state(("the moves", str(name)) for name in names)
        return self.game.move_name(self.best_move(state, depth, **limits))

    def best_move(self, state: State, depth: int | None = None, **limits: int) -> Move:
        """Return its move in a state of the game."""
        return self.limited(depth, **limits).choose(state)[0]

    def choose(self, state: State, spent_ms: float = 0) -> tuple[Move, tuple[int, int]]:
        """Return its move, and the search's choice, for `explain`."""
        game, limits = self.game, self.limits
        if limits.ms:
            limits = limits._replace(ms=max(limits.ms - spent_ms, limits.ms / 20))
        moves = legal_moves(game, state)
        choice = search_for(game, seat_to_move(game, state), self.player).choose(state, moves, limits)
        return moves[choice[0]], choice

    def explain(self, state: State, choice: tuple[int, int]) -> str:
        return explain_move(self.game, state, self.player, *choice)

    def unfinished_state(self, lines: Iterable[tuple[str, str]]) -> State:
        state = state_after(self.game, self.game.start(), lines)
        if self.game.scores(state) is not None:
            raise InputError("the game is over after these moves. Give those of an unfinished game.")
        return state


def main(arguments: Sequence[str], bot: Bot[State, Move]) -> int:
    """The command of an exported bot."""
    options = add_bot_arguments(argparse.ArgumentParser(allow_abbrev=False)).parse_intermixed_args(arguments)
    return exit_status(lambda: answer(bot, options))


def add_bot_arguments(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("moves", nargs="*", metavar="MOVE", help="the moves so far")
    parser.add_argument("--loop", action="store_true", help="answer each line of the moves since the last answer")
    return add_search_flags(parser)


def add_search_flags(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    for flag, limit in ("--depth", "N moves ahead"), ("--nodes", "at N positions"), ("--ms", "for N milliseconds"):
        parser.add_argument(flag, type=int, metavar="N", help=f"look {limit} at most")
    parser.add_argument("--explain", action="store_true", help="show the best moves, and the features behind them")
    return parser


def answer(bot: Bot[State, Move], options: argparse.Namespace) -> None:
    """An arena's clock may run while Python starts, so the first move pays for that."""
    bot, spent = bot.limited(options.depth, options.nodes, options.ms), time.process_time()

    def play(state: State, began: float) -> State:
        move, choice = bot.choose(state, 1000 * (time.perf_counter() - began))
        print(bot.game.move_name(move), flush=True)
        if options.explain:
            print(bot.explain(state, choice), file=sys.stderr)
        return bot.game.after(state, move)

    lines = [("the arguments", text) for text in options.moves]
    if not (lines or options.loop or sys.stdin.isatty()):
        text = read_stream(sys.stdin.buffer, "stdin", _MAX_INPUT_BYTES)
        lines = [(f"stdin, line {number}", line) for number, line in enumerate(text.split("\n"), 1)]
    began, state = time.perf_counter(), bot.unfinished_state(lines)
    if not options.loop:
        play(state, began - spent)
        return
    for number, data in enumerate(iter(lambda: sys.stdin.buffer.readline(_MAX_INPUT_BYTES + 1), b""), 1):
        began, place = time.perf_counter(), f"stdin, line {number}"
        state = state_after(bot.game, state, [(place, read_stream(io.BytesIO(data), place, _MAX_INPUT_BYTES))])
        if bot.game.scores(state) is not None:
            return
        state, spent = play(state, began - spent), 0
