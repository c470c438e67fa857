"""Finding a beginner's mistakes in a TurnGame, by watching its methods through random games."""

import io
import math
import pickle
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from numbers import Real
from random import Random
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from engine.errors import shown
from engine.genes import Gene, Weights
from engine.interface import Player
from engine.turns.evaluation import cell_of, has_features
from engine.turns.game import TurnGame
from engine.turns.notation import tokens_of
from engine.turns.rules import FeatureKey, Rules, RulesError, first_seats_lead, legal_moves, seat_to_move
from engine.user_code import error_line

_POSITIONS = 1_500
_POSITIONS_FOR_RARE_FEATURES = 15_000
_MOST_LISTED = 12

AnyGame = TurnGame[Any, Any]


class Position(NamedTuple):
    """What a game's methods said of one unfinished position."""

    place: str
    move_names: list[str]
    features: list[dict[int, float]]  # For each seat, the amounts that are not zero, by their cells.


def rule_problems(game: AnyGame, genes: Sequence[Gene]) -> list[str]:
    """Return a sentence for the first fault in the game's methods, or else for the features that never vary."""
    try:
        return watch_rules(game, genes)
    except RulesError as error:
        return [str(error)]


def watch_rules(game: AnyGame, genes: Sequence[Gene]) -> list[str]:
    """Return a sentence for the features that never vary, if there are any. Raises RulesError for a fault."""
    weights = Weights.of(genes, {})
    unvaried = {gene.name for gene in genes if gene.frozen is not True} if has_features(game) else set()
    names = list(weights.layout.starts)
    starts = [weights.layout.starts[name] for name in names]
    first, varied, count = None, set[int](), 0
    for count, position in enumerate(random_positions(game, weights), 1):
        first = first or position
        for usual, amounts in zip(first.features, position.features, strict=True):
            cells = {cell for cell, _ in usual.items() ^ amounts.items()} - varied
            unvaried -= {names[place - 1] for place in np.searchsorted(starts, list(cells), "right")}
            varied |= cells
        if count >= (_POSITIONS_FOR_RARE_FEATURES if unvaried else _POSITIONS):
            break
    if not unvaried:
        return []
    listed = ", ".join([name for name in names if name in unvaried][:_MOST_LISTED])
    more = f" and {len(unvaried) - _MOST_LISTED:,} more" * (len(unvaried) > _MOST_LISTED)
    return [
        f"features never varies for {listed}{more}: the amount is the same at the start and in {count:,} unfinished "
        "positions of random games, so the weight can't change a move. Mend the feature, or remove or freeze its gene."
    ]


def random_positions(game: AnyGame, weights: Weights | None) -> Iterator[Position]:
    """Yield the positions of seeded random games, without end. Raises RulesError, which names the position.

    Without weights, the features are left out.
    """
    rng, watched = Random(0), _WatchedRules(game)
    while True:
        history, board = list[str](), ""
        try:
            state = watched.start()
            if first_seats_lead(watched, state) is not None:
                raise RulesError("scores says that the game is over before its first move. Return None until it ends.")
            while True:
                board = ""
                board = watched.show(state)
                if first_seats_lead(watched, state) is not None or len(history) >= game.options["max_moves"]:
                    break
                seat_to_move(watched, state)
                moves = legal_moves(watched, state)
                names = _checked_names([watched.move_name(move) for move in moves])
                features = [watched.amounts(state, seat, weights) for seat in (0, 1)] if weights else []
                yield Position(_place(history, board), names, features)
                choice = rng.randrange(len(moves))
                state = watched.after(state, moves[choice])
                history.append(names[choice])
        except RulesError as error:
            raise RulesError(f"{error} {_place(history, board)}") from None


def _place(history: Sequence[str], board: str) -> str:
    moves = " ".join(["..."] * (len(history) > 200) + list(history[-200:]))
    where = f"after the moves {moves}" if history else "at the start"
    return f"The position is {where}" + (f":\n{textwrap.indent(board, '    ')}" if board else ".")


def _checked_names(names: list[str]) -> list[str]:
    """The bot must be able to read each move back."""
    counts = Counter(tuple(tokens_of(name)) for name in names)
    for name in names:
        if not name.strip() or "\n" in name or " at 0x" in name:
            raise RulesError(f"move_name gave {shown(name)}, which no player could type. Give each move a short name.")
        if counts[tuple(tokens_of(name))] > 1:
            raise RulesError(
                f"moves returned two moves named {shown(name)}. List each once, or tell them apart in move_name."
            )
    return names


