"""All that a trainer knows of a game. Users import these names from `engine.game`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, Literal, NamedTuple, Protocol, SupportsFloat, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from engine.chance import TracedRandom
from engine.errors import SettingError, shown
from engine.genes import Gene, Vector, Weights
from engine.options import Options, with_defaults

WIN, DRAW, LOSS = 0, 1, 2
MAX_SEATS = 4


@dataclass(frozen=True)
class Setup:
    """What a game's factory is given. It raises SettingError for an option that it can't take."""

    options: Mapping[str, Any] = field(default_factory=dict)
    folder: Path = Path()  # Paths among the options are relative to this.
    source: Mapping[str, Any] | None = None  # The job's `source`, for the games that run an external program.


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

    def __getitem__(self, gene: str) -> Any:
        """Return one of its weights, or a table of them as a read-only array."""
        if self.weights is None:
            raise KeyError(f"{self.name or self.fixed} has no weights")
        return self.weights[gene]


UNTUNED = Player(fixed="defaults")  # An external program whose genes nothing sets.


class Pairing(NamedTuple):
    """One game: a player for each seat, and the seed of its opening and of any other chance."""

    players: tuple[Player, ...]
    seed: int


class Record(NamedTuple):
    """A game written down."""

    text: str
    suffix: str  # Of a file that holds the text, such as ".sgf".
    forfeit: str = ""  # Why the loser forfeited, if it did.


class Figure(NamedTuple):
    """An exact fact about a player. Figures of one unit share a panel of the plot."""

    name: str
    value: float | Fraction
    unit: str


@dataclass(frozen=True)
class Results:
    """The results of a batch, indexed by game and then by seat."""

    odds: Vector  # Of a WIN, a DRAW and a LOSS: shares of its rivals, or exact odds. A puzzle leaves all at 0.
    scores: Vector  # A puzzle's score, which is added to the reward. 0 in other games.
    margins: Vector  # How far ahead the seat finished. It only breaks ties.
    capped: NDArray[np.bool_]  # By game alone: was it cut off at the move cap?
    records: Sequence[Record] = ()
    transcripts: Sequence[bytes] = ()  # For learning; see engine.learning.
    digests: Sequence[int] = ()  # Equal where two players repeat a game, such as a hash of its moves. 0 if unknown.
    out_of_time: Sequence[int | None] = ()  # In a game with clocks, the seat whose time ran out.
    forfeits: Sequence[Sequence[int]] = ()  # 1 where a program lost by a crash, a timeout or an illegal move.

    @classmethod
    def from_leads(cls, leads: Sequence[float], capped: Sequence[bool]) -> "Results":
        """Build the results of two-seat games from the first seat's lead in each."""
        margins = np.outer(leads, [1.0, -1.0])
        odds = np.stack([margins > 0, margins == 0, margins < 0], axis=-1)
        return cls(odds.astype(np.float64), np.zeros_like(margins), margins, np.array(capped, dtype=np.bool_))

    @classmethod
    def from_scores(cls, scores: Sequence[Sequence[float]]) -> "Results":
        """Build results from each game's scores, one a seat. Of each two the higher wins. One alone is the fitness."""
        for given in scores:
            if np.ndim(given) != 1 or not 1 <= len(given) <= MAX_SEATS or len(given) != len(scores[0]):
                raise ValueError(f"a game returned {shown(given)}. Return a list of scores, one for each seat")
            if not all(isinstance(score, SupportsFloat) and math.isfinite(score) for score in given):
                raise ValueError(f"a game returned the scores {shown(given)}. Each must be a finite number")
        table = np.array(scores, dtype=np.float64)
        capped = np.zeros(len(table), np.bool_)
        if (rivals := table.shape[1] - 1) == 0:
            return cls(np.zeros((len(table), 1, 3)), table, np.zeros_like(table), capped)
        leads = table[:, :, np.newaxis] - table[:, np.newaxis, :]
        outcomes = [(leads > 0).sum(axis=2), (leads == 0).sum(axis=2) - 1, (leads < 0).sum(axis=2)]
        return cls(np.stack(outcomes, axis=-1) / rivals, np.zeros_like(table), leads.sum(axis=2) / rivals, capped)


