"""A table: an array of weights that evolves under one name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import shown, suggest
from engine.genes.gene import MAX_WEIGHTS, Gene, Shape, Vector

SYMMETRIES = ("mirror", "square")
_MAX_AXES = 16


@dataclass(frozen=True, init=False, eq=False)
class Table(Gene):
    """A gene with a shape. Its `default` and `frozen` are each one value for all cells, or an array of that shape.

    Cells that a `symmetry` ties together are one weight. `mirror` reverses the last axis, and `square` turns and
    reflects the last two. An array of labels, of the table's shape, ties the cells whose labels are equal.
    """

    default: Any = field(default=0, repr=False)
    frozen: Any = field(default=False, repr=False)
    shape: Shape = ()
    symmetry: Any = field(default=None, repr=False)

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(
        self,
        name: str,
        shape: int | Sequence[int],
        low: float,
        high: float,
        default: ArrayLike = 0,
        kind: Literal["real", "integer"] = "real",
        meaning: str = "",
        group: str | None = None,
        step: float | None = None,
        frozen: ArrayLike = False,
        added: bool = False,
        symmetry: Literal["mirror", "square"] | ArrayLike | None = None,
        choices: tuple[()] = (),
        words: tuple[()] = (),
    ) -> None:
        super().__init__(name, low, high, default, kind, meaning, group, step, choices, frozen, added)  # type: ignore[arg-type]
        object.__setattr__(self, "shape", tuple(np.atleast_1d(shape).tolist()))
        object.__setattr__(self, "symmetry", symmetry)

    def declaration_problem(self) -> tuple[str, str] | None:
        """Return the field that makes this table unusable, and why."""
        shape, symmetry = self.shape, self.symmetry
        if not 0 < len(shape) <= _MAX_AXES or not all(type(length) is int and length > 0 for length in shape):
            return "shape", f"found {shown(list(shape))}. Give up to {_MAX_AXES} whole lengths, as in [8, 8]."
        if self.size > MAX_WEIGHTS:
            return "shape", f"{self.size:,} weights pass the limit of {MAX_WEIGHTS:,}. Use fewer."
        if self.kind == "choice":
            return "kind", "a table's cells are real or integer. Use one of those."
        if isinstance(symmetry, str) and symmetry not in SYMMETRIES:
            return "symmetry", f"{shown(symmetry)} is unknown. {suggest(symmetry, SYMMETRIES)}"
        if isinstance(symmetry, str) and symmetry == "square" and shape[-2:] != (shape[-1],) * 2:
            return "symmetry", f"`square` needs the last two axes to be equal, and the shape is {list(shape)}."
        if symmetry is not None and not isinstance(symmetry, str) and _shape_of(symmetry, "iu") != shape:
            return "symmetry", f"give mirror, square, or whole labels in the table's shape, {list(shape)}."
        if _shape_of(self.frozen, "biu") not in ((), shape) or not np.isin(self.frozen, (0, 1)).all():
            return "frozen", f"give true, false, or a mask of those in the table's shape, {list(shape)}."
        return None

    @cached_property
    def representatives(self) -> NDArray[np.int32]:
        """For each cell in flat order, the first of the cells that are one weight with it."""
        cells = np.arange(self.size, dtype=np.int32).reshape(self.shape)
        if isinstance(self.symmetry, str):
            cells = np.minimum(cells, cells[..., ::-1])
            if self.symmetry == "square":
                cells = np.minimum(cells, cells[..., ::-1, :])
                cells = np.minimum(cells, cells.swapaxes(-1, -2))
        elif self.symmetry is not None:
            _, firsts, labels = np.unique(np.ravel(self.symmetry), return_index=True, return_inverse=True)
            cells = firsts.astype(np.int32)[labels]
        return cells.ravel()

    def cells(self, value: ArrayLike) -> Vector:
        """Return a value that the table can take, flat. One number fills every cell."""
        return np.broadcast_to(np.asarray(value, dtype=np.float64), self.shape).ravel()

    def problem(self, value: object) -> str | None:
        if not isinstance(value, list | tuple | np.ndarray):
            return super().problem(value)
        if (shape := _shape_of(value, "iuf")) is None:
            return "a table holds only numbers, in rows of equal length. Check its brackets and commas."
        if shape != self.shape:
            return f"found the shape {list(shape)}. Give {list(self.shape)}."
        cells = self.cells(value)
        is_sound = (cells >= self.low) & (cells <= self.high)
        if self.kind == "integer":
            is_sound &= cells == np.rint(cells)
        if not is_sound[cell := int(is_sound.argmin())]:
            number = float(cells[cell])
            return f"cell {self._index(cell)}: {super().problem(int(number) if number.is_integer() else number)}"
        if self.symmetry is not None and (differs := cells != cells[self.representatives]).any():
            cell = int(differs.argmax())
            pair = f"{self._index(int(self.representatives[cell]))} and {self._index(cell)}"
            return f"cells {pair} differ, but the table's symmetry makes them one weight. Make them equal."
        return None

    def _index(self, cell: int) -> list[int]:
        return [int(place) for place in np.unravel_index(cell, self.shape)]


def _shape_of(value: object, kinds: str) -> Shape | None:
    """Return None unless it is an array, or nested lists, of these kinds of NumPy's numbers."""
    try:
        array = np.asarray(value)
    except ValueError:  # Its rows differ in length.
        return None
    return array.shape if array.dtype.kind in kinds else None
