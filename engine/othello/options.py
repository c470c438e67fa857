"""The options of a game of Othello and of a player, and the commands' flags for the same things."""

import argparse
from typing import Any, NamedTuple

from engine.errors import InputError, SettingError, suggest
from engine.game import Player
from engine.options import Options, number, whole, with_defaults
from engine.othello.rules import MAX_MOVES


class Lookahead(NamedTuple):
    depth: int
    solve: int = 0  # With so many empty squares or fewer, the game is solved exactly.


ONE_PLY = Lookahead(1)
BOT_LOOKAHEAD = Lookahead(12, 20)

_DEFAULTS = {**ONE_PLY._asdict(), "opening_moves": 8, "move_seconds": 600}
_LEAST = {"depth": 1, "solve": 0}


def resolve_options(given: Options) -> dict[str, Any]:
    options = with_defaults(given, _DEFAULTS, "Othello")
    options |= {key: whole(options, key, least, MAX_MOVES) for key, least in _LEAST.items()}
    options["opening_moves"] = whole(options, "opening_moves", 0, MAX_MOVES)
    options["move_seconds"] = number(options, "move_seconds", 0.01, 86_400)
    return options


def check_othello_player(player: Player) -> None:
    for key in player.options:
        if key not in _LEAST:
            raise SettingError((key,), f"not an option of an Othello player. {suggest(key, _LEAST)}")
        if player.weights is None:
            raise SettingError((key,), "only a player with weights can search. Remove it.")
        whole(player.options, key, _LEAST[key], MAX_MOVES)


def lookahead_of(player: Player, options: Options) -> Lookahead:
    return Lookahead(*(int(player.options.get(key, options[key])) for key in Lookahead._fields))


def add_lookahead_flags(parser: argparse.ArgumentParser) -> None:
    depth, solve = BOT_LOOKAHEAD
    parser.add_argument("--depth", type=int, metavar="N", help=f"search N moves ahead (default: {depth})")
    parser.add_argument(
        "--solve",
        type=int,
        metavar="EMPTIES",
        help=f"play perfectly from so many empty squares (default: {solve}, or 0 with --depth)",
    )


def lookahead_flags(flags: argparse.Namespace) -> Lookahead:
    """Raises InputError."""
    given = {key: getattr(flags, key) for key in _LEAST if getattr(flags, key) is not None}
    for key, value in given.items():
        if not _LEAST[key] <= value <= MAX_MOVES:
            raise InputError(f"--{key}: {value} is out of range. Give {_LEAST[key]} to {MAX_MOVES}.")
    return Lookahead(**given) if "depth" in given else BOT_LOOKAHEAD._replace(**given)
