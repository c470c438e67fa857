"""Learning from end to end, on the example engine."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from engine.weights import read_weights
from evolve.games.loading import forget_games
from tests.support.programs import program

MEANING = {"phase": ["mg", "eg"], "piece": list("pnbrqk"), "first_square": "a8"}
JOB = {
    "game": "uci",
    "options": {"command": "./engine", "depth": 1, "max_moves": 20, "tables": {"squares": MEANING}},
    "source": {"files": ["eval.c"], "build": ["make"]},
    "genes": {"squares": {"low": -150, "high": 150}},
    "start": "zero",
    "generations": 2,
    "optimizer": {"population": 2},
    "tournament": {"rounds": 2},
    "yardsticks": {"players": [], "pairs": 1},
    "playoff": {"pairs": 1, "verdict_pairs": 1, "finalists": 0, "past_champions": 0},
}


@pytest.fixture
def job(tmp_path, build_cache):
    """The engine is built without optimising, which is quicker."""
    program("gcc", "gcc")
    shutil.copytree(Path(__file__).parents[4] / "examples/source", folder := tmp_path / "engine")
    (folder / "Makefile").write_text("engine: $(wildcard *.c)\n\t$(CC) $^ -o $@\n")

    def write(**keys):
        (folder / "job.yaml").write_text(json.dumps(JOB | keys))
        return folder / "job.yaml"

    yield write
    forget_games()


def test_tables_learn_from_labelled_positions_games_and_self_play(evolve, job, tmp_path):
    path = job(learning={"from": ["records", "self_play"], "rate": 0.5, "held_out": 0})
    (path.parent / "records").mkdir()
    white_in_centre, black_in_centre = "n3k3/pppp4/8/8/4N3/8/PPPP4/4K3", "4k3/pppp4/8/4n3/8/8/PPPP4/N3K3"
    lines = [f"{white_in_centre} w - - [1.0]", f'{black_in_centre} b - - c9 "0-1";']
    (path.parent / "records/a.epd").write_text("\n".join(lines * 200))
    (path.parent / "records/b.pgn").write_text("1. a3 a6 1/2-1/2\n\n1. Sf3 1-0")
    assert "skipped 1 damaged" in evolve("run", path, "--out", "run").err
    knight = np.array(read_weights(tmp_path / "run/latest.json").values["squares"])[1, 1].reshape(8, 8)
    assert knight[4, 4] > 0 > knight[7, 0]  # On e4 and on a1, in the endgame.


def change_search(path, old, new):
    text = (path.parent / "search.c").read_text()
    assert old in text
    (path.parent / "search.c").write_text(text.replace(old, new))


def test_an_engine_that_is_silent_at_depth_1_learns_and_its_records_are_counted_one_by_one(evolve, job, tmp_path):
    path = job(learning={"from": "a.csv"}, generations=1)
    change_search(path, "int plies_to_mate =", "if (depth < 2) continue;\nint plies_to_mate =")
    quiet, check = "4k3/pppp4/8/8/4N3/8/PPPP4/4K3 w - -,1.0", "4k3/pppp4/8/8/4r3/8/PPPP4/4K3 w - -,0.0"
    (path.parent / "a.csv").write_text("\n".join(["fen,result", *[quiet] * 70, "junk", *[check] * 9]))
    warning = evolve("run", path, "--out", "run").err
    assert "skipped 1 damaged of 80 records. Of the others, 70 were quiet enough to use." in warning
    stage = read_weights(tmp_path / "run/champion.json").provenance["stages"][0]
    assert (stage["records"], stage["records_used"], stage["records_skipped"]) == (79, 70, 1)
    change_search(path, "depth < 2", "depth")
    forget_games()
    assert "the engine gave no score" in evolve("run", path, "--out", "mute", status=2).err


def test_check_finds_a_table_that_is_the_wrong_way_up(evolve, job, monkeypatch):
    monkeypatch.setattr("evolve.run.budget.trial._LONG_ENOUGH", 1e-3)
    printed = evolve("check", job(), "--set", "options.tables.squares.first_square=a1", status=1).out
    assert "options.tables.squares: it is declared the wrong way up" in printed


def test_learning_needs_the_meaning_of_each_table(evolve, job):
    assert "what the engine's tables mean" in evolve("run", job(learning={}), "--set=options.tables=null", status=2).err
    renamed = JOB["options"] | {"tables": {"square": MEANING}}
    assert "Did you mean 'squares'?" in evolve("run", job(options=renamed), status=2).err
