"""A report's tables as heat maps of the start, the champion and the change. A large table is summarised."""

import base64
import io
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.image import imsave

from engine.genes import Gene, Vector
from evolve.stats.numbers import format_number

MAX_TABLES = 40
_MAX_WRITTEN_CELLS, _PAGE_WRITTEN_CELLS = 800, 6000  # Of a table whose numbers are shown, and of all such tables.
_MAX_WRITTEN_COLUMNS = 12
_MAX_PIXEL_ROWS, _MAX_PIXELS = 72, 4096
_LISTED_CHANGES = 5
_COLOURS = colormaps["RdBu_r"]
_DEPTH = 0.27  # How far from white the colours go. Deeper ones would hide the numbers.


class Cell(NamedTuple):
    text: str
    colour: str


class Plane(NamedTuple):
    """The last two axes of a table, at one index of the others."""

    label: str
    views: list[list[list[Cell]]]  # The start, the champion and the change, each by row.

    @property
    def digits(self) -> int:
        """Return about how many digits wide its widest view is."""
        return max(len(view[0]) * (1 + max(len(cell.text) for row in view for cell in row)) for view in self.views)


class HeatMap(NamedTuple):
    name: str
    meaning: str
    summary: str
    limits: list[str]  # The size of value that has the deepest colour, in each view.
    planes: list[Plane]  # If it is small enough to show its numbers,
    images: list[str]  # or else a PNG of each view, in base 64.
    layout: str  # What the images' rows and columns are.


def heat_maps(start: Mapping[str, Any], champion: Mapping[str, Any], genes: Sequence[Gene]) -> list[HeatMap]:
    """Those that changed most for their size come first."""
    meanings = {gene.name: gene.meaning for gene in genes}
    tables = {
        name: (start[name], table, table - start[name])
        for name, table in champion.items()
        if isinstance(table, np.ndarray) and np.shape(start.get(name, 0)) == table.shape
    }
    moved = {name: _rms(change) / (_rms(first) + _rms(last) or 1) for name, (first, last, change) in tables.items()}
    maps, room = [], _PAGE_WRITTEN_CELLS
    for name in sorted(tables, key=lambda name: -moved[name])[:MAX_TABLES]:
        views, shape = tables[name], champion[name].shape
        fits = len(shape) == 1 or shape[-1] <= _MAX_WRITTEN_COLUMNS
        about = (name, meanings.get(name, ""), _summary(*views))
        if fits and math.prod(shape) <= min(_MAX_WRITTEN_CELLS, room):
            room -= math.prod(shape)
            maps.append(HeatMap(*about, _texts(_limits(views)), _planes(views), [], ""))
        else:
            pixels = [_pixels(view) for view in views]
            images = list(map(_image, pixels, _limits(pixels)))
            maps.append(HeatMap(*about, _texts(_limits(pixels)), [], images, _layout(shape, pixels[0].size)))
    return maps


def _rms(values: Vector) -> float:
    return float(np.sqrt(np.square(values).mean()))


def _texts(values: Sequence[float]) -> list[str]:
    return [format_number(value, 3) for value in values]


def _cell_texts(values: Sequence[float], limit: float) -> list[str]:
    """Round every cell as the largest is, to three digits, which keeps the columns narrow."""
    return _texts([round(value, max(2 - math.floor(math.log10(limit or 1)), 0)) for value in values])


def _summary(start: Vector, champion: Vector, change: Vector) -> str:
    low, high, typical = _texts([champion.min(), champion.max(), _rms(change)])
    summary = f"{' by '.join(f'{length:,}' for length in champion.shape)} cells, from {low} to {high}."
    if not (changed := np.count_nonzero(change)):
        return f"{summary} No cell changed."
    sizes, count = np.abs(change).ravel(), min(int(changed), _LISTED_CHANGES)
    largest = sorted(np.argpartition(-sizes, count - 1)[:count].tolist(), key=lambda cell: (-sizes[cell], cell))
    listed = ", ".join(
        "{} from {} to {}".format(
            list(map(int, np.unravel_index(cell, change.shape))), *_texts([start.flat[cell], champion.flat[cell]])
        )
        for cell in largest
    )
    return f"{summary} {changed:,} of {change.size:,} cells changed, by {typical} (RMS). Most changed: {listed}."


def _limits(views: Sequence[Vector]) -> list[float]:
    """The start and the champion share a scale."""
    start, champion, change = (float(np.abs(view).max()) for view in views)
    return [max(start, champion)] * 2 + [change]


def _planes(views: Sequence[Vector]) -> list[Plane]:
    limits = _limits(views)
    return [
        Plane(str(list(index)) * bool(index), [_cells(v[index], limit) for v, limit in zip(views, limits, strict=True)])
        for index in np.ndindex(views[0].shape[:-2])
    ]


def _cells(plane: Vector, limit: float) -> list[list[Cell]]:
    """A long list is wrapped into rows of ten."""
    colours = _COLOURS(0.5 + _DEPTH * plane.ravel() / (limit or 1), bytes=True)[:, :3]
    cells = list(map(Cell, _cell_texts(plane.ravel().tolist(), limit), (colour.tobytes().hex() for colour in colours)))
    width = plane.shape[-1] if plane.shape[-1] <= _MAX_WRITTEN_COLUMNS else 10
    return [cells[first : first + width] for first in range(0, len(cells), width)]


def _pixels(table: Vector) -> Vector:
    """Return the cells with a row for each first index, or, if they are too many, the RMS of each block of them."""
    grid = table.reshape(len(table) if table.ndim > 1 else 1, -1)
    rows = min(len(grid), _MAX_PIXEL_ROWS)
    columns = min(grid.shape[1], _MAX_PIXELS // max(rows, 16))
    if (rows, columns) == grid.shape:
        return grid
    squares = np.square(grid)
    for axis, count in enumerate((rows, columns)):
        edges = np.arange(count + 1) * grid.shape[axis] // count
        squares = np.add.reduceat(squares, edges[:-1], axis) / np.expand_dims(np.diff(edges), 1 - axis)
    return np.sqrt(squares)


def _layout(shape: Sequence[int], pixels: int) -> str:
    across = "The first index runs down, and the rest across." if len(shape) > 1 else "The cells run across."
    if pixels == math.prod(shape):
        return across
    cells = math.prod(shape) / pixels
    return f"{across} Each patch is the root mean square of about {cells:,.0f} cells, so it has no sign."


def _image(pixels: Vector, limit: float) -> str:
    png = io.BytesIO()
    metadata: dict[str, Any] = {"Software": None}
    imsave(png, pixels / (limit or 1), vmin=-1, vmax=1, cmap=_COLOURS, format="png", metadata=metadata)
    return base64.b64encode(png.getvalue()).decode()
