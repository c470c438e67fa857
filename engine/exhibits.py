"""What a game of stones on a grid can show of a champion, as plain data that a report draws."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from engine.game import Player


class Diagram(NamedTuple):
    rows: Sequence[str]  # X and O are stones, `-` is empty, `+` is the move and `#` is off the board.
    caption: str


class Gallery(NamedTuple):
    title: str
    explanation: str
    diagrams: Sequence[Diagram]
    on_squares: bool = False  # Pieces stand between the lines.


class Frame(NamedTuple):
    """A position, and the move that follows it. Points count in reading order."""

    stones: str  # X, O or `-` for each point.
    move: int | None
    scores: Sequence[int | None]  # What the player makes of each point; None where it would not play.
    caption: str


class Replay(NamedTuple):
    columns: str  # A letter for each. The board is square.
    explanation: str
    frames: Sequence[Frame]
    on_squares: bool = False  # Pieces stand between the lines, and the rows count from the top, as in Othello.


@runtime_checkable
class ExhibitingGame(Protocol):
    def galleries(self, player: Player) -> Sequence[Gallery]: ...

    def replay(self, player: Player, seed: int) -> Replay: ...
