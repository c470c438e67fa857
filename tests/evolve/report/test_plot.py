import xml.etree.ElementTree as ElementTree

import pytest

from evolve.report.charts import lay_out
from evolve.report.curves import read_curves
from evolve.report.plot import panels
from tests.support.runs import rows


@pytest.mark.plots
def test_plots_show_the_history_as_png_or_svg(evolve, toy_job, tmp_path):
    for seed in (1, 2):
        evolve("run", toy_job(f"seed: {seed}"), "--jobs", 1, "--out", f"run {seed}")
    assert (tmp_path / "run 1/fitness.png").read_bytes().startswith(b"\x89PNG")
    evolve("plot", "run 1", "run 2", "--output", "plots/both.svg")
    assert ElementTree.parse(tmp_path / "plots/both.svg").getroot().tag.endswith("svg")
    assert "run 2: best" in (tmp_path / "plots/both.svg").read_text()
    history = rows(tmp_path / "run 1/history.csv")
    figure = lay_out("", panels([read_curves(tmp_path / "run 1", "")]))
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    assert list(lines["best"].get_ydata()) == [float(row["best"]) for row in history]
    assert list(lines["over blind"].get_xdata()) == [0, 1, 2, 4, 8]
    assert "count" in lines
    assert ".png or .svg" in evolve("plot", "run 1", "--output", "plot.gif", status=2).err
    assert "not a run folder" in evolve("plot", "plots", status=2).err
