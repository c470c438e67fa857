"""The panels of `evolve plot`. One run shows its detail. Several share a panel only where they share a scale."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from engine.genes import Vector
from evolve.report.charts import Panel, check_image_name, draw_band, draw_intervals, lay_out, write_image
from evolve.report.curves import LEARNING_UNITS, Columns, Curves, read_curves, run_names
from evolve.training.evaluator import BEST, ELO, MEAN_WEIGHTS, PANEL, POPULATION, REWARD
from evolve.training.snapshots import OWN_ENGINE, START

_Drawing = Callable[[Axes, Sequence[Curves]], None]

_DASHES = ("-", "--", ":", "-.")
_MOVERS = 8
_MAX_POINTS = 600  # Of a line.
_STEPS = (1, 2, 5, 10)  # Between the numbers on an axis of generations.
_NO_DIVERSITY = 1e-9
_ON_THE_PANEL = {POPULATION: "mean", BEST: "best", MEAN_WEIGHTS: "the population's mean weights"}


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
    """Strength comes first, with a row for each run. A panel that could show nothing is left out."""
    units = dict.fromkeys(unit for run in runs for unit in run.metrics if unit not in (ELO, REWARD, PANEL))
    shared: list[_Drawing] = [partial(_draw_figures, unit) for unit in units]
    shared += _strength(runs[0])[2:] if len(runs) == 1 else []
    shared += [_draw_diversity] * any((run.history["diversity"] > _NO_DIVERSITY).any() for run in runs)
    strength = [
        partial(_panel, [run], draw, f"{run.name[:30]}: " * (len(runs) > 1))
        for run in runs
        for draw in _strength(run)[:2]
    ]
    return [*strength, *(partial(_panel, runs, draw, "") for draw in (*shared, _draw_weights))]


def _strength(run: Curves) -> list[_Drawing]:
    """Among twins that meet only each other, fitness always averages zero, and the best is whoever was lucky."""
    if not run.is_self_play:
        return [_draw_fitness, _draw_leads]
    shows_individuals = POPULATION in run.metrics.get(PANEL, {})
    drawings: list[_Drawing] = [_draw_panel_rewards] * shows_individuals
    drawings += [_draw_ratings, _draw_scores, *[_draw_leads] * (REWARD in run.metrics)]
    return drawings + [_draw_fitness] * bool(shows_individuals or (np.abs(run.history["mean"]) > 1e-9).any())


def _panel(runs: Sequence[Curves], draw: _Drawing, owner: str, axes: Axes) -> None:
    draw(axes, runs)
    if owner:
        axes.set_title(f"{owner}on its own scale\n{axes.get_title('left')}")
    last = max(*(run.history["x"][-1] for run in runs), 1)
    axes.set(xlabel="generation", xlim=(-0.02 * last, 1.02 * last))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=_STEPS))
    if len({tuple(run.stage_starts) for run in runs}) > 1:
        axes.set_xlabel("generations played, in all stages")
    elif len(runs[0].stage_starts) > 1:
        _mark_stages(axes, runs[0].stage_starts, last)


def _mark_stages(axes: Axes, starts: Vector, last: float) -> None:
    """Each stage counts its generations from 0, as it does everywhere else."""
    step = np.diff(MaxNLocator(8, integer=True, steps=_STEPS).tick_values(0, last))[0]
    ticks = {
        start + generation: f"{generation:.0f}"
        for start, end in itertools.pairwise([*starts, last + step])
        for generation in np.arange(0, max(end - start - step / 2, 1), step)
        if start + generation <= last
    }
    axes.set(xlabel="generation of each stage (a dashed line begins one)", xticks=list(ticks))
    axes.set_xticklabels(ticks.values())
    for start in starts[1:]:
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
    axes.axhline(0, color="grey", linewidth=0.8, label=start, gid="start")
    labels = {"one fit of all the snapshots' games": run.rated, "a ladder's steps added up, which drifts": run.ladder}
    for series, (label, table) in enumerate(labels.items()):
        if len(table["x"]):
            x, value, low, high = _points(table, "value", "low", "high")
            colour = _line(axes, runs, 0, series, label, x, value)
            draw_intervals(axes, x, value, low, high, colour)
    if np.isinf(run.rated["high"]).any():
        axes.set_title("Rating, with 95% intervals (▲ the interval has no upper end)")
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


def _draw_scores(axes: Axes, runs: Sequence[Curves]) -> None:
    """A clean sweep has a score, but no Elo."""
    matches = runs[0].metrics.get(ELO, {})
    banded = OWN_ENGINE if OWN_ENGINE in matches else START
    axes.set(title="Score against fixed opponents (100% can show no more)", ylabel="share of the points")
    axes.axhline(0.5, color="grey", linewidth=0.8)
    for series, (name, table) in enumerate(matches.items()):
        x, *elo = _points(table, "value", "low", "high")
        value, low, high = (1 / (1 + 10 ** (-column / 400)) for column in elo)
        score = np.select([(high == 1) & (low > 0), (low == 0) & (high < 1)], [1, 0], value)
        label = f"against {name}" + ", with its 95% interval" * (name == banded)
        colour = _line(axes, runs, 0, series, label, x, score)
        axes.lines[-1].set(linestyle=_DASHES[series % len(_DASHES)])  # At 100% they lie on each other.
        if name == banded:
            draw_band(axes, x, low, high, colour)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _draw_leads(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="Lead on fresh seeds, with 95% intervals", ylabel="reward a game")
    axes.axhline(0, color="grey", linewidth=0.8)
    for series, (name, table) in enumerate(runs[0].metrics.get(REWARD, {}).items()):
        x, value, low, high = _points(table, "value", "low", "high")
        draw_band(axes, x, low, high, _line(axes, runs, 0, series, f"over {name}", x, value))


def _draw_figures(unit: str, axes: Axes, runs: Sequence[Curves]) -> None:
    is_learnt = unit.endswith(LEARNING_UNITS)
    axes.set_title(f"{'Learning' if is_learnt else 'Exactly'}: {unit}")
    if is_learnt and unit.endswith("loss") and any(run.is_self_play for run in runs):
        axes.set_title(f"Learning: {unit} (it may rise as the games get closer)")
    if unit == "top-move accuracy":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    for number, run in enumerate(runs):
        for series, (name, table) in enumerate(run.metrics.get(unit, {}).items()):
            _line(axes, runs, number, series, name, *_points(table, "value"))


def _draw_fitness(axes: Axes, runs: Sequence[Curves]) -> None:
    of_what = "relative to each generation" if runs[0].is_self_play else "the individuals' training games"
    axes.set(title=f"Fitness: {of_what}", ylabel="reward a game")
    x, mean, spread, best = _points(runs[0].history, "mean", "spread", "best")
    draw_band(axes, x, mean - spread, mean + spread, _line(axes, runs, 0, 0, "mean ± standard deviation", x, mean))
    leads = runs[0].metrics.get(REWARD, {}).get(START)
    is_exact = leads is not None and np.array_equal(leads["low"], leads["high"])
    _line(axes, runs, 0, 1, "best" if is_exact else "best, which is partly luck", x, best)


def _draw_diversity(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="Diversity: how far apart the individuals are", ylabel="standard deviation, in steps")
    for number, run in enumerate(runs):
        _line(axes, runs, number, 0, "mean over the genes", *_points(run.history, "diversity"))
    axes.set_ylim(0, 1.1 * max(np.nan_to_num(run.history["diversity"]).max() for run in runs) or 1)


def _draw_weights(axes: Axes, runs: Sequence[Curves]) -> None:
    axes.set(title="The weights that moved most", ylabel="a gene's value, or a table's change")
    for number, run in enumerate(runs):
        moved = np.abs(run.genes[-1:] - run.genes[:1]).sum(axis=0)
        most = _MOVERS if len(runs) == 1 else min(len(_DASHES), max(1, _MOVERS // len(runs)))
        for series, gene in enumerate(np.argsort(-moved, kind="stable")[:most]):
            _line(axes, runs, number, series, run.gene_names[gene], run.gene_x, run.genes[:, gene])
