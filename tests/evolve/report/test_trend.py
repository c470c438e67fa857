"""What a run says of its own progress, in games whose truth is known."""

import json

import numpy as np
import pytest

from evolve.report.curves import read_curves
from evolve.report.plot import run_figure
from evolve.report.trend import trend_sentence
from tests.support.programs import SUPPORT
from tests.support.runs import SMALL_PLAYOFF


@pytest.fixture
def curves_of(evolve, tmp_path):
    def run(game, *lines):
        (tmp_path / "job.yaml").write_text("\n".join([f"game: {SUPPORT / game}", SMALL_PLAYOFF, *lines]))
        printed = evolve("run", "job.yaml", "--out", "run").out
        curves = read_curves(tmp_path / "run", "")
        assert trend_sentence(curves) in printed
        return curves

    return run


def test_rock_paper_scissors_is_told_that_it_cycles_and_shows_no_climb(curves_of, tmp_path):
    curves = curves_of("rated_games.py:Roundabout", "generations: 61", "optimizer: {population: 32}")
    assert "was cycling" in trend_sentence(curves)
    assert "goes in circles" in run_figure(tmp_path / "run").axes[0].get_title("left")
    generations = curves.ratings[0].generations
    halves = generations[len(generations) // 2 :], generations[: len(generations) // 2]
    assert curves.ratings[0].fit.lead(*halves).low < 0


def test_rock_paper_scissors_at_even_odds_is_told_that_it_never_rose(curves_of):
    lines = ["generations: 9", "optimizer: {population: 64, crossover: mean}", "yardsticks: {every: 2, pairs: 200}"]
    assert "without rising above its start" in trend_sentence(curves_of("rated_games.py:LogOdds", *lines))


def test_a_climbing_run_is_rated_near_the_truth_and_was_still_improving(curves_of, tmp_path):
    curves = curves_of("rated_games.py:Tug", "generations: 61", "optimizer: {population: 128}")
    assert "The run was still improving" in trend_sentence(curves)
    files = (tmp_path / f"run/snapshots/stage-0-generation-{x:.0f}.json" for x in curves.rated["x"])
    truth = np.array([json.loads(file.read_text())["weights"]["elo"] for file in files])
    assert truth[-1] > 300
    assert np.mean((curves.rated["low"] <= truth) & (truth <= curves.rated["high"])) >= 0.8


def test_a_run_at_its_ceiling_had_levelled_off(curves_of):
    lines = ["generations: 81", "optimizer: {population: 64}", "options: {ceiling: 20}"]
    curves = curves_of("rated_games.py:Tug", *lines, "yardsticks: {every: 5, pairs: 200}")
    assert "had levelled off: " in trend_sentence(curves)


@pytest.mark.parametrize(("generations", "finding"), [(2, "too short"), (9, "was still improving: "), (60, "levelled")])
def test_a_player_that_is_judged_alone_is_judged_by_its_reward(curves_of, generations, finding):
    lines = [f"generations: {generations}", "optimizer: {population: 8}", "yardsticks: {every: 4, pairs: 3}"]
    assert finding in trend_sentence(curves_of("rated_games.py:Climb", *lines))
