"""The default genetic algorithm, on games whose best weights are known."""

import json
import textwrap

import numpy as np
import pytest

from benchmarks.optimizers.simulated import landscape, train
from evolve.jobs.job import load_job
from evolve.jobs.schema import ClassicSettings, GaSettings
from evolve.store.checkpoint import load_checkpoint
from tests.support.runs import champion, everything_but_times

GAME = """
import numpy as np
from engine.game import Game, Gene, Results, Table

class Mine(Game):
    genes = [{genes}]
    seats = {seats}

    def play_one(self, players, rng):
{body}
"""


@pytest.fixture
def trained(evolve, tmp_path):
    def run(genes, body, *lines, seats=2):
        (tmp_path / "mine.py").write_text(GAME.format(genes=genes, seats=seats, body=textwrap.indent(body, " " * 8)))
        (tmp_path / "job.yaml").write_text("\n".join(["game: mine.py:Mine", *lines]))
        evolve("run", "job.yaml", "--out", "run")
        found = champion(tmp_path / "run")
        return found["weights"], found["provenance"]

    return run


def duel(strength):
    return f"return [{strength} + rng.gauss(0, 1) for p in players]"


@pytest.mark.parametrize(("case", "games", "most"), [("12 skewed, 150 Elo", 5000, 12), ("perfect", 10_000, 3)])
def test_a_simulated_engine_ends_near_its_optimum(case, games, most):
    assert np.mean([landscape(case, seed).loss(train(case, seed, games)) for seed in (1, 2)]) < most


def test_each_gene_finds_its_scale_and_one_that_does_not_matter_stays(trained):
    genes = "Gene('sharp', 0, 100, 45), Gene('blunt', 0, 100, 20), Gene('idle', 0, 100, 77), Gene('right', 0, 100, 50)"
    strength = "-((p['sharp'] - 50) / 4) ** 2 - ((p['blunt'] - 60) / 40) ** 2 - ((p['right'] - 50) / 15) ** 2"
    weights, provenance = trained(genes, duel(strength), "budget: {games: 6000}")
    assert weights == {
        "sharp": pytest.approx(50, abs=0.7),
        "blunt": pytest.approx(60, abs=7),
        "idle": 77,
        "right": pytest.approx(50, abs=3),
    }
    assert provenance["training_games"] > 0.88 * 6000
    found = {gene["gene"]: gene for gene in provenance["stages"][0]["genes"]}
    assert list(found) == ["sharp", "right", "blunt", "idle"]
    assert [gene["moved"] for gene in found.values()] == [1, 0, 1, 0]
    assert (found["idle"]["low"], found["idle"]["high"]) == (0, 100)
    assert found["blunt"]["start"] < found["blunt"]["low"] < 60 < found["blunt"]["high"]


def test_two_genes_that_make_up_for_each_other_are_followed_along_their_valley(trained):
    strength = "-((p['a'] + p['b'] - 10) / 0.5) ** 2 - ((p['a'] - p['b'] - 5) / 5) ** 2"
    weights, _ = trained("Gene('a', 0, 10, 4), Gene('b', 0, 10, 6)", duel(strength), "budget: {games: 4000}")
    assert weights == pytest.approx({"a": 7.5, "b": 2.5}, abs=0.5)


def test_a_valley_that_meets_a_bound_ends_at_its_best_point_on_it(trained):
    strength = "-(p['a'] + p['b'] - 10) ** 2 - ((p['a'] - p['b'] - 7) / 6) ** 2"
    weights, _ = trained("Gene('a', 0, 6, 4), Gene('b', 0, 10, 6)", duel(strength), "budget: {games: 6000}")
    assert weights == pytest.approx({"a": 6, "b": 3.86}, abs=0.4)


def test_a_minor_gene_is_not_put_back_if_another_has_made_up_for_its_move(trained):
    strength = "-((p['a'] + 0.15 * p['b'] - 6.25) / 0.3) ** 2 - ((p['b'] - 7) / 15) ** 2"
    weights, _ = trained("Gene('a', 0, 10, 5), Gene('b', 0, 10, 5)", duel(strength), "budget: {games: 4000}")
    assert weights["a"] + 0.15 * weights["b"] == pytest.approx(6.25, abs=0.05)


def test_choices_that_are_already_the_best_stay(trained):
    genes = "*(Gene(f'c{n}', 0, 7, 0, 'choice', choices=tuple(range(8))) for n in range(10))"
    weights, _ = trained(genes, duel("-0.025 * np.count_nonzero(p.weights.vector)"), "budget: {games: 4000}")
    assert set(weights.values()) == {0}


def test_a_start_on_a_plateau_is_left(trained):
    weights, _ = trained(
        "Gene('a', 0, 10, 2)", "return [max(players[0]['a'] - 5, 0)]", "budget: {games: 1000}", seats=1
    )
    assert weights["a"] > 9


