"""Positions, which are sets of remaining codes, and the games that a strategy plays through them.

A position remembers how guesses split it. That is a fact of the rules, so all strategies share it.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.mastermind.rules import Codes, Numbers
from engine.mastermind.splits import Splits, distinct_splits, split_sizes
from engine.mastermind.symmetry import guesses_to_try

_MEMORY_BYTES = 120_000_000
_POSITION_BYTES = 700  # Python's own, beside the arrays.


class Position:
    def __init__(self, known: "Positions", key: bytes) -> None:
        self.codes, self.key, self._known = known.codes, key, known
        self.remaining: Numbers = np.frombuffer(key, np.int32)
        self._splits: Splits | None = None
        self._steps: dict[int, Step] = {}

    @cached_property
    def decisive_guess(self) -> int | None:
        """The lowest remaining code that would tell all the others apart. No guess can do better."""
        if len(self.remaining) <= 2:
            return int(self.remaining[0])
        if len(self.remaining) > self.codes.win + 1:
            return None
        decisive = split_sizes(self.codes, self.remaining, self.remaining).max(axis=1) == 1
        return int(self.remaining[decisive.argmax()]) if decisive.any() else None

    @property
    def splits(self) -> Splits:
        if self._splits:
            return self._splits
        splits = distinct_splits(self.codes, guesses_to_try(self.codes, self.remaining), self.remaining)
        if self._known.bytes < _MEMORY_BYTES:
            self._splits = splits
            self._known.bytes += splits.guesses.nbytes + splits.sizes.nbytes
        return splits

    def after(self, guess: int) -> "Step":
        if guess not in self._steps:
            replies = self.codes.replies(self.codes[guess], self.remaining)
            parts = {reply: self._known.of(self.remaining[replies == reply]) for reply in np.unique(replies).tolist()}
            could_win = parts.pop(self.codes.win, None) is not None
            easy = [len(part.remaining) for part in parts.values() if part.decisive_guess is not None]
            hard = [part for part in parts.values() if part.decisive_guess is None]
            self._steps[guess] = Step(parts, hard, (could_win, len(easy), sum(easy) - len(easy)))
            self._known.bytes += 2 * _POSITION_BYTES
        return self._steps[guess]


class Step(NamedTuple):
    """What follows a guess."""

    parts: dict[int, Position]  # By reply, less the win.
    hard_parts: list[Position]  # Those without a decisive guess.
    solved: tuple[int, int, int]  # By this guess, and by the next two if each of the other parts gets its decisive one.


class Positions:
    def __init__(self, codes: Codes) -> None:
        self.codes, self.bytes = codes, 0
        self._known: dict[bytes, Position] = {}

    def of(self, remaining: Numbers) -> Position:
        key = remaining.tobytes()
        if key not in self._known:
            self._known[key] = Position(self, key)
            self.bytes += _POSITION_BYTES + len(key)
        return self._known[key]

    def start(self) -> Position:
        """Return the position before any guess, having forgotten the others if they take too much memory."""
        if self.bytes > 1.2 * _MEMORY_BYTES:
            self._known, self.bytes = {}, 0
        return self.of(self.codes.everything)


Strategy = Callable[[Position], int]  # Picks a guess.


def games_of(start: Position, strategy: Strategy, secrets: Numbers) -> dict[int, list[int]]:
    """Return the guesses that break each secret."""
    games, waiting = {}, [(start, secrets, list[int]())]
    while waiting:
        position, hidden, earlier = waiting.pop()
        guess = strategy(position)
        replies, parts = position.codes.replies(position.codes[guess], hidden), position.after(guess).parts
        for reply in np.unique(replies).tolist():
            if reply == position.codes.win:
                games[guess] = [*earlier, guess]
            else:
                waiting.append((parts[reply], hidden[replies == reply], [*earlier, guess]))
    return dict(sorted(games.items()))


def solved_by_turn(start: Position, strategy: Strategy) -> list[int]:
    """Count the secrets that take one guess, two, and so on. The strategy must play any decisive guess."""
    solved, positions = [0, 0], [start]
    while positions:
        steps = [position.after(strategy(position)) for position in positions]
        now, next_turn, turn_after = map(sum, zip(*(step.solved for step in steps), strict=True))
        solved[-2:] = solved[-2] + now, solved[-1] + next_turn, turn_after
        positions = [part for step in steps for part in step.hard_parts]
    while not solved[-1]:
        solved.pop()
    return solved
