"""A gene: one value that evolves."""

import math
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from engine.errors import shown, suggest

MAX_GENES = 100_000  # A table counts as one.
MAX_WEIGHTS = 10_000_000  # Each cell of a table counts.

Vector = NDArray[np.float64]
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Gene:
    """One evolving value. A choice gene's value is a number too: one of its `choices`."""

    name: str
    low: float
    high: float
    default: float = 0
    kind: Literal["real", "integer", "choice"] = "real"
    meaning: str = ""
    group: str | None = None  # Crossover keeps a group together.
    step: float | None = None  # A change that is worth trying; a tenth of the range if None.
    choices: tuple[float, ...] = ()
    frozen: bool = False  # It keeps its starting value, unless a job frees it.
    added: bool = False  # Of a table: it is younger than some stored jobs, whose patterns pass it over.
    words: tuple[str, ...] = ()  # What a program calls the choices 0, 1, 2 and so on.
    shape = cast(Shape, ())  # Only a Table has one, so here it is no field.

    def __post_init__(self) -> None:
        """NumPy's numbers become Python's, which JSON can hold."""
        for key in ("low", "high", "default", "step", "frozen"):
            if isinstance(value := getattr(self, key), np.generic):
                object.__setattr__(self, key, value.item())
        if len(self.choices):
            object.__setattr__(self, "choices", tuple(map(_plain, self.choices)))

    @property
    def size(self) -> int:
        """The places that it takes in a vector of weights."""
        return math.prod(self.shape)

    @property
    def is_flag(self) -> bool:
        return self.kind == "choice" and self.choices == (False, True) and isinstance(self.choices[0], bool)

    def problem(self, value: object) -> str | None:
        """Say why this gene can't take `value`, or return None if it can."""
        value = _plain(value)
        if isinstance(value, list | np.ndarray):
            return "found a table, but this gene is one number. Give one."
        if self.words and isinstance(value, str):
            return None if value in self.words else f"{shown(value)} is not a choice. {suggest(value, self.words)}"
        if isinstance(value, bool) or not isinstance(value, int | float):
            return f"{shown(value)} is not a number. Write it without quotes, with a point for decimals."
        if isinstance(value, float) and not math.isfinite(value):
            return "NaN and infinity are not allowed. Give a finite number."
        if self.kind == "choice":
            return None if value in self.choices else f"{shown(value)} is not a choice. Use one of {self.choices}."
        if not self.low <= value <= self.high:
            return f"{shown(value)} is out of range. Give a value from {self.low:g} to {self.high:g}."
        if self.kind == "integer" and value != int(value):
            return f"{value} is not a whole number. Round it."
        return None


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value
