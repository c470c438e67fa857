"""All that a trainer knows of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from engine.genes import Gene, Vector, Weights

WIN, DRAW, LOSS = 0, 1, 2

# Each built-in game's factory, a function from a Setup to a Game.
BUILT_IN_GAMES = {"go": "engine.go.game:GoGame"}


@dataclass(frozen=True)
class Setup:
    """What a game's factory is given. It raises SettingError for an option that it can't take."""

    options: Mapping[str, Any] = field(default_factory=dict)
    folder: Path = Path()  # Paths among the options are relative to this.


@dataclass(frozen=True)
class Program:
    """An outside program that plays."""

    protocol: str
    command: tuple[str, ...]
    folder: Path


@dataclass(frozen=True)
class Player:
    """Weights, the name of a fixed opponent or a program, with options of its own such as playouts."""

    weights: Weights | None = None
    fixed: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    program: Program | None = None
    name: str = ""  # For game records only.


class Pairing(NamedTuple):
    """One game: a player for each seat, and the seed of its opening and of any other chance."""

    players: tuple[Player, ...]
    seed: int


class Record(NamedTuple):
    """A game written down."""

    text: str
    suffix: str  # Of a file that holds the text, such as ".sgf".
    forfeit: str = ""  # Why the loser forfeited, if it did.


@dataclass(frozen=True)
class Results:
    """The results of a batch, indexed by game and then by seat."""

    odds: Vector  # Of a WIN, a DRAW and a LOSS: one of them is 1, unless the game computes exact odds.
    scores: Vector  # A puzzle's score, which is added to the reward. 0 in other games.
    margins: Vector  # How far ahead the seat finished. It only breaks ties.
    capped: NDArray[np.bool_]  # By game alone: was it cut off at the move cap?
    records: Sequence[Record] = ()

    @classmethod
    def from_leads(cls, leads: Sequence[float], capped: Sequence[bool]) -> "Results":
        """Build the results of two-seat games from the first seat's lead in each."""
        margins = np.outer(leads, [1.0, -1.0])
        odds = np.stack([margins > 0, margins == 0, margins < 0], axis=-1)
        return cls(odds.astype(np.float64), np.zeros_like(margins), margins, np.array(capped, dtype=np.bool_))


class Game(Protocol):
    """A game under fixed options. The same pairing must always give the same result."""

    name: str
    version: int  # Goes up whenever the same pairing could give another result.
    seats: int
    genes: Sequence[Gene]
    fixed_players: Sequence[str]
    options: Mapping[str, Any]  # With the defaults filled in.

    def check_player(self, player: Player) -> None:
        """Raise SettingError if the player has an option that this game can't take."""

    def play(self, pairings: Sequence[Pairing]) -> Results:
        """Play each pairing to its end."""


@runtime_checkable
class RecordingGame(Game, Protocol):
    """A game that can write its games down, and referee outside programs."""

    protocols: Sequence[str]  # That a Program may speak.

    def record(self, pairings: Sequence[Pairing]) -> Results:
        """Do as `play` does, and give a record of each game."""
