"""Learning from end to end, on the example engine."""

import json
import shutil
from pathlib import Path

import pytest

from engine.weights import read_weights
from evolve.games.loading import forget_games
from evolve.jobs.job import load_job
from tests.support.programs import program

JOB = {
    "game": "uci",
    "options": {"command": "./engine", "depth": 1, "max_moves": 20},
    "source": {"files": ["eval.c"], "build": ["make"]},
    "genes": ["knight_rank"],
    "generations": 1,
    "optimizer": {"population": 2},
    "tournament": {"rounds": 2},
    "yardsticks": {"players": [], "pairs": 1},
    "playoff": {"pairs": 1, "verdict_pairs": 1, "finalists": 0, "past_champions": 0},
}
WHITE_AHEAD, BLACK_AHEAD = "n3k3/pppp4/8/8/4N3/8/PPPP4/4K3", "4k3/pppp4/8/4n3/8/8/PPPP4/N3K3"


def change(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def job(tmp_path, build_cache):
    """The engine gains three genes. It is built without optimising, which is quicker."""
    program("gcc", "gcc")
    shutil.copytree(Path(__file__).parents[4] / "examples/source", folder := tmp_path / "engine")
    (folder / "Makefile").write_text("engine: $(wildcard *.c)\n\t$(CC) $^ -o $@\n")
    genes = "int knight_rank[4] = {0, 0, 0, 0};\nint spare = 7;\nint bent = 9;\n"
    change(folder / "eval.c", "/* Returns the score", f"{genes}/* Returns the score")
    terms = "(piece == KNIGHT && row > 3) * knight_rank[row & 3] + (piece == PAWN) * bent * bent / 4"
    change(folder / "eval.c", "int value = ", f"int value = {terms} + ")

    def write(**keys):
        (folder / "job.yaml").write_text(json.dumps(JOB | keys))
        return folder / "job.yaml"

    yield write
    forget_games()


def test_linear_genes_learn_from_records_and_self_play_and_the_others_are_named(evolve, job, tmp_path):
    genes = {"knight_rank": {"low": -150, "high": 150}, "spare": {"low": 0, "high": 9}, "bent": {"low": -9, "high": 30}}
    path = job(learning={"from": ["records", "self_play"], "held_out": 0}, genes=genes)
    (path.parent / "records").mkdir()
    lines = [f"{WHITE_AHEAD} w - - [1.0]", f'{BLACK_AHEAD} b - - c9 "0-1";']
    (path.parent / "records/a.epd").write_text("\n".join(lines * 40))
    (path.parent / "records/b.pgn").write_text("1. a3 a6 1/2-1/2\n\n1. Sf3 1-0")
    notes = evolve("run", path, "--out", "run").err
    assert "skipped 1 damaged of 82" in notes
    assert "so they evolve by games: bent." in notes
    assert "so they stay as they are: spare." in notes
    assert "these genes" not in evolve("resume", "run", "--set", "generations=2").err  # The survey is kept.
    learnt = read_weights(tmp_path / "run/latest.json").values
    assert learnt["knight_rank"][0] > 0 > learnt["knight_rank"][3]  # The fourth rank, and the first.
    assert learnt["spare"] == 7
    evolve("run", path, "--out", "unbroken", "--set", "generations=2")
    assert (tmp_path / "unbroken/genes.csv").read_text() == (tmp_path / "run/genes.csv").read_text()


def test_an_engine_that_is_silent_at_depth_1_learns_and_its_records_are_counted_one_by_one(evolve, job, tmp_path):
    path = job(learning={"from": "a.csv"})
    change(path.parent / "search.c", "int plies_to_mate =", "if (depth < 2) continue;\nint plies_to_mate =")
    quiet, check = f"{WHITE_AHEAD} b - -,1.0", "4k3/pppp4/8/8/4r3/8/PPPP4/4K3 w - -,0.0"
    (path.parent / "a.csv").write_text("\n".join(["fen,white_result", *[quiet] * 70, "junk", *[check] * 9]))
    warning = evolve("run", path, "--out", "run").err
    assert "skipped 1 damaged of 80 records. Of the others, 70 were quiet enough to use." in warning
    stage = read_weights(tmp_path / "run/champion.json").provenance["stages"][0]
    assert (stage["records"], stage["records_used"], stage["records_skipped"]) == (79, 70, 1)
    assert read_weights(tmp_path / "run/latest.json").values["knight_rank"][0] > 0
    change(path.parent / "search.c", "depth < 2", "depth")
    forget_games()
    assert "the engine gave no score" in evolve("run", path, "--out", "mute", status=2).err


def test_an_engine_that_needs_a_time_beside_its_depth_is_probed_with_it(job):
    path = job(learning="self_play", options=JOB["options"] | {"movetime": 5000})
    change(path.parent / "uci.c", 'starts_with(line, "go")', 'starts_with(line, "go") && strstr(line, "movetime")')
    (stage,) = load_job(path).stages
    records = path.parent / "a.epd"
    records.write_text(f"{WHITE_AHEAD} b - - 1-0")
    (transcript,) = stage.game.read_records(records, load_job(path).start)
    assert isinstance(transcript, bytes)


def test_a_job_that_declares_its_tables_lets_only_those_learn(job):
    options = {"command": "./engine", "tables": {"material": {"phase": ["mg", "eg"], "piece": list("pnbrq")}}}
    (stage,) = load_job(job(options=options, genes=["material", "bent"], learning="self_play")).stages
    assert stage.learning.genes == {"material"}
    assert stage.game.options["depth"] == 3
    assert "tables" not in stage.game.options
