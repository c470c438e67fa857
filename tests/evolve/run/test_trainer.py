import pytest

from engine.weights import read_weights
from tests.support.runs import champion, rows


def test_provenance_counts_every_game_and_measurements_share_no_seed_with_training(evolve, toy_job, tmp_path):
    evolve("run", toy_job("options: {log: true}", "seed: 5"), "--jobs", 1, "--out", "run")
    seeds = [int(line.split()[1]) for line in (tmp_path / "games.log").read_text().splitlines()]
    provenance = champion(tmp_path / "run")["provenance"]
    assert (provenance["config"], provenance["seed"], provenance["games"]) == ("toy", 5, len(seeds))
    assert provenance["training_games"] == 12 * 16 * 2 == int(rows(tmp_path / "run/history.csv")[-1]["games"])
    verdict = sum(entry["games"] for entry in provenance["stages"][0]["verdict"])
    assert not set(seeds[-verdict:]) & set(seeds[:-verdict])
    assert str(tmp_path) not in str(provenance)


def test_each_stage_starts_from_the_last_champion_with_its_own_settings(evolve, toy_job, tmp_path):
    stages = """stages:
  - genes: {y: {frozen: true}}
  - optimizer: {kind: twins}
    options: {aim_at: {y: 5}}
    generations: 30
    genes: {x: {frozen: true}}"""
    evolve("run", toy_job("optimizer: {population: 16, elites: 2}", stages), "--jobs", 1, "--out", "run")
    first = champion(tmp_path / "run")["provenance"]["job"]["stages"][0]
    assert first["optimizer"]["elites"] == 2
    evolve("export", "run/stage-0.json", "--output", "first/champion.json")
    before, after = champion(tmp_path / "first")["weights"], champion(tmp_path / "run")["weights"]
    assert (before["y"], before["x"]) == (0, after["x"])
    assert (after["x"], after["y"]) == pytest.approx((3, 5), abs=0.7)
    assert [row["stage"] for row in rows(tmp_path / "run/history.csv")] == ["0"] * 12 + ["1"] * 30


def test_every_weights_file_of_a_run_has_the_options_of_its_own_stage(evolve, toy_job, tmp_path):
    stages = "stages: [{options: {aim_at: {y: 0}}}, {options: {aim_at: {y: 1}}}, {options: {aim_at: {y: 2}}}]"
    evolve("run", toy_job(stages), "--jobs", 1, "--out", "run")
    numbers = {"first-best": 0, "stage-0": 0, "stage-1": 1, "snapshots/stage-1-start": 1, "latest": 2, "champion": 2}
    for name, number in numbers.items():
        assert read_weights(tmp_path / f"run/{name}.json").trained_options()["aim_at"] == {"y": number}, name
