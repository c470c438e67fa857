"""The plot of `evolve compare`: every run on one scale, by its games and by its time."""

import textwrap
from dataclasses import astuple
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evolve.report.charts import draw_intervals, lay_out
from evolve.stats.elo import Estimate
from evolve.stats.numbers import format_count
from evolve.training.evaluator import ELO

COMPARISON_FILE = "compare.png"


def comparison_figure(result: dict[str, Any]) -> Figure:
    panels = [partial(_draw, result, cost) for cost in ("games", "seconds")]
    return lay_out("", panels, caption=textwrap.fill(result["verdict"], 110))


def _draw(result: dict[str, Any], cost: str, axes: Axes) -> None:
    unit, runs = result["unit"], result["runs"]
    title = f"By {'games' if cost == 'games' else 'time'}, with 95% intervals"
    axes.set(
        title=f"{title} (★ the champion)",
        xlabel="training games" if cost == "games" else "seconds of training",
        ylabel=f"Elo over the start of {runs[0]['name'][:25]}" if unit == ELO else "reward a game",
    )
    if cost == "games":
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(lambda games, _: format_count(games))
    for number, run in enumerate(runs):
        x, colour = np.array([snapshot[cost] for snapshot in run["snapshots"]]), f"C{number}"
        estimates = np.array([astuple(Estimate.read(snapshot, unit)) for snapshot in run["snapshots"]])
        value, low, high = estimates[:, 0], estimates[:, 1], estimates[:, 2]
        axes.plot(x, value, ".-" if number < 10 else ".--", color=colour, label=run["name"], gid=f"run-{number}")
        draw_intervals(axes, x, value, low, high, colour)
        if np.isinf([low, high]).any():
            axes.set_title(f"{title} (★ champion, ▲▼ open-ended)")
        axes.plot(x[-1], value[-1], "*", color=colour, markersize=12)
