"""The names that a game's author imports, and the built-in games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.chance import book_place
from engine.errors import SettingError
from engine.genes import Gene, Table, Weights
from engine.interface import (
    DRAW,
    LOSS,
    UNTUNED,
    WIN,
    Figure,
    Game,
    Pairing,
    Player,
    Program,
    Record,
    RecordingGame,
    Results,
    Setup,
)

__all__ = [
    "BUILT_IN_GAMES",
    "DRAW",
    "LOSS",
    "UNTUNED",
    "WIN",
    "Figure",
    "Game",
    "Gene",
    "Pairing",
    "Player",
    "Program",
    "Record",
    "RecordingGame",
    "Results",
    "SettingError",
    "Setup",
    "Table",
    "TurnGame",
    "Weights",
    "book_place",
]

# Each built-in game's factory, a function from a Setup to a Game.
BUILT_IN_GAMES = {
    "go": "engine.go.game:GoGame",
    "othello": "engine.othello.game:Othello",
    "tictactoe": "engine.tictactoe.game:TicTacToe",
    "mastermind": "engine.mastermind.game:Mastermind",
}

if TYPE_CHECKING:
    from engine.turns.game import TurnGame
else:

    def __getattr__(name: str) -> Any:
        """Other games' bots go without TurnGame, so it is imported when it is asked for."""
        if name != "TurnGame":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(".turns.game", __package__).TurnGame
