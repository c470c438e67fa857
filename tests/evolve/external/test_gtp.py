import json
import shlex
import sys
from pathlib import Path

from tests.support.programs import heard


def test_genes_reach_a_gtp_engine_through_both_templates(evolve, job, tmp_path):
    evolve("run", job("gtp", "-", "--{{power}}={power}"), "--out", "run", "--jobs", 1)
    assert {"boardsize 9", "komi 7.5", "set_power 4", "set_power 9"} < {line for _, line in heard(tmp_path)}
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text().endswith("gtp - '--{power}=4'\nset_power 4\n")


def test_a_table_reaches_a_template_whole_and_as_it_is_exported(evolve, job, tmp_path):
    table = [list(range(600))] * 2
    genes = {"power": {"low": 0, "high": 9, "kind": "integer"}}
    genes["table"] = {"low": 0, "high": 600, "kind": "integer", "default": table, "frozen": True}
    path = job("gtp", options={"startup": ["set_power {power}", "set_table {table}"]}, genes=genes, generations=1)
    evolve("run", path, "--out", "run", "--jobs", 1)
    assert f"set_table {table}" in {line for _, line in heard(tmp_path)}
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text().endswith(f"set_table {table}\n")


def test_a_go_opponent_that_keeps_crashing_in_one_game_costs_that_pair(evolve, job, monkeypatch):
    monkeypatch.chdir(job("gtp").parent)
    opponent = f"gtp:{shlex.quote(sys.executable)} -S fake_engine.py gtp crash-in-first-{{seed}}"
    go = ["--set", "game=go", "--set", "options.size=5"]
    printed = evolve("match", "random", opponent, *go, "--pairs", 3, "--jobs", 1, "--out", "m")
    result = json.loads(Path("m/result.json").read_text())
    assert (result["games"], len(list(Path("m/games").iterdir()))) == (4, 4)
    assert ["ended with status 3" in pair["reason"] for pair in result["unscored_pairs"]] == [True]
    assert "Its pair is not scored" in printed.err
