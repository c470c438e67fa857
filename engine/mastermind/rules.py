"""The codes of a board, and the replies to a guess. Colours count from 0, and codes are numbered in sorted order."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import SettingError
from engine.options import Options, flag, whole

MAX_CODES = 100_000
MAX_PEGS, MAX_COLOURS = 16, 316  # The most that fit the limit with two colours, and with two pegs.

Code = tuple[int, ...]
Numbers = NDArray[np.int32]  # Of codes.


class Reply(NamedTuple):
    black: int  # Right colour, right place.
    white: int  # Right colour, wrong place.

    @property
    def number(self) -> int:
        return int(reply_number(self.black, self.black + self.white))


def reply_number(black: Any, pegs: Any) -> Any:
    """Number a reply by its pegs of both kinds, and then by its black ones. A win comes last. Arrays work too."""
    return pegs * (pegs + 1) // 2 + black


def reply_to(guess: Sequence[int], secret: Sequence[int]) -> Reply:
    black = sum(peg == hidden for peg, hidden in zip(guess, secret, strict=True))
    return Reply(black, (Counter(guess) & Counter(secret)).total() - black)


class Shape(NamedTuple):
    pegs: int = 4
    colours: int = 6
    repeats: bool = True

    @classmethod
    def of(cls, options: Options) -> "Shape":
        """Raises SettingError."""
        pegs, colours = whole(options, "pegs", 1, MAX_PEGS), whole(options, "colours", 2, MAX_COLOURS)
        shape = cls(pegs, colours, flag(options, "repeats"))
        if (count := shape.code_count) == 0:
            raise SettingError(("colours",), f"without repeats, {pegs} pegs need as many colours. Give more.")
        if count > MAX_CODES:
            raise SettingError(("colours",), f"{count:,} codes pass the limit of {MAX_CODES:,}. Use a smaller board.")
        return shape

    @property
    def code_count(self) -> int:
        return int(self.colours**self.pegs) if self.repeats else math.perm(self.colours, self.pegs)


class Codes:
    def __init__(self, shape: Shape) -> None:
        self.shape, colours = shape, range(shape.colours)
        listed = (
            itertools.product(colours, repeat=shape.pegs)
            if shape.repeats
            else itertools.permutations(colours, shape.pegs)
        )
        self.pegs = np.fromiter(itertools.chain.from_iterable(listed), np.int16).reshape(
            -1, shape.pegs
        )  # By code and then by place.
        self.places = np.ascontiguousarray(self.pegs.T)
        self.everything: Numbers = np.arange(len(self.pegs), dtype=np.int32)
        self.win = Reply(shape.pegs, 0).number
        self.place_values = shape.colours ** np.arange(shape.pegs - 1, -1, -1)
        self.values = self.pegs @ self.place_values  # Each code read as a number. They rise.

    def __getitem__(self, number: int) -> Code:
        return tuple(self.pegs[number].tolist())

    def number_of(self, code: Sequence[int]) -> int:
        """Membership is not checked."""
        return int(np.searchsorted(self.values, self.place_values @ code))

    def replies(self, guess: Sequence[int], secrets: Numbers) -> Numbers:
        """Return the number of each secret's reply."""
        hidden = self.pegs[secrets]
        common = sum(np.minimum((hidden == colour).sum(axis=1), count) for colour, count in Counter(guess).items())
        return np.asarray(reply_number((hidden == guess).sum(axis=1), common), dtype=np.int32)
