"""A player's weights: one flat vector, and the layout that names its parts."""

import hashlib
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import SettingError, suggest
from engine.genes.gene import Gene, Shape, Vector

LARGE = 10_000  # Players with tables, and more weights than this, are shared and never copied.


class Layout:
    """Where each gene is in a vector. A table takes a place for every cell, row by row."""

    def __init__(
        self,
        names: tuple[str, ...],
        tables: Mapping[str, Shape] | None = None,
        words: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        self.names, self.tables, self.words = names, dict(tables or {}), dict(words or {})

    @classmethod
    def of(cls, genes: Sequence[Gene]) -> "Layout":
        tables = {gene.name: gene.shape for gene in genes if gene.shape}
        return cls(tuple(gene.name for gene in genes), tables, {gene.name: gene.words for gene in genes if gene.words})

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        return dict.fromkeys(self.names, ()) | self.tables

    @cached_property
    def sizes(self) -> list[int]:
        return [math.prod(shape) for shape in self.shapes.values()]

    @cached_property
    def is_large(self) -> bool:
        return bool(self.tables) and sum(self.sizes) > LARGE

    @cached_property
    def starts(self) -> dict[str, int]:
        return dict(zip(self.names, itertools.accumulate(self.sizes, initial=0), strict=False))

    @cached_property
    def gene_of_place(self) -> NDArray[np.int32]:
        return self.by_place(range(len(self.names))).astype(np.int32)

    def span(self, name: str) -> slice:
        return slice(self.starts[name], self.starts[name] + math.prod(self.shapes[name]))

    def by_place(self, by_gene: Sequence[Any]) -> NDArray[Any]:
        """Repeat a value of each gene for each of its places."""
        return np.repeat(by_gene, self.sizes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.names)

    def __reduce__(self) -> tuple[object, ...]:
        return Layout, (self.names, self.tables, self.words)


class Weights(Mapping[str, Any]):
    """A value for each gene of a game: by name, or as a `vector` in the order of the game's genes."""

    def __init__(self, layout: Layout, vector: Vector) -> None:
        self.layout, self.vector = layout, vector

    @classmethod
    def of(cls, genes: Sequence[Gene], values: Mapping[str, object]) -> "Weights":
        """Check `values` against `genes`, and give the other genes their defaults. Raises SettingError."""
        by_name = {gene.name: gene for gene in genes}
        for name, value in values.items():
            if name not in by_name:
                raise SettingError((name,), f"no such gene. {suggest(name, by_name)}")
            if problem := by_name[name].problem(value):
                raise SettingError((name,), problem)
        layout = Layout.of(genes)
        values = {name: layout.words[name].index(v) if isinstance(v, str) else v for name, v in values.items()}
        vector = layout.by_place([0 if gene.shape else values.get(gene.name, gene.default) for gene in genes])
        vector = vector.astype(np.float64, copy=False)
        for name, shape in layout.tables.items():
            vector[layout.span(name)].reshape(shape)[...] = values.get(name, by_name[name].default)
        return cls(layout, vector)

    @property
    def names(self) -> tuple[str, ...]:
        return self.layout.names

    def __getitem__(self, name: str) -> Any:
        """A whole value comes back as an int, and a table as a read-only array."""
        layout = self.layout
        if name not in layout.starts:
            raise KeyError(f"no gene is named {name!r}. {suggest(str(name), self.names)}")
        if name in layout.tables:
            table = self.part(layout.span(name)).reshape(layout.tables[name])
            table.flags.writeable = False
            return table
        value = self._at(layout.starts[name])
        return int(value) if value.is_integer() else value

    def part(self, span: slice) -> Vector:
        """Return a run of the vector, which can be much cheaper than the whole."""
        return self.vector[span]

    def _at(self, place: int) -> float:
        return float(self.vector[place])

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return self.keys() == other.keys() and all(np.array_equal(self[name], other[name]) for name in self)

    def plain(self) -> dict[str, Any]:
        """Return the values as a program gets them, with tables as nested lists, and any choices as their words."""
        values = {name: narrowest(v).tolist() if name in self.layout.tables else v for name, v in self.items()}
        return values | {name: words[self[name]] for name, words in self.layout.words.items()}

    @cached_property
    def compact(self) -> NDArray[Any]:
        """The vector as it first was, in the least space that holds it exactly."""
        return narrowest(self.vector)

    @cached_property
    def digest(self) -> str:
        """A hash of the vector as it first was."""
        return f"{self.compact.dtype}-{hashlib.sha256(self.compact.data).hexdigest()[:32]}"

    def __reduce__(self) -> tuple[object, ...]:
        packed = narrowest(self.vector)
        return _unpack_weights, (self.layout, packed.tobytes(), packed.dtype.str)


class PatchedWeights(Weights):
    """Large weights that differ from a shared `base` in few places, as when the large tables are frozen."""

    def __init__(self, base: Weights, places: NDArray[np.int32], patch: Vector) -> None:
        self.layout, self.base, self._places, self._patch = base.layout, base, places, patch

    @cached_property
    def vector(self) -> Vector:  # type: ignore[override]
        vector = self.part(slice(0, len(self.base.vector))).view()
        vector.flags.writeable = False
        return vector

    def part(self, span: slice) -> Vector:
        start, stop, _ = span.indices(len(self.base.vector))
        patched = slice(*self._places.searchsorted([start, stop]))
        if patched.start == patched.stop:
            return self.base.vector[start:stop]
        values = self.base.vector[start:stop].copy()
        values[self._places[patched] - start] = self._patch[patched]
        return values

    def _at(self, place: int) -> float:
        return float(self.part(slice(place, place + 1))[0])

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.base.digest.encode() + self._places.tobytes() + self._patch.tobytes()).hexdigest()[
            :32
        ]

    def __reduce__(self) -> tuple[object, ...]:
        return PatchedWeights, (self.base, self._places, self._patch)


def narrowest(values: NDArray[Any]) -> NDArray[Any]:
    """Return whole numbers in 16 or 32 bits where they fit, and others as they are."""
    with np.errstate(invalid="ignore"):
        for kind in (np.int16, np.int32):
            if ((narrow := values.astype(kind)) == values).all():
                return narrow
    return np.ascontiguousarray(values, dtype=np.float64)


def _unpack_weights(layout: Layout, data: bytes, kind: str) -> Weights:
    return Weights(layout, np.frombuffer(data, kind).astype(np.float64))
