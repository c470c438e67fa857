import re
import xml.etree.ElementTree as ElementTree

import pytest

from evolve.report.charts import lay_out
from evolve.report.curves import read_curves
from evolve.report.plot import panels, run_figure
from tests.support.runs import SMALL_PLAYOFF, rows


def lines_of(axes):
    return {line.get_label(): line for line in axes.lines}


@pytest.mark.plots
def test_a_plot_opens_with_rewards_that_rise_and_ratings_that_end_at_the_last_fit(evolve, toy_job, tmp_path):
    evolve("run", toy_job("optimizer: {population: 64, spread: 0.3}", SMALL_PLAYOFF), "--out", "run")
    assert (tmp_path / "run/fitness.png").read_bytes().startswith(b"\x89PNG")
    history = rows(tmp_path / "run/history.csv")
    rewards, ratings, yardsticks, fitness, _, weights = map(lines_of, run_figure(tmp_path / "run").axes)
    for label in ("mean", "best", "the population's mean weights"):
        assert {0, 4, 8} <= set(rewards[label].get_xdata()) <= {0, 1, 2, 4, 8}
        assert rewards[label].get_ydata()[0] < rewards[label].get_ydata()[-1] == 1
    assert ratings["one fit of all the snapshots' games"].get_ydata()[-1] == float(history[8]["elo"])
    assert list(fitness["best, which is partly luck"].get_ydata()) == [float(row["best"]) for row in history]
    scores = [float(row["score"]) for row in rows(tmp_path / "run/yardsticks.csv") if row["yardstick"] == "blind"]
    assert list(yardsticks["against blind"].get_xdata()) == [0, 1, 2, 4, 8]
    assert list(yardsticks["against blind"].get_ydata()) == pytest.approx(scores, abs=0.001)
    assert "count" in weights
    assert ".png or .svg" in evolve("plot", "run", "--output", "plot.gif", status=2).err
    assert "not a run folder" in evolve("plot", ".", status=2).err


def test_several_runs_never_share_a_scale_of_strength(evolve, toy_job, tmp_path):
    for seed in (1, 2):
        evolve("run", toy_job(f"seed: {seed}", "generations: 3", SMALL_PLAYOFF), "--out", f"run {seed}")
    evolve("plot", "run 1", "run 2", "--output", "plots/both.svg", "--panels", 4)
    assert (tmp_path / "plots/both.svg").read_text().count('id="axes_') == 4
    assert ElementTree.parse(tmp_path / "plots/both.svg").getroot().tag.endswith("svg")
    assert "evolve compare" in (tmp_path / "plots/both.svg").read_text()
    figure = lay_out("", panels([read_curves(tmp_path / name, name) for name in ("run 1", "run 2")]))
    owners = [axes.get_title("left").splitlines()[0] for axes in figure.axes if "Elo" in axes.get_ylabel()]
    assert owners == ["run 1: on its own scale", "run 2: on its own scale"]


def test_the_default_optimisers_plot_has_no_fitness_of_twins(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 3", SMALL_PLAYOFF), "--out", "run")
    titles = [axes.get_title("left").split()[0].strip(",:") for axes in run_figure(tmp_path / "run").axes]
    assert titles == ["Rating", "Score", "Diversity", "The"]


def test_the_terminal_the_plot_and_the_files_count_generations_alike(evolve, toy_job, tmp_path):
    job = toy_job("stages: [{generations: 3}, {generations: 2}]", "yardsticks: {every: 1, pairs: 2}", SMALL_PLAYOFF)
    printed = evolve("run", job, "--out", "run")
    counted = ["0", "1", "2", "0", "1"]
    assert [row["generation"] for row in rows(tmp_path / "run/history.csv")] == counted
    assert re.findall(r"^generation (\d+)/.* Elo", printed.err, re.MULTILINE) == counted
    assert [label.get_text() for label in run_figure(tmp_path / "run").axes[0].get_xticklabels()] == counted
    assert "The champion is generation 2's" in printed.out
