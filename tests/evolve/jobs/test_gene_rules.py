import pytest

from evolve.report.curves import read_curves
from tests.support.runs import champion, rows
from tests.support.toy_game import TARGET


def test_frozen_genes_stay_and_narrowed_ones_keep_to_their_range(evolve, toy_job, tmp_path):
    (tmp_path / "start.json").write_text('{"format": 1, "game": "darts", "weights": {"x": -4.5}}')
    genes = "genes: {x: {frozen: true}, y: {low: 1, high: 4}, dart: {value: 10}, count: {default: 18}}"
    evolve("run", toy_job("start: start.json", genes), "--jobs", 1, "--out", "run")
    paths = rows(tmp_path / "run/genes.csv")
    assert {(row["x"], row["dart"]) for row in paths} == {("-4.5", "10")}
    assert all(1 <= float(row["y"]) <= 4 for row in paths)
    assert int(paths[0]["count"]) > 15 > int(paths[-1]["count"])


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
