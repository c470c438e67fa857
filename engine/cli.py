"""The `engine` command. It starts once a move, so it imports only the bot that is asked for."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from engine import __version__

# Each built-in game's bot: its module and its line of help. `engine play NAME` runs `engine.NAME.terminal`.
_GAME_BOTS = {
    "go": ("engine.go.cli", "answer a Go position in the contest's format, or from an SGF file"),
    "othello": ("engine.othello.bot", "answer an Othello board, or play over the Go Text Protocol"),
    "tictactoe": ("engine.tictactoe.bot", "answer a tic-tac-toe board"),
    "mastermind": ("engine.mastermind.bot", "break a code, or help in a real game"),
}
_BOTS = _GAME_BOTS | {"gtp": ("engine.go.gtp.bot", "play Go over the Go Text Protocol")}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    length = _command_length(words)
    if _names_a_users_game(words):
        from engine.turns.cli import answer_command, play_command

        return (play_command if length == 2 else answer_command)(words[length - 1], words[length:])
    command = _parser().parse_args([word.lower() for word in words[:length]])
    status: int = import_module(command.module.format(command.game)).main(words[length:])
    return status


def run_process() -> int:
    """Do as `main` does, in a process that does nothing else and so can start and end sooner."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))  # NumPy and Numba garble or swallow an exception.
    gc.set_threshold(100_000)  # Importing Numba makes many objects and little garbage.
    if not _names_a_users_game(sys.argv[1:]):
        sys.modules["scipy.linalg"] = None  # type: ignore[assignment]  # Numba would load it, for nothing.
    status = main()
    gc.freeze()
    return status


def _command_length(words: Sequence[str]) -> int:
    return 2 if words and words[0].lower() == "play" else 1


def _names_a_users_game(words: Sequence[str]) -> bool:
    return any(":" in word or word.endswith(".py") for word in words[: _command_length(words)] if word[:1] != "-")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("engine", description="Yenilmez's deterministic bots.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, purpose) in _BOTS.items():
        commands.add_parser(name, help=purpose).set_defaults(game=name, module=module)
    commands.add_parser("FILE.py:Class", help="answer the moves so far in a TurnGame of your own")
    play = commands.add_parser("play", help="play a champion in the terminal", epilog="Or name your FILE.py:Class.")
    play.add_argument("game", choices=list(_GAME_BOTS))
    play.set_defaults(module="engine.{}.terminal")
    return parser
