"""The four panels of `evolve plot`. One run shows its detail; several get a colour each."""

import io
from collections.abc import Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine.errors import InputError
from engine.files import write_atomically
from engine.genes import Vector
from evolve.outputs import writing
from evolve.run.curves import Curves, read_curves

_STYLE = {
    "axes.grid": True,
    "grid.alpha": 0.25,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.fontsize": 8,
    "legend.framealpha": 0.8,
    "text.parse_math": False,  # Users' names stay text.
    "svg.hashsalt": "yenilmez",
}
_DASHES = ("-", "--", ":", "-.")
_MOVERS = 8


def plot_runs(folders: Sequence[Path], output: Path) -> None:
    kind = output.suffix.lower().lstrip(".")
    if kind not in ("png", "svg"):
        raise InputError(f"{output}: a plot is PNG or SVG. End the name in .png or .svg.")
    names = [folder.resolve().name for folder in folders]
    names = names if len(set(names)) == len(names) else [str(folder) for folder in folders]
    runs = [read_curves(folder, name) for folder, name in zip(folders, names, strict=True)]
    image = io.BytesIO()
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        draw(runs).savefig(image, format=kind, dpi=110, metadata={"Date": None} if kind == "svg" else None)
    with writing(output):
        write_atomically(output, image.getvalue())


def draw(runs: Sequence[Curves]) -> Figure:
    figure = Figure(figsize=(12, 8), layout="constrained")
    figure.suptitle(", ".join(run.name for run in runs)[:120], fontweight="bold")
    panels = (_draw_elo, _draw_fitness, _draw_diversity, _draw_weights)
    for axes, panel in zip(figure.subplots(2, 2).flat, panels, strict=True):
        panel(axes, runs)
        axes.set_xlabel("generation")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        for start in runs[0].stage_starts[1:] if len(runs) == 1 else ():
            axes.axvline(start, color="grey", linewidth=0.8, linestyle="--")
        lines = [line for line in axes.lines if line.get_gid()]
        if lines:
            axes.legend(lines, [str(line.get_label())[:50] for line in lines])
    return figure


def _line(axes: Axes, runs: Sequence[Curves], run: int, series: int, label: str, x: Vector, y: Vector) -> str:
    """Draw one of a run's series, and return its colour."""
    colour, dashes = (f"C{series}", "-") if len(runs) == 1 else (f"C{run}", _DASHES[series % len(_DASHES)])
    label = label if len(runs) == 1 else f"{runs[run].name}: {label}"
    axes.plot(
        x, y, dashes, color=colour, label=label, gid=f"line-{run}-{series}", linewidth=1.4, marker="." * (len(x) < 3)
    )
    return colour


def _draw_elo(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="Strength, with 95% intervals (▲ won every game: at least this)", ylabel="Elo")
    for number, run in enumerate(runs):
        measured = ~np.isnan(run.history["elo"])
        columns = {"x": "x", "stage": "stage", "value": "elo", "low": "elo_low", "high": "elo_high"}
        ladder = {key: run.history[column][measured] for key, column in columns.items()}
        start = "the start" if len(run.stage_starts) == 1 else "the stage's start"
        for series, (name, table) in enumerate(
            {f"{start}, by a ladder of snapshots": ladder, **run.yardsticks}.items()
        ):
            breaks = np.flatnonzero(np.diff(table["stage"])) + 1  # Each stage has its own yardsticks.
            x, value, low, high = (np.insert(table[key], breaks, np.nan) for key in ("x", "value", "low", "high"))
            colour = _line(axes, runs, number, series, f"over {name}", x, value)
            below, above = (np.where(np.isinf(end), value, end) for end in (low, high))
            axes.fill_between(x, below, above, color=colour, alpha=0.15, linewidth=0)
            for end, marker in ((high, "^"), (low, "v")):
                axes.plot(x[np.isinf(end)], value[np.isinf(end)], marker, color=colour, markersize=4)


def _draw_fitness(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="Fitness (in self-play it is relative to each generation)", ylabel="reward a game")
    for number, run in enumerate(runs):
        x, mean, spread = run.history["x"], run.history["mean"], run.history["spread"]
        colour = _line(axes, runs, number, 0, "mean ± standard deviation", x, mean)
        axes.fill_between(x, mean - spread, mean + spread, color=colour, alpha=0.15, linewidth=0)
        _line(axes, runs, number, 1, "best", x, run.history["best"])


def _draw_diversity(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="Diversity", ylabel="standard deviation of a gene, in its steps")
    for number, run in enumerate(runs):
        _line(axes, runs, number, 0, "mean over the genes", run.history["x"], run.history["diversity"])
    axes.set_ylim(0, 1.1 * max(run.history["diversity"].max() for run in runs) or 1)


def _draw_weights(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="The weights that moved most", ylabel="population mean")
    for number, run in enumerate(runs):
        moved = np.abs(run.genes[-1:] - run.genes[:1]).sum(axis=0)
        most = _MOVERS if len(runs) == 1 else min(len(_DASHES), max(1, _MOVERS // len(runs)))
        for series, gene in enumerate(np.argsort(-moved, kind="stable")[:most]):
            _line(
                axes, runs, number, series, run.gene_names[gene], run.history["x"][: len(run.genes)], run.genes[:, gene]
            )
