"""The panels of `evolve plot`. One run shows its detail; several get a colour each."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from engine.errors import InputError
from engine.files import write_atomically
from engine.genes import Vector
from evolve.report.charts import Panel, lay_out, render
from evolve.report.curves import Curves, read_curves
from evolve.text.outputs import writing
from evolve.training.evaluator import ELO, REWARD

_Drawing = Callable[[Axes, Sequence[Curves]], None]

_DASHES = ("-", "--", ":", "-.")
_MOVERS = 8
_LEADS = {
    ELO: {"title": "Strength, with 95% intervals (▲ won every game: at least this)", "ylabel": "Elo"},
    REWARD: {"title": "Lead on fresh seeds, with 95% intervals", "ylabel": "reward a game"},
}


def plot_runs(folders: Sequence[Path], output: Path, warn: Callable[[str], None]) -> None:
    kind = output.suffix.lower().lstrip(".")
    if kind not in ("png", "svg"):
        raise InputError(f"{output}: a plot is PNG or SVG. End the name in .png or .svg.")
    names = [folder.resolve().name for folder in folders]
    names = names if len(set(names)) == len(names) else [str(folder) for folder in folders]
    runs = [read_curves(folder, name, warn) for folder, name in zip(folders, names, strict=True)]
    image = render(lay_out(", ".join(names), panels(runs)), kind)
    with writing(output):
        write_atomically(output, image)


def panels(runs: Sequence[Curves]) -> list[Panel]:
    units = list(dict.fromkeys(unit for run in runs for unit in run.metrics))
    leads = [partial(_draw_metrics, unit) for unit in units if unit in _LEADS]
    figures = [partial(_draw_metrics, unit) for unit in units if unit not in _LEADS]
    drawings: list[_Drawing] = [*leads, _draw_fitness, *figures, _draw_diversity, _draw_weights]
    return [partial(_panel, runs, draw) for draw in drawings]


def _panel(runs: Sequence[Curves], draw: _Drawing, axes: Axes) -> None:
    draw(axes, runs)
    last = max(max(len(run.history["x"]) for run in runs) - 1, 1)
    axes.set(xlabel="generation", xlim=(-0.02 * last, 1.02 * last))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    for start in runs[0].stage_starts[1:] if len(runs) == 1 else ():
        axes.axvline(start, color="grey", linewidth=0.8, linestyle="--")


def _line(axes: Axes, runs: Sequence[Curves], run: int, series: int, label: str, x: Vector, y: Vector) -> str:
    """Draw one of a run's series, and return its colour."""
    colour, dashes = (f"C{series}", "-") if len(runs) == 1 else (f"C{run}", _DASHES[series % len(_DASHES)])
    label = label if len(runs) == 1 else f"{runs[run].name}: {label}"
    dots = {"marker": ".", "markersize": 3} if len(x) < 60 else {}
    axes.plot(x, y, dashes, color=colour, label=label, gid=f"line-{run}-{series}", linewidth=1.4, **dots)  # type: ignore[arg-type]
    return colour


def _draw_metrics(unit: str, axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(**_LEADS.get(unit, {"title": f"Exactly: {unit}"}))
    for number, run in enumerate(runs):
        for series, (name, table) in enumerate(run.metrics.get(unit, {}).items()):
            breaks = np.flatnonzero(np.diff(table["stage"])) + 1  # Each stage has its own yardsticks.
            x, value, low, high = (np.insert(table[key], breaks, np.nan) for key in ("x", "value", "low", "high"))
            is_bound = np.isinf(low) != np.isinf(high)
            label = f"over {name}" if unit in _LEADS else name
            colour = _line(axes, runs, number, series, label, x, np.where(is_bound, np.nan, value))
            axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
            for end, marker in ((high, "^"), (low, "v")):
                axes.plot(x[is_bound & np.isinf(end)], value[is_bound & np.isinf(end)], marker, color=colour, ms=4)


def _draw_fitness(axes: Axes, runs: Sequence[Curves]) -> None:
    relative = any(ELO in run.metrics for run in runs)
    axes.set(title="Fitness" + " (in self-play it is relative to each generation)" * relative, ylabel="reward a game")
    for number, run in enumerate(runs):
        x, mean, spread = run.history["x"], run.history["mean"], run.history["spread"]
        colour = _line(axes, runs, number, 0, "mean ± standard deviation", x, mean)
        axes.fill_between(x, mean - spread, mean + spread, color=colour, alpha=0.15, linewidth=0)
        _line(axes, runs, number, 1, "best", x, run.history["best"])


def _draw_diversity(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="Diversity", ylabel="standard deviation of a gene, in its steps")
    for number, run in enumerate(runs):
        _line(axes, runs, number, 0, "mean over the genes", run.history["x"], run.history["diversity"])
    axes.set_ylim(0, 1.1 * max(np.nan_to_num(run.history["diversity"]).max() for run in runs) or 1)


def _draw_weights(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="The weights that moved most", ylabel="population mean")
    for number, run in enumerate(runs):
        moved = np.abs(run.genes[-1:] - run.genes[:1]).sum(axis=0)
        most = _MOVERS if len(runs) == 1 else min(len(_DASHES), max(1, _MOVERS // len(runs)))
        for series, gene in enumerate(np.argsort(-moved, kind="stable")[:most]):
            _line(axes, runs, number, series, run.gene_names[gene], run.gene_x, run.genes[:, gene])