def test_integers_choices_flags_and_tables_evolve_together(trained):
    genes = (
        "Gene('depth', 1, 4, 1, 'integer'), Gene('book', 0, 1, 0, 'integer'), Table('row', 3, -9, 9), "
        "Gene('style', 1, 9, 1, 'choice', choices=(1, 9, 4, 2)), Gene('flag', 0, 1, 0, 'choice', choices=(0, 1)), "
        "Gene('idle', 0, 1, 0, 'choice', choices=(0, 1))"
    )
    whole = "-abs(p['depth'] - 3) / 2 + p['book'] / 2 + (p['style'] == 4) / 2 + p['flag'] / 2"
    strength = f"{whole} - (((p['row'] - [4, 0, -2]) / 4) ** 2).sum()"
    weights, _ = trained(genes, duel(strength), "budget: {games: 5000}")
    assert weights.pop("row") == pytest.approx([4, 0, -2], abs=0.8)
    assert weights == {"depth": 3, "book": 1, "style": 4, "flag": 1, "idle": 0}


def test_weights_of_which_only_the_ratios_matter_do_not_pile_up_at_their_bounds(trained):
    genes = "*(Gene(name, -1, 1) for name in 'abcd')"
    aim = "w @ [12, 4, 2, -4] / (np.linalg.norm(w) or 1)"
    body = f"w = players[0].weights.vector\nreturn [rng.expovariate(1) * np.exp({aim})]"
    weights, _ = trained(genes, body, "budget: {games: 4000}", seats=1)
    assert all(abs(weight) <= 1 for weight in weights.values())
    assert np.array(list(weights.values())) / weights["a"] == pytest.approx([1, 1 / 3, 1 / 6, -1 / 3], abs=0.1)


@pytest.mark.parametrize(("draw", "boldness"), [(-1, 1), (1, 0)])
def test_the_reward_for_a_draw_decides_how_bold_the_champion_is(trained, draw, boldness):
    """Boldness only makes a game less likely to be drawn, so no lead of one twin over the other shows it."""
    body = "return rng.sample([0, 1], 2) if 2 * rng.random() < sum(p['bold'] for p in players) else [0, 0]"
    rewards = f"rewards: {{draw: {draw}}}"
    weights, _ = trained("Gene('bold', 0, 1, 0.5)", body, rewards, "budget: {games: 3000}")
    assert weights["bold"] == pytest.approx(boldness, abs=0.15)


def test_a_hundred_thousand_weights_climb(trained):
    body = "return [players[0].weights.vector[::2].sum() - players[0].weights.vector[1::2].sum()]"
    sizes = ["generations: 2", "optimizer: {population: 20}", "tournament: {rounds: 1}", "yardsticks: {pairs: 1}"]
    playoff = "playoff: {finalists: 0, past_champions: 0, pairs: 1, verdict_pairs: 1}"
    _, provenance = trained("Table('all', 100_000, -1, 1, 0.1)", body, *sizes, playoff, seats=1)
    assert provenance["stages"][0]["verdict"][0]["gain"] > 0


def test_a_small_playoff_overrules_the_run_only_beyond_luck(evolve, toy_job, tmp_path):
    overruled = 0
    for seed in range(6):
        job = toy_job(f"seed: {seed}", "playoff: {finalists: 5, pairs: 1, verdict_pairs: 1}", "yardsticks: {pairs: 1}")
        evolve("run", job, "--out", seed)
        (stage,) = champion(tmp_path / str(seed))["provenance"]["stages"]
        assert stage["champion"] == "generation 11's mean"
        overruled += stage["playoff"][0]["player"] != stage["champion"]
    assert overruled


def test_a_run_that_resumes_from_any_generation_ends_as_an_unbroken_one(evolve, small_job, tmp_path):
    evolve("run", small_job("generations: 9"), "--out", "whole")
    evolve("run", small_job("generations: 1"), "--out", "parts")
    for generations in range(2, 10):
        evolve("resume", "parts", "--set", f"generations={generations}")
    assert everything_but_times(tmp_path / "parts") == everything_but_times(tmp_path / "whole")


def test_new_rules_drop_the_games_and_keep_the_place(evolve, small_job, tmp_path):
    evolve("run", small_job(), "--out", "run")
    state = load_checkpoint(tmp_path / "run").current
    centre = state.optimizer["centre.surface"]
    state.forget_games()
    assert sorted(state.optimizer) in (
        ["centre.surface", "spread.surface"],
        ["axes.surface", "centre.surface", "spread.surface"],
    )
    assert state.optimizer["centre.surface"] is centre


@pytest.mark.parametrize(
    ("line", "settings"),
    [
        ("optimizer: ga", GaSettings),
        ("optimizer: {population: 9, mutation: null}", GaSettings),
        ("optimizer: {selection: truncation}", ClassicSettings),
        ("optimizer: {elites: 0}", ClassicSettings),
        ("tournament: {pairing: round_robin}", ClassicSettings),
    ],
)
def test_a_job_gets_the_operators_that_it_names(toy_job, line, settings):
    assert type(load_job(toy_job(line)).stages[0].settings.optimizer) is settings


@pytest.mark.parametrize("games", [300, 3000, 12_000])
def test_any_budget_gives_many_generations_and_goes_mostly_to_training(evolve, toy_job, tmp_path, games):
    evolve("run", toy_job("generations:", "optimizer:", "yardsticks:", f"budget: {{games: {games}}}"), "--out", "run")
    provenance = json.loads((tmp_path / "run/champion.json").read_text())["provenance"]
    assert provenance["stages"][0]["generations"] >= 10
    assert games * (1 - 2 * games**-0.33) < provenance["training_games"] < provenance["games"] <= games
