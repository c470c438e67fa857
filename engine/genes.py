"""Genes, and the frozen values of a set of them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.errors import SettingError, shown, suggest

MAX_GENES = 100_000

Vector = NDArray[np.float64]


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
    added: bool = False  # It is younger than some kept games, which stay valid while it has its default.

    @property
    def is_flag(self) -> bool:
        return self.kind == "choice" and self.choices == (False, True) and isinstance(self.choices[0], bool)

    def problem(self, value: object) -> str | None:
        """Say why this gene can't take `value`, or return None if it can."""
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


class Weights(Mapping[str, float]):
    """A value for each gene of a game: by name, or as a `vector` in the order of the game's genes."""

    def __init__(self, names: tuple[str, ...], vector: Vector) -> None:
        self.names, self.vector = names, vector

    @classmethod
    def of(cls, genes: Sequence[Gene], values: Mapping[str, object]) -> "Weights":
        """Check `values` against `genes`, and give the other genes their defaults. Raises SettingError."""
        by_name = {gene.name: gene for gene in genes}
        for name, value in values.items():
            if name not in by_name:
                raise SettingError((name,), f"no such gene. {suggest(name, by_name)}")
            if problem := by_name[name].problem(value):
                raise SettingError((name,), problem)
        vector = np.array([values.get(gene.name, gene.default) for gene in genes], dtype=np.float64)
        return cls(tuple(by_name), vector)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> float:
        """A whole value comes back as an int."""
        if name not in self._places:
            raise KeyError(f"no gene is named {name!r}. {suggest(str(name), self.names)}")
        value = float(self.vector[self._places[name]])
        return int(value) if value.is_integer() else value

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __reduce__(self) -> tuple[object, ...]:
        """Thousands go to workers each second, so small whole numbers travel in a quarter of the space."""
        with np.errstate(invalid="ignore"):
            small = self.vector.astype(np.int16)
        packed = small if (small == self.vector).all() else self.vector
        return _unpack_weights, (self.names, packed.tobytes(), packed.dtype.str)


def _unpack_weights(names: tuple[str, ...], data: bytes, kind: str) -> Weights:
    return Weights(names, np.frombuffer(data, kind).astype(np.float64))
