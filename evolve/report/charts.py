"""The look that all plots share, and their rendering."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.errors import InputError
from engine.genes import Vector
from evolve.stats.numbers import format_number
from evolve.text.outputs import MARK, has_mark, write_output

Panel = Callable[[Axes], None]

_TICK_DIGITS = 10
_STYLE = {
    "axes.grid": True,
    "grid.alpha": 0.25,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "text.parse_math": False,  # Users' names stay text.
    "svg.hashsalt": "yenilmez",
}


def lay_out(title: str, panels: Sequence[Panel], columns: int = 2, caption: str = "") -> Figure:
    """Draw the panels in a grid. Each line that has a `gid` gets an entry in a legend under its panel."""
    columns = min(columns, len(panels))
    rows = math.ceil(len(panels) / columns)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(6 * columns, 4.2 * rows), layout="constrained")
        figure.suptitle("\n".join(filter(None, [title[:120], caption])), fontweight="bold")
        for number, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, number)
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(lambda value, _: format_number(round(value, 12), _TICK_DIGITS))
            panel(axes)
            if lines := [line for line in axes.lines if line.get_gid()]:
                labels = [str(line.get_label())[:55] for line in lines]
                across = 1 if max(map(len, labels)) > 48 else 2
                axes.legend(
                    lines, labels, loc="upper left", bbox_to_anchor=(0, -0.16), ncols=across, fontsize=8, frameon=False
                )
    return figure


def draw_band(axes: Axes, x: Vector, low: Vector, high: Vector, colour: str) -> None:
    axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)


def draw_intervals(axes: Axes, x: Vector, value: Vector, low: Vector, high: Vector, colour: str) -> None:
    """Where an interval has an open end, its band stops at the value, which gets a marker."""
    draw_band(axes, x, np.where(np.isinf(low), value, low), np.where(np.isinf(high), value, high), colour)
    for is_open, marker in ((np.isinf(high) & ~np.isinf(low), "^"), (np.isinf(low) & ~np.isinf(high), "v")):
        axes.plot(x[is_open], value[is_open], marker, color=colour, ms=7)


def render(figure: Figure, kind: str) -> bytes:
    """`kind` is png or svg."""
    image = io.BytesIO()
    metadata = {"Date": None, "Creator": MARK} if kind == "svg" else {"Software": MARK}
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.simplefilter("ignore", UserWarning)  # Of glyphs that the font lacks.
        figure.savefig(image, format=kind, dpi=110, metadata=metadata)
    return image.getvalue()


def check_image_name(output: Path) -> None:
    if output.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"{output}: a plot is PNG or SVG. End the name in .png or .svg.")


def write_image(figure: Figure, output: Path) -> None:
    write_output(output, render(figure, output.suffix.lower().lstrip(".")), has_mark)
