"""Asking a game for its exact statistics about a player, and checking what it gives."""

import math
from collections.abc import Iterable

from engine.errors import InputError, shown
from engine.game import Figure, Game, Player
from evolve.errors import RunError
from evolve.games.errors import describe_error


def figures_of(game: Game, player: Player) -> list[Figure]:
    """Raises RunError."""
    try:
        given = game.figures(player)
        given = list(given) if isinstance(given, Iterable) else [given]
        if not all(isinstance(figure, tuple | list) and len(figure) == len(Figure._fields) for figure in given):
            raise InputError(f"found {shown(given)}. Return a list of Figure(name, value, unit).")
        figures = [Figure(*figure) for figure in given]
        if not all(math.isfinite(figure.value) for figure in figures):
            raise ValueError("each must be a finite number")
    except (Exception, SystemExit) as error:
        raise RunError(f"the game's figures for {player.name} failed: {describe_error(error)}") from None
    return figures
