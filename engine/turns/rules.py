"""What an author writes, and the checked way in which the rest of this package calls it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from engine.errors import InputError, shown

State = TypeVar("State")
Move = TypeVar("Move")

FeatureKey = str | tuple[Any, ...]  # A gene's name, or a table's name followed by a cell's indices.

MAX_MOVES = 100_000
REQUIRED_METHODS = ("start", "to_move", "moves", "after", "scores")


class RulesError(InputError):
    """A mistake in a game's own methods. The message begins with the method's name."""


class Rules(Generic[State, Move]):
    """The rules of a game for two seats that has no chance and hides nothing."""

    def start(self) -> State:
        """Return the first state. A state may be any value, and is never changed in place."""
        raise NotImplementedError

    def to_move(self, state: State) -> int:
        """Return the seat whose turn it is, 0 or 1. A seat may move twice running."""
        raise NotImplementedError

    def moves(self, state: State) -> Sequence[Move]:
        """Return the legal moves of an unfinished game, in a fixed order. A pass is a move like any other."""
        raise NotImplementedError

    def after(self, state: State, move: Move) -> State:
        """Return the new state that a move leads to."""
        raise NotImplementedError

    def scores(self, state: State) -> Sequence[float] | None:
        """Return a score for each seat, or None while the game goes on. The higher score wins."""
        raise NotImplementedError

    def features(self, state: State, seat: int) -> Mapping[Any, float]:
        """Return the amount of each feature in an unfinished game. The value for `seat` is their weighted sum."""
        raise NotImplementedError

    def show(self, state: State) -> str:
        return str(state)

    def move_name(self, move: Move) -> str:
        return str(move)


def seat_to_move(rules: Rules[State, Move], state: State) -> int:
    seat = rules.to_move(state)
    if seat not in (0, 1):
        raise RulesError(f"to_move returned {shown(seat)}. Return 0 for the first seat and 1 for the second.")
    return int(seat)


def legal_moves(rules: Rules[State, Move], state: State) -> list[Move]:
    moves: Iterable[Move] | None = rules.moves(state)
    if moves is None or not (listed := list(moves)):
        raise RulesError(
            "moves returned none, though scores says that the game goes on. "
            "End the game in scores, or return a move that passes."
        )
    return listed


def first_seats_lead(rules: Rules[State, Move], state: State) -> float | None:
    """Return the first seat's score less the second's, or None while the game goes on."""
    scores = rules.scores(state)
    if scores is None:
        return None
    try:
        first, second = scores
        return float(first) - float(second)
    except (TypeError, ValueError):
        raise RulesError(
            f"scores returned {shown(scores)}. Return a number for each of the two seats, or None until the game ends."
        ) from None