class _WatchedRules(Rules[Any, Any]):
    """Calls each of a game's methods twice, and raises RulesError if it fails, changes its state or doesn't repeat."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game

    def start(self) -> Any:
        return self._call("start")

    def to_move(self, state: Any) -> Any:
        return self._call("to_move", state)

    def moves(self, state: Any) -> Any:
        moves = self._call("moves", state)
        if isinstance(moves, Set):
            raise RulesError("moves returned a set, whose order varies between processes. Return a sorted list.")
        if not isinstance(moves, Sequence | np.ndarray | None):
            raise RulesError(f"moves returned {shown(moves)}. Return a list.")
        return moves

    def after(self, state: Any, move: Any) -> Any:
        following = self._call("after", state, move)
        if following is None:
            raise RulesError(f"after returned None for the move {self.move_name(move)}. Return the new state.")
        return following

    def scores(self, state: Any) -> Any:
        return self._call("scores", state)

    def show(self, state: Any) -> str:
        return _text("show", self._call("show", state))

    def move_name(self, move: Any) -> str:
        return _text("move_name", self._attempt("move_name", move))

    def amounts(self, state: Any, seat: int, weights: Weights) -> dict[int, float]:
        if not has_features(self._game):
            _number("evaluate returned", self._call("evaluate", state, seat, Player(weights)))
            return {}
        features: Mapping[FeatureKey, float] = self._call("features", state, seat)
        if not isinstance(features, Mapping):
            raise RulesError(f"features returned {shown(features)}. Return a dict from genes' names to numbers.")
        amounts = {
            cell_of(key, weights.layout): _number(f"features gave {key!r} as", features[key]) for key in features
        }
        return {cell: amount for cell, amount in amounts.items() if amount}

    def _call(self, method: str, *arguments: Any) -> Any:
        before = _Snapshot(arguments[:1])
        result = self._attempt(method, *arguments)
        move = f", for the move {self.move_name(arguments[1])}" if method == "after" else ""
        if not before.matches(arguments[:1]):
            raise RulesError(
                f"{method} changed its state in place{move}. Copy the state, with any lists inside it, "
                "and change the copy."
            )
        if not isinstance(result, Iterator) and not _Snapshot(result).matches(self._attempt(method, *arguments)):
            raise RulesError(
                f"{method} gave two different results when it was called twice{move}. Use no chance or clock, "
                "and keep all that changes in the state, not in self."
            )
        return result

    def _attempt(self, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self._game, method)(*arguments)
        except Exception as error:
            raise RulesError(f"{method} failed: {error_line(error)}.") from None


class _Snapshot:
    """A value as it is now. Pickling copies any kind of state, and the bytes never leave this object."""

    def __init__(self, value: Any) -> None:
        self._frozen = self._freeze(value)

    def matches(self, value: Any) -> bool:
        """Equal values may pickle differently, and values that pickle alike may have no `==`."""
        if self._freeze(value) == self._frozen:
            return True
        with suppress(Exception):
            return isinstance(self._frozen, bytes) and bool(pickle.loads(self._frozen) == value)
        return False

    @staticmethod
    def _freeze(value: Any) -> bytes | str:
        try:
            return pickle.dumps(value)
        except Exception:
            return _outline(value)


class _NamingPickler(pickle.Pickler):
    """Writes only the name of a function or a class, so that a state may hold a lambda or be of a local class."""

    def persistent_id(self, value: Any) -> str | None:
        return value.__qualname__ if isinstance(value, FunctionType | type) else None


def _outline(value: Any) -> str:
    """Return text that changes with a value that can't be pickled."""
    try:
        _NamingPickler(file := io.BytesIO()).dump(value)
    except Exception:
        return re.sub(r" at 0x\w+", "", repr(value))
    return file.getvalue().hex()


def _text(method: str, value: Any) -> str:
    if not isinstance(value, str):
        raise RulesError(f"{method} returned {shown(value)}. Return a string.")
    return value


def _number(subject: str, value: Any) -> float:
    if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
        raise RulesError(f"{subject} {shown(value)}. Give a finite number.")
    return float(value)