class Game:
    """A game under fixed options. The same pairing must always give the same result.

    A subclass is its own factory. It gives its genes, and either `play_one` or, to play whole batches, `play`.
    """

    name: str = ""
    version: int = 1  # Goes up whenever the same pairing could give another result.
    seats: int = 2  # Up to MAX_SEATS.
    genes: Sequence[Gene] = ()  # If there are none, the job declares them.
    gene_kind: Literal["real", "integer"] = "real"  # Of those that a job declares without a kind.
    fixed_players: Sequence[str] = ()
    options: Options = {}  # In the class, the defaults; in an instance, with the job's laid over them.
    exact: bool = False  # Results don't depend on the seed, so one game says all.

    def __init__(self, setup: Setup) -> None:
        self.name = self.name or type(self).__name__.lower()
        self.options = with_defaults(setup.options, self.options, self.name)

    @cached_property
    def games_a_pairing(self) -> int:
        """Return how many games a result is the mean of. With more than two seats, a player takes each in turn."""
        return self.seats if self.seats > 2 else 1

    def play_one(self, players: Sequence[Player], rng: Random) -> Sequence[float]:
        """Play a game, with all its chance drawn from `rng`, and return a score for each seat."""
        raise NotImplementedError(f"{type(self).__name__} needs a play_one or a play method")

    def play(self, pairings: Sequence[Pairing]) -> Results:
        """Play each pairing to its end."""
        scores, digests = [], []
        for players, seed in pairings:
            rng = TracedRandom(seed)
            scores.append(self.play_one(players, rng))
            digests.append(rng.digest())
        return replace(Results.from_scores(scores), digests=digests)

    def check_player(self, player: Player) -> None:
        """Raise SettingError if the player has an option that this game can't take."""
        for key in player.options:
            raise SettingError((key,), f"a player of {self.name} has no options. Remove it.")

    def probe(self, genes: Sequence[Gene]) -> Sequence[SettingError]:
        """Before a run, try whatever outside the job it needs, and return the faults, keyed as in the job."""
        return ()

    def probe_player(self, player: Player) -> None:
        """Before it plays, try the program of a player with options or a command of its own. Raises InputError."""

    def check_genes(self, genes: Sequence[Gene], start: Weights) -> Sequence[str]:
        """For `evolve check`: try whether the genes do what the job says of them, and return a sentence a fault."""
        return ()

    def untuned_values(self, genes: Sequence[Gene]) -> Mapping[str, float]:
        """Return what an external program's genes are when nothing sets them, as the player UNTUNED has them.

        A value is a float only if the program takes decimals for it.
        """
        return {}

    def deeper_search(self) -> Options:
        """Return a player's options for a much longer search than the game's, at which to check a source's champion."""
        return {}

    def files(self) -> Sequence[Path]:
        """Return the files, beside its own module, that decide its results. Kept games are void once they change."""
        return ()

    def book_size(self) -> int:
        """Return how many openings a game has that picks one by `book_place`. Each is then dealt once in turn."""
        return 0

    def opening_count(self) -> int | None:
        """Return how many different games the seeds can give two players, if that is few enough to matter."""
        return self.book_size() or None

    def figures(self, player: Player) -> Sequence[Figure]:
        """Return what is known exactly about a player, for the yardsticks."""
        return ()


@runtime_checkable
class RecordingGame(Protocol):
    """A game that can write its games down, and referee outside programs."""

    protocols: Sequence[str]  # That a Program may speak.

    def record(self, pairings: Sequence[Pairing]) -> Results:
        """Do as `play` does, and give a record of each game."""
