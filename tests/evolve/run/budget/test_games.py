"""A budget of games, held against the games that the toy game logs."""

import re
import signal

import pytest

from tests.support.runs import champion, everything_but_times, line_count

ENDLESS = ("generations:", "options: {log: true}")


@pytest.mark.parametrize(
    "lines",
    [
        ["optimizer: {population: 7}"],
        ["optimizer: {kind: twins, population: 8}", "tournament: {opponents: [blind], past_champions: 1}"],
        ["optimizer: {population: 6}", "tournament: {pairing: round_robin, rounds: 1}"],
        ["seat: 1", "tournament: {opponents: [blind, zero]}"],
        ["stages: [{}, {budget: {games: 500}}, {generations: 2}]"],
    ],
)
def test_a_run_uses_most_of_its_games_and_no_more(evolve, toy_job, tmp_path, lines):
    evolve("run", toy_job(*ENDLESS, "budget: {games: 2000}", *lines), "--out", "run")
    assert 1500 < champion(tmp_path / "run")["provenance"]["games"] == line_count(tmp_path / "games.log") <= 2000


def test_the_first_limit_that_is_reached_ends_a_stage(evolve, small_job, tmp_path):
    evolve("run", small_job("generations: 2", "budget: {games: 100000, time: 2h}"), "--out", "roomy")
    evolve("run", small_job("generations: 2"), "--out", "plain")
    assert everything_but_times(tmp_path / "roomy") == everything_but_times(tmp_path / "plain")


def test_the_least_budget_that_a_refusal_names_is_enough(evolve, toy_job, tmp_path):
    job = toy_job(*ENDLESS, "budget: {games: 20}")
    assert "too small for one generation" in evolve("check", job, status=2).err
    refusal = evolve("run", job, "--out", "run", status=2).err
    assert "toy.yaml, line 6: budget.games: too small" in refusal
    assert not (tmp_path / "run").exists()
    least = int(refusal.split("at least ")[1].split(",")[0])
    evolve("run", job, "--set", f"budget.games={least - 1}", status=2)
    evolve("run", job, "--set", f"budget.games={least}")
    assert line_count(tmp_path / "games.log") <= least


def test_a_larger_budget_or_more_generations_extend_a_run_that_still_repeats(evolve, toy_job, tmp_path):
    run = tmp_path / "run"
    evolve(
        "run", toy_job("generations:", "playoff: {pairs: 2, verdict_pairs: 9}", "budget: {games: 600}"), "--out", run
    )
    assert "already finished" in evolve("resume", run).out
    assert "already finished" in evolve("resume", run, "--set", "budget.games=500").out
    evolve("resume", run, "--set", "budget.games=1200")
    assert 1000 < champion(run)["provenance"]["games"] <= 1200
    evolve("resume", run, "--set", "generations=30")
    assert champion(run)["provenance"]["stages"][0]["generations"] == 30
    evolve("run", run / "job.yaml", "--out", "again")
    assert everything_but_times(run) == everything_but_times(tmp_path / "again")


@pytest.mark.parametrize("budget", ["{time: 90}", "{time: soon}", "{time: 0s}", "{games: 0}", "2h", "{hours: 2}"])
def test_a_budget_that_makes_no_sense_is_refused(evolve, toy_job, budget):
    assert "line 5: budget" in evolve("run", toy_job(f"budget: {budget}"), status=2).err


def test_a_budget_that_would_breed_nothing_is_refused_with_the_sizes_that_would_do(evolve, toy_job, tmp_path):
    job = toy_job("generations: 50", "optimizer: {population: 64}", "tournament: {rounds: 2}", "budget: {games: 300}")
    refusal = evolve("check", job, status=2).err
    cures = re.search(r"at least (\d+), .*optimizer.population to (\d+), .*tournament.rounds to (\d+)\.", refusal)
    for key, size in zip(("budget.games", "optimizer.population", "tournament.rounds"), cures.groups(), strict=True):
        evolve("run", job, "--set", f"{key}={size}", "--out", key)
        assert champion(tmp_path / key)["provenance"]["stages"][0]["generations"] >= 2


def test_a_refusal_names_no_size_that_the_budget_decides_and_the_budget_of_the_stage_at_fault(evolve, toy_job):
    refusal = evolve("check", toy_job("optimizer:", "stages: [{}, {budget: {games: 9}}]"), status=2).err
    assert re.search(r"stages.1.budget.games: too small .* Give at least \d+, so that two fit\.$", refusal)


def test_a_stored_run_of_one_generation_still_resumes(evolve, toy_job, tmp_path, monkeypatch):
    job = toy_job("optimizer: {population: 64}", "tournament: {rounds: 2}", "budget: {games: 300}")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("evolve.run.lifecycle.check_budgets", lambda *_: None)
        evolve("run", job, "--out", "unbroken")
        evolve("run", job, "--set", "options.trouble=raise", "--out", "run", status=1)
    (tmp_path / "mended").touch()
    evolve("resume", "run")
    assert champion(tmp_path / "run")["provenance"]["stages"][0]["generations"] == 1
    assert champion(tmp_path / "run")["weights"] == champion(tmp_path / "unbroken")["weights"]


def test_generations_shrink_until_all_that_were_asked_for_fit_and_a_stop_changes_nothing(evolve, toy_job, tmp_path):
    job = toy_job("generations: 5", "optimizer:", "yardsticks:", "budget: {games: 1000}")
    evolve("run", job, "--out", "unbroken")
    assert champion(tmp_path / "unbroken")["provenance"]["stages"][0]["generations"] == 5
    with pytest.MonkeyPatch.context() as stop:
        stop.setattr("evolve.training.stage.play_off", lambda *_: signal.raise_signal(signal.SIGINT))
        evolve("run", job, "--out", "run", status=130)
    evolve("resume", "run")
    assert everything_but_times(tmp_path / "run") == everything_but_times(tmp_path / "unbroken")


def test_a_refusal_of_a_job_with_stages_names_a_population_for_them_all(evolve):
    small = ["tictactoe", "--set=budget.games=500"]
    population = re.search(r"lower optimizer.population to (\d+)", evolve("check", *small, status=2).err)[1]
    evolve("run", *small, f"--set=optimizer.population={population}")


def test_a_budget_leaves_a_round_robin_few_enough_individuals_for_many_generations(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations:", "optimizer:", "tournament: {pairing: round_robin}", "budget: {games: 2000}"))
    assert champion(tmp_path / "runs/toy")["provenance"]["stages"][0]["generations"] > 10
