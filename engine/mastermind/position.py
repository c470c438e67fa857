"""Positions, which are sets of remaining codes, and the games that a strategy plays through them.

A position remembers how guesses split it. That is a fact of the rules, so all strategies share it.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.mastermind.parts import NO_GUESS, decisive_guess, parts_of
from engine.mastermind.rules import Codes, Numbers
from engine.mastermind.splits import Splits, distinct_splits
from engine.mastermind.symmetry import guesses_to_try

_MEMORY_BYTES = 150_000_000
_POSITION_BYTES, _STEP_BYTES = 900, 300  # Python's own, beside the arrays.


class Position:
    __slots__ = ("_known", "_splits", "_steps", "codes", "decisive_guess", "key", "remaining")

    def __init__(self, known: "Positions", key: bytes) -> None:
        self.codes, self.key, self._known = known.codes, key, known
        self.remaining: Numbers = np.frombuffer(key, np.int32)
        guess = decisive_guess(self.codes, self.remaining)
        self.decisive_guess = None if guess == NO_GUESS else guess
        self._splits: Splits | None = None
        self._steps: dict[int, Step] = {}

    @property
    def splits(self) -> Splits:
        if self._splits:
            return self._splits
        splits = distinct_splits(self.codes, guesses_to_try(self.codes, self.remaining), self.remaining)
        if self._known.bytes < _MEMORY_BYTES:
            self._splits = splits
            self._known.bytes += splits.guesses.nbytes + splits.sizes.nbytes
        return splits

    def parts(self, guess: int) -> list["Position"]:
        """Return the positions that can follow a guess that doesn't win."""
        ordered, ends, _ = parts_of(self.codes, guess, self.remaining)
        return [self._known.of(ordered[start:end]) for start, end in pairwise([0, *ends[:-1]]) if start < end]

    def after(self, guess: int) -> "Step":
        if guess not in self._steps:
            ordered, ends, decisive = parts_of(self.codes, guess, self.remaining)
            parts = [
                (start, end, guess) for (start, end), guess in zip(pairwise([0, *ends[:-1]]), decisive, strict=False)
            ]
            easy = [end - start for start, end, guess in parts if guess != NO_GUESS]
            hard = [
                self._known.of(ordered[start:end]) for start, end, guess in parts if guess == NO_GUESS and start < end
            ]
            self._steps[guess] = Step(hard, (ends[-1] - ends[-2], len(easy), sum(easy) - len(easy)))
            self._known.bytes += _STEP_BYTES
        return self._steps[guess]


class Step(NamedTuple):
    """What follows a guess."""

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
        if self.bytes >= _MEMORY_BYTES:
            self._known, self.bytes = {}, 0
        return self.of(self.codes.everything)


Strategy = Callable[[Position], int]  # Picks a guess.


def games_of(start: Position, strategy: Strategy, secrets: Numbers) -> dict[int, list[int]]:
    """Return the guesses that break each secret."""
    is_wanted = np.zeros(len(start.codes.everything), np.bool_)
    is_wanted[secrets] = True
    games, waiting = {}, [(start, list[int]())]
    while waiting:
        position, earlier = waiting.pop()
        guesses = [*earlier, guess := strategy(position)]
        if is_wanted[guess] and guess in position.remaining:
            games[guess] = guesses
        waiting += [(part, guesses) for part in position.parts(guess) if is_wanted[part.remaining].any()]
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
