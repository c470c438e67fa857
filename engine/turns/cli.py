"""The commands `engine FILE.py:Class` and `engine play FILE.py:Class`: finding the game and its champion."""

import argparse
import math
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from engine.console.command import command_parser, exit_status
from engine.console.prompt import sit_down
from engine.errors import InputError, SettingError
from engine.genes import Gene, Table
from engine.interface import Player, Setup
from engine.turns import bot
from engine.turns.bot import Bot, add_bot_arguments, add_search_flags, answer
from engine.turns.game import TurnGame, limits_of
from engine.turns.replay import SEAT_NAMES
from engine.turns.terminal import play_person
from engine.user_code import error_line, import_source
from engine.weights import CHAMPION_FILE, WeightsFile, read_weights

_RUNS_FOLDER = Path("runs")


def answer_command(reference: str, arguments: Sequence[str]) -> int:
    options = add_bot_arguments(command_parser(f"engine {reference}", bot.__doc__)).parse_intermixed_args(arguments)
    return exit_status(lambda: answer(_bot(reference, options), options))


def play_command(reference: str, arguments: Sequence[str]) -> int:
    parser = command_parser(f"engine play {reference}", "Play your own game against its champion.")
    parser.add_argument("--side", type=str.lower, choices=SEAT_NAMES, default="first", help="yours (default: first)")
    add_search_flags(parser)
    options = parser.parse_args(arguments)

    def play() -> None:
        rival = _bot(reference, options).limited(options.depth, options.nodes, options.ms)
        play_person(rival, SEAT_NAMES.index(options.side), options.explain)

    return sit_down(play)


def bot_of(game: TurnGame[Any, Any], file: WeightsFile) -> Bot[Any, Any]:
    player = Player(file.weights_for(game.name, game.genes or _genes_of(file)))
    return Bot(game, player, limits_of(game, player))


def _genes_of(file: WeightsFile) -> list[Gene]:
    """Stand in for the genes that a job declared."""
    limit = math.nextafter(math.inf, 0) / 2
    return [
        Table(name, np.shape(value), -limit, limit) if np.ndim(value) else Gene(name, -limit, limit)
        for name, value in file.values.items()
    ]


def _bot(reference: str, options: argparse.Namespace) -> Bot[Any, Any]:
    """The game has the options that the weights were trained with."""
    file = read_weights(options.weights) if options.weights else _latest_champion(reference)
    if file:
        return bot_of(_load_game(reference, file.trained_options()), file)
    game = _load_game(reference, {})
    print(f"{_RUNS_FOLDER}/ has no champion of this game, so the default weights play. See --weights.", file=sys.stderr)
    return bot_of(game, WeightsFile(game.name, {}))


def _latest_champion(reference: str) -> WeightsFile | None:
    """Return the newest champion under runs/ whose job named this file and class, in whatever folder."""
    for path in sorted(_RUNS_FOLDER.glob(f"*/{CHAMPION_FILE}"), key=lambda path: -path.lstat().st_mtime):
        with suppress(InputError):
            file = read_weights(path)
            if Path(file.trained_game()).name == Path(reference).name:
                print(f"The champion of {path.parent} plays.", file=sys.stderr)
                return file
    return None


def _load_game(reference: str, options: Mapping[str, Any]) -> TurnGame[Any, Any]:
    source, _, name = reference.rpartition(":")
    if reference.endswith(".py"):
        raise InputError(f"{reference}: name the class too, as in {reference}:MyGame.")
    try:
        game = getattr(import_source(source, Path()), name)(Setup(options, Path(source).parent))
    except SettingError as error:
        raise InputError(f"{reference}: the option {error} Give --weights that were trained on this game.") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"can't load {reference}: {error_line(error)}") from None
    if not isinstance(game, TurnGame):
        raise InputError(f"{reference} is not a TurnGame, so its moves are unknown. Subclass engine.game.TurnGame.")
    return game
