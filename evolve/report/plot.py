"""The panels of `evolve plot`. One run shows its detail. Several share a panel only where they share a scale."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from engine.genes import Vector
from evolve.report.charts import (
    Panel,
    check_image_name,
    draw_band,
    draw_intervals,
    lay_out,
    mark_open_ends,
    write_image,
)
from evolve.report.curves import Columns, Curves, read_curves, run_names
from evolve.training.evaluator import BEST, ELO, MEAN_WEIGHTS, PANEL, POPULATION, REWARD

_Drawing = Callable[[Axes, Sequence[Curves]], None]

_DASHES = ("-", "--", ":", "-.")
_MOVERS = 8
_MAX_POINTS = 600  # Of a line.
_LEADS = {
    ELO: {"title": "Lead over each yardstick (▲ won every game: at least this)", "ylabel": "Elo"},
    REWARD: {"title": "Lead on fresh seeds, with 95% intervals", "ylabel": "reward a game"},
}
_ON_THE_PANEL = {POPULATION: "mean", BEST: "best", MEAN_WEIGHTS: "the population's mean weights"}
_LEARNING = ("loss", "accuracy")  # How the units of learning's figures end.


def plot_runs(folders: Sequence[Path], output: Path, most: int | None = None) -> None:
    check_image_name(output)
    names = run_names(folders)
    runs = [read_curves(folder, name) for folder, name in zip(folders, names, strict=True)]
    caution = "Each run is measured on a scale of its own. To see which is stronger, use: evolve compare"
    write_image(lay_out(", ".join(names), panels(runs)[:most], caption=caution if len(runs) > 1 else ""), output)


def run_figure(folder: Path) -> Figure:
    (name,) = run_names([folder])
    return lay_out(name, panels([read_curves(folder, name)]))


def panels(runs: Sequence[Curves]) -> list[Panel]:
    """Strength comes first, with a row for each run."""
    units = dict.fromkeys(unit for run in runs for unit in run.metrics if unit not in (*_LEADS, PANEL))
    shared: list[_Drawing] = [partial(_draw_metrics, unit) for unit in units]
    if len(runs) == 1:
        leads = [unit for unit in _LEADS if unit in runs[0].metrics and (unit == ELO or runs[0].is_self_play)]
        shared += [partial(_draw_metrics, unit) for unit in leads]
        shared += [_draw_fitness] * (PANEL in runs[0].metrics)
    strength = [
        partial(_panel, [run], draw, f"{run.name[:30]}: " * (len(runs) > 1))
        for run in runs
        for draw in (
            _draw_panel_rewards if PANEL in run.metrics else _draw_fitness,
            _draw_ratings if run.is_self_play else partial(_draw_metrics, REWARD),
        )
    ]
    return [*strength, *(partial(_panel, runs, draw, "") for draw in (*shared, _draw_diversity, _draw_weights))]


def _panel(runs: Sequence[Curves], draw: _Drawing, owner: str, axes: Axes) -> None:
    draw(axes, runs)
    if owner:
        axes.set_title(f"{owner}on its own scale\n{axes.get_title('left')}")
    last = max(*(run.history["x"][-1] for run in runs), 1)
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


def _points(table: Columns, *keys: str) -> list[Vector]:
    """Return `x` and these columns, thinned, with a break between stages: each has its own start and yardsticks."""
    rows = np.linspace(0, len(table["x"]) - 1, min(len(table["x"]), _MAX_POINTS)).round().astype(np.int64)
    breaks = np.flatnonzero(np.diff(table["stage"][rows])) + 1
    return [np.insert(table[key][rows], breaks, np.nan) for key in ("x", *keys)]


def _draw_panel_rewards(axes: Axes, runs: Sequence[Curves]) -> None:
    """The best and the mean have few games each, so only the mean weights get a band."""
    axes.set(title="Reward against a fixed panel: the start and the yardsticks", ylabel="reward a game")
    for series, (name, label) in enumerate(_ON_THE_PANEL.items()):
        if name in runs[0].metrics[PANEL]:
            x, value, low, high = _points(runs[0].metrics[PANEL][name], "value", "low", "high")
            colour = _line(axes, runs, 0, series, label, x, value)
            if name == MEAN_WEIGHTS:
                draw_band(axes, x, low, high, colour)


def _draw_ratings(axes: Axes, runs: Sequence[Curves]) -> None:
    (run,) = runs
    start = "the start" if len(run.stage_starts) == 1 else "the stage's start"
    axes.set(title="Rating, with 95% intervals", ylabel=f"Elo over {start}")
    axes.axhline(0, color="grey", linewidth=0.8)
    labels = {"one fit of all the snapshots' games": run.rated, "a ladder's steps added up, which drifts": run.ladder}
    for series, (label, table) in enumerate(labels.items()):
        if len(table["x"]):
            x, value, low, high = _points(table, "value", "low", "high")
            colour = _line(axes, runs, 0, series, label, x, value)
            draw_intervals(axes, x, value, low, high, colour)
    if np.isinf(run.rated["high"]).any():
        axes.set_title("Rating, with 95% intervals (▲ no upper limit is known)")
    in_cycles = [
        run.stage_starts[stage] + snapshot
        for stage, ratings in run.ratings.items()
        for cycle in ratings.cycles
        for snapshot in cycle
        if snapshot >= 0
    ]
    if (is_marked := np.isin(run.rated["x"], in_cycles)).any():
        x, value = run.rated["x"][is_marked], run.rated["value"][is_marked]
        axes.plot(x, value, "o", color="C3", fillstyle="none", label="in a cycle of wins", gid="cycles")
    if in_cycles or any(ratings.lag_effect for ratings in run.ratings.values()):
        axes.set_title("Rating: unreliable, since the run goes in circles")


def _draw_metrics(unit: str, axes: Axes, runs: Sequence[Curves]) -> None:
    title = f"Learning: {unit}" if unit.endswith(_LEARNING) else f"Exactly: {unit}"
    axes.set(**_LEADS.get(unit, {"title": title}))
    if unit == "top-move accuracy":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    for number, run in enumerate(runs):
        for series, (name, table) in enumerate(run.metrics.get(unit, {}).items()):
            x, value, low, high = _points(table, "value", "low", "high")
            is_bound = np.isinf(low) != np.isinf(high)
            label = f"over {name}" if unit in _LEADS else name
            colour = _line(axes, runs, number, series, label, x, np.where(is_bound, np.nan, value))
            if unit in _LEADS:
                draw_band(axes, x, low, high, colour)
                mark_open_ends(axes, x, value, low, high, colour)


def _draw_fitness(axes: Axes, runs: Sequence[Curves]) -> None:
    title = "Tournament fitness, which is relative to each generation" if runs[0].is_self_play else "Fitness"
    axes.set(title=title, ylabel="reward a game")
    x, mean, spread, best = _points(runs[0].history, "mean", "spread", "best")
    draw_band(axes, x, mean - spread, mean + spread, _line(axes, runs, 0, 0, "mean ± standard deviation", x, mean))
    _line(axes, runs, 0, 1, "best", x, best)


def _draw_diversity(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="Diversity", ylabel="standard deviation of a gene, in its steps")
    for number, run in enumerate(runs):
        _line(axes, runs, number, 0, "mean over the genes", *_points(run.history, "diversity"))
    axes.set_ylim(0, 1.1 * max(np.nan_to_num(run.history["diversity"]).max() for run in runs) or 1)


def _draw_weights(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="The weights that moved most", ylabel="population mean")
    for number, run in enumerate(runs):
        moved = np.abs(run.genes[-1:] - run.genes[:1]).sum(axis=0)
        most = _MOVERS if len(runs) == 1 else min(len(_DASHES), max(1, _MOVERS // len(runs)))
        for series, gene in enumerate(np.argsort(-moved, kind="stable")[:most]):
            _line(axes, runs, number, series, run.gene_names[gene], run.gene_x, run.genes[:, gene])
