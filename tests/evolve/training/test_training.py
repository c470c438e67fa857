import shutil
import xml.etree.ElementTree as ElementTree

import pytest

from evolve.report.charts import lay_out
from evolve.report.curves import read_curves
from evolve.report.plot import panels
from tests.support.runs import champion, everything_but_times, rows
from tests.support.toy_game import TARGET

OPTIMIZERS = ["ga", "twins", "cma"]
GA_VARIANTS = [
    "selection: tournament, crossover: blend",
    "crossover: uniform, mutation: {rate: 0.5}",
    "crossover: two_point, elites: 4",
    "crossover: none, mutation: {kind: reset, rate: 0.3}, elites: 6",
]


@pytest.mark.parametrize("optimizer", [*(f"kind: {kind}" for kind in OPTIMIZERS), *GA_VARIANTS])
def test_evolution_finds_the_known_optimum(evolve, toy_job, tmp_path, optimizer):
    job = toy_job(f"optimizer: {{population: 32, {optimizer}}}", "generations: 50", "yardsticks: {every: 25}")
    printed = evolve("run", job, "--jobs", 1)
    assert champion(tmp_path / "runs/toy")["weights"] == pytest.approx(
        TARGET, abs=1 if optimizer in GA_VARIANTS else 0.6
    )
    assert "Its gain over the start" in printed.out
    assert "evolve export runs/toy" in printed.out
    assert all(word in printed.err for word in ("generation 26/50", "games/s", "left", "Elo over the start", "blind"))


@pytest.mark.parametrize("kind", OPTIMIZERS)
def test_one_worker_and_two_give_the_same_run(evolve, toy_job, tmp_path, kind):
    job = toy_job(f"optimizer: {{kind: {kind}, population: 16}}", "tournament: {opponents: blind, past_champions: 2}")
    for jobs in (1, 2):
        evolve("run", job, "--jobs", jobs, "--out", jobs)
    evolve("run", job, "--jobs", 1, "--out", "other", "--set", "seed=2")
    assert everything_but_times(tmp_path / "1") == everything_but_times(tmp_path / "2")
    assert champion(tmp_path / "1")["weights"] != champion(tmp_path / "other")["weights"]


def test_provenance_counts_every_game_and_measurements_share_no_seed_with_training(evolve, toy_job, tmp_path):
    evolve("run", toy_job("options: {log: true}", "seed: 5"), "--jobs", 1, "--out", "run")
    seeds = [int(line.split()[1]) for line in (tmp_path / "games.log").read_text().splitlines()]
    provenance = champion(tmp_path / "run")["provenance"]
    assert (provenance["config"], provenance["seed"], provenance["games"]) == ("toy", 5, len(seeds))
    assert provenance["training_games"] == 12 * 16 * 2 == int(rows(tmp_path / "run/history.csv")[-1]["games"])
    verdict = sum(entry["games"] for entry in provenance["stages"][0]["verdict"])
    assert not set(seeds[-verdict:]) & set(seeds[:-verdict])
    assert str(tmp_path) not in str(provenance)


def test_a_start_that_nothing_beats_stays_champion(evolve, toy_job, tmp_path):
    (tmp_path / "best.json").write_text(str({"format": 1, "game": "darts", "weights": TARGET}).replace("'", '"'))
    printed = evolve("run", toy_job("start: best.json", "generations: 2"), "--jobs", 1, "--out", "run")
    assert "Nothing beat the start" in printed.out
    assert champion(tmp_path / "run")["weights"] == TARGET


def test_frozen_genes_stay_and_narrowed_ones_keep_to_their_range(evolve, toy_job, tmp_path):
    (tmp_path / "start.json").write_text('{"format": 1, "game": "darts", "weights": {"x": -4.5}}')
    genes = "genes: {x: {frozen: true}, y: {low: 1, high: 4}, dart: {value: 10}, count: {default: 18}}"
    evolve("run", toy_job("start: start.json", genes), "--jobs", 1, "--out", "run")
    paths = rows(tmp_path / "run/genes.csv")
    assert {(row["x"], row["dart"]) for row in paths} == {("-4.5", "10")}
    assert all(1 <= float(row["y"]) <= 4 for row in paths)
    assert int(paths[0]["count"]) > 15 > int(paths[-1]["count"])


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


def test_a_job_declares_the_genes_of_a_game_that_has_none(evolve, toy_job, tmp_path):
    genes = """genes:
  x: {low: 0, high: 10}
  y: {low: -5, high: 5, default: 1}
  count: {low: 0, high: 9, kind: integer}
  dart: {choices: [5, 20]}
  "=cost $x^$, é": {low: 0, high: 1}"""
    evolve("run", toy_job(genes, "generations: 30"), "--set", "game=toy_game.py:Blank", "--jobs", 1, "--out", "run")
    weights = champion(tmp_path / "run")["weights"]
    assert {name: weights[name] for name in TARGET} == pytest.approx(TARGET, abs=0.7)
    assert "'=cost $x^$, é" in rows(tmp_path / "run/genes.csv")[0]
    assert read_curves(tmp_path / "run", "").gene_names[-1] == "=cost $x^$, é"


def test_a_run_folder_repeats_its_run_without_the_original_inputs(evolve, toy_job, tmp_path):
    evolve("run", toy_job(), "--jobs", 1, "--out", "old")
    job = toy_job("start: old", "tournament: {opponents: [old/first-best.json, zero]}", "yardsticks: {players: [old]}")
    evolve("run", job, "--jobs", 1, "--out", "first")
    shutil.rmtree(tmp_path / "old")
    evolve("run", "first/job.yaml", "--jobs", 1, "--out", "again")
    assert everything_but_times(tmp_path / "first") == everything_but_times(tmp_path / "again")
    assert champion(tmp_path / "again")["provenance"]["start"]["config"] == "toy"


def test_an_existing_run_is_never_overwritten(evolve, toy_job, tmp_path):
    job = toy_job("generations: 1")
    evolve("run", job, "--jobs", 1)
    before = {path: path.read_bytes() for path in (tmp_path / "runs/toy").iterdir()}
    assert "evolve resume" in evolve("run", job, "--out", "runs/toy", status=2).err
    assert "not an empty folder" in evolve("run", job, "--out", ".", status=2).err
    assert "not an empty folder" in evolve("run", job, "--out", job, status=2).err
    assert "runs/toy-2" in evolve("run", job, "--jobs", 1).out
    assert before == {path: path.read_bytes() for path in (tmp_path / "runs/toy").iterdir()}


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
    assert "history.csv" in evolve("plot", "plots", status=2).err


def test_export_keeps_the_champion_and_its_provenance(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 2"), "--jobs", 1, "--out", "run")
    evolve("export", "run", "--output", "é dir/bot.json")
    assert (tmp_path / "é dir/bot.json").read_bytes() == (tmp_path / "run/champion.json").read_bytes()
    assert ".json" in evolve("export", "run", "--output", "bot.exe", status=2).err
    assert "finished run" in evolve("export", "é dir", "--output", "x.json", status=2).err
    assert "can't be written" in evolve("export", "run", "--output", "toy.yaml/x.json", status=2).err
