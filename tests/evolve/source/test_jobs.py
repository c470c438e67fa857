"""Jobs with a `source`, from the first check to the export."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from engine.weights import read_weights
from evolve.games.loading import forget_games
from evolve.jobs.job import load_job
from evolve.store.stored_job import job_in
from tests.support.programs import SUPPORT, program
from tests.support.runs import champion

pytestmark = pytest.mark.usefixtures("build_cache")

# Its score comes from its own constants, never from the weights that the protocol sends.
PUZZLE = """\
import json, sys
from weights import AIM, scale
for line in sys.stdin:
    score = -sum(abs(cell - 7) for row in AIM for cell in row) - abs(scale - 2)
    print(json.dumps({"scores": [score], "seed": json.loads(line)["seed"]}), flush=True)
"""
WEIGHTS = "AIM = [\n    [ 0,  0],\n    [ 0,  4],\n]\nscale = 0.5  # Real.\n"
JOB = {
    "game": "script",
    "options": {"command": [sys.executable, "-S", "puzzle.py"], "seats": 1},
    "source": {"files": ["weights.py"]},
    "genes": {"AIM": {"low": 0, "high": 20, "step": 3}, "scale": {"low": 0, "high": 4}},
    "generations": 2,
    "optimizer": {"population": 4},
    "tournament": {"rounds": 1},
    "yardsticks": {"pairs": 1},
    "playoff": {"pairs": 1, "verdict_pairs": 1, "finalists": 1},
}
C_FILES = {
    "weights.h": "#define AIM 3\n",
    "score.c": '#include "weights.h"\nint score(void) { return AIM; }\n',
    "main.c": "int getchar(void), printf(const char *, ...), fflush(void *), score(void);\n"
    "int main(void) { for (int c; (c = getchar()) > 0;) if (c == 10)\n"
    'printf("{\\"scores\\": [%d]}\\n", score()), fflush(0); }\n',
    "Makefile": "puzzle: main.o score.o\n\t$(CC) $^ -o $@\n\techo built >> $(BUILD_LOG)\n",  # No rule names weights.h.
}


@pytest.fixture
def job(tmp_path):
    def write(weights=WEIGHTS, **keys):
        (tmp_path / "puzzle.py").write_text(PUZZLE)
        (tmp_path / "weights.py").write_text(weights)
        (tmp_path / "job.yaml").write_text(json.dumps(JOB | keys, indent=1))
        return tmp_path / "job.yaml"

    yield write
    forget_games()


@pytest.fixture
def c_job(job, tmp_path, monkeypatch):
    """An engine in a folder of its own, which its author has built there."""
    program("gcc", "gcc")
    monkeypatch.setenv("BUILD_LOG", str(tmp_path / "builds.log"))
    (tmp_path / "my engine").mkdir()
    for name, text in C_FILES.items():
        (tmp_path / "my engine" / name).write_text(text)
    subprocess.run(["make", "-s"], cwd=tmp_path / "my engine", check=True)
    source = {"root": "my engine", "files": "*.h", "build": "make"}
    return job(source=source, genes={"AIM": {"low": 0, "high": 9}}, options={"command": "./puzzle", "seats": 1})


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def mean_scores(evolve, *arguments):
    standings = json.loads(evolve("match", *arguments, "--pairs", 1, "--json").out)["standings"]
    points = {row["player"]: row["points"] for row in standings}
    return [points[str(player)] for player in arguments[:2]]


def test_genes_take_their_shape_their_kind_and_their_start_from_the_source(job):
    loaded = load_job(job())
    assert [(gene.shape, gene.kind) for gene in loaded.stages[0].genes] == [((2, 2), "integer"), ((), "real")]
    assert loaded.start.plain() == {"AIM": [[0, 0], [0, 4]], "scale": 0.5}


def test_patterns_declare_genes_and_the_other_rules_apply(job):
    weights = "a_pst = [1, 2, 3, 4]\nb_pst = [5, 6]\nc_pst = other()\nvalues = {'P': 100, 'K': BIG}\n"
    genes = {
        "*_pst": {"low": 0, "high": 9},
        "a_pst": {"shape": [2, 2], "default": 0, "high": 20},
        "a_pst[*, 0]": {"frozen": True},
        "values.P": {"low": 0, "high": 200},
    }
    loaded = load_job(job(weights, genes=genes))
    assert loaded.start.plain() == {"a_pst": [[0, 0], [0, 0]], "b_pst": [5, 6], "values.P": 100}
    assert loaded.stages[0].free_count == 5
    assert loaded.stages[0].yardsticks[0].player["a_pst"].tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("shape", [(64,), (3, 64), (64, 2)])
def test_a_mirror_is_the_boards_even_in_a_flat_table_of_pairs(job, shape):
    numbers = np.random.default_rng(1).integers(0, 50, shape) * 2
    loaded = load_job(job(f"pst = {numbers.tolist()}", genes={"pst": {"low": 0, "high": 99, "symmetry": "mirror"}}))
    boards = numbers.reshape(-1, 8, 2 if shape[-1] == 2 else 1)
    assert loaded.start["pst"].tolist() == ((boards + boards[:, ::-1]) / 2).reshape(shape).tolist()
    assert loaded.stages[0].free_count == numbers.size // 2


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"genes": {"AIN": {"low": 0, "high": 9}}},
            "weights.py: no constant or array is named 'AIN'. Did you mean 'AIM'",
        ),
        ({"genes": {"AIM": {"low": 0, "high": 3}}}, "weights.py, line 3: AIM holds 4, which the gene can't take"),
        ({"genes": ["AIM", 3]}, "Give a name or a pattern"),
        ({"genes": {"AIM": {"low": 0, "high": 9, "shape": [3]}}}, "in the source AIM is of shape [2, 2]"),
        ({"genes": {"AIM": {"low": 0, "high": 9}, "AIM.1": {"low": 0, "high": 9}}}, "AIM and AIM.1 share numbers"),
        ({"genes": {"B*": {"low": 0, "high": 9}}}, "no number that can be named"),
        ({"source": {"build": "make"}}, "source.files: missing. Add it, as in 'files: [engine.c]'"),
        ({"source": {"files": "weight.py"}}, "weight.py: can't be read"),
        ({"source": {"files": "../weights.py"}}, "is outside"),
        ({"source": {"files": "weights.py", "root": "nowhere"}}, "is not a folder"),
        ({"source": {"files": "weights.py", "exclude": "w*"}}, "left out of the copies"),
        ({"source": {"files": "weights.py", "build": "make && make install"}}, "no shell runs it"),
        ({"source": {"files": "weights.py", "build": "no-such-compiler"}}, "'no-such-compiler', which is not found"),
        (
            {"source": {"files": "weights.py", "build": "sleep 600", "build_seconds": 0.01}},
            "took longer than the 0.01 s",
        ),
        ({"options": {"command": "cat", "seats": 1}}, "'cat' is not in the engine's folder"),
        ({"options": {"command": "cat"}}, "Give 1"),
        ({"game": "tictactoe", "options": {}}, "runs no program of yours"),
    ],
)
def test_a_bad_job_is_refused_before_any_work(evolve, job, tmp_path, keys, message):
    errors = evolve("run", job(**keys), status=2).err
    assert "job.yaml, line " in errors
    assert message in errors
    assert not (tmp_path / "runs").exists()


def test_a_full_path_to_the_users_own_files_is_refused(evolve, job, tmp_path):
    for setting in (f"source.build=[make, -C, '{tmp_path}']", f"options.command=[python3, '{tmp_path}/puzzle.py']"):
        assert "names your own files" in evolve("check", job(), "--set", setting, status=2).err


def test_a_run_is_exported_and_then_resumed_as_if_it_had_never_stopped(evolve, job, tmp_path):
    evolve("run", job(), "--out", "whole", "--set", "generations=3")
    evolve("run", job(), "--out", "runs/parts")
    assert (tmp_path / "weights.py").read_text() == WEIGHTS
    evolve("export", "runs/parts", "--into", "weights.py")
    exec((tmp_path / "weights.py").read_text(), written := {})
    assert {name: written[name] for name in JOB["genes"]} == champion(tmp_path / "runs/parts")["weights"]
    tuned, original = mean_scores(evolve, "runs/parts", "defaults")
    assert tuned > original == -25.5
    assert mean_scores(evolve, "runs/parts", "defaults", "--job", "job.yaml") == [tuned, tuned]
    shutil.copytree(tmp_path / "runs/parts", tmp_path / "runs/adopted")
    (tmp_path / "job.yaml").write_text(json.dumps(JOB | {"generations": 3}))
    for folder, *how in (("runs/parts", "--set", "generations=3"), ("runs/adopted", "--job", "job.yaml")):
        assert "changed" not in evolve("resume", folder, *how).err
        assert champion(tmp_path / folder)["weights"] == champion(tmp_path / "whole")["weights"]


def test_a_resume_notices_other_code_and_refuses_another_shape(evolve, job, tmp_path):
    evolve("run", job(generations=1), "--out", "run")
    (tmp_path / "weights.py").write_text(WEIGHTS.replace("[ 0,  4],", ""))
    assert "line 1: AIM is of shape [1, 2]" in evolve("resume", "run", "--set", "generations=2", status=2).err
    (tmp_path / "weights.py").write_text(WEIGHTS + "other = 1\n")
    assert "a change to the engine's" in evolve("resume", "run", "--set", "generations=2", status=2).err
    (tmp_path / "weights.py").unlink()
    assert job_in(tmp_path / "run").start["scale"] == 0.5  # As a report needs it.


def test_a_copy_has_no_runs_and_an_edit_reaches_no_command_that_has_begun(evolve, job, tmp_path):
    evolve("run", job(generations=1), "--out", "results/first")
    evolve("match", "results/first", "defaults", "--pairs", 1, "--out", "results/match")
    (tmp_path / "alias.py").symlink_to("weights.py")
    (tmp_path / "loop").symlink_to(".")
    loaded = load_job(job(), probe=True)
    (tmp_path / "puzzle.py").write_text("half an edit")
    build = loaded.stages[0].game.builds.of(loaded.start.of(loaded.stages[0].genes, {"scale": 3}))
    files = {path.name: path.read_text() for path in build.folder.rglob("*") if path.is_file()}
    assert files.keys() == {"job.yaml", "puzzle.py", "weights.py", "alias.py"}
    assert (files["puzzle.py"], files["alias.py"]) == (
        PUZZLE,
        "AIM = [\n    [0, 0],\n    [0, 4],\n]\nscale = 3.0  # Real.\n",
    )


def test_an_engine_of_many_files_is_built_once_a_player_by_its_own_makefile(evolve, c_job, tmp_path):
    before = contents(tmp_path / "my engine")
    for aim in (5, 8):
        (tmp_path / f"{aim}.json").write_text(json.dumps({"format": 1, "game": "script", "weights": {"AIM": aim}}))
    assert mean_scores(evolve, "5.json", "8.json", "--job", c_job) == [5, 8]
    builds = (tmp_path / "builds.log").read_text().count("built")
    assert builds == 1 + 3 + 3  # The author's, the trial's, and those of the start and the two players.
    assert contents(tmp_path / "my engine") == before
    assert "add the command that does so" in evolve("check", c_job, "--set", "source.build=null", status=2).err


def test_a_failed_build_shows_the_compilers_words_and_is_never_scored(evolve, c_job, tmp_path):
    with (tmp_path / "my engine/weights.h").open("a") as header:
        header.write("#if AIM != 3\n#error only three will do\n#endif\n")
    assert "#error only three will do" in evolve("run", c_job, "--set", "genes.AIM.default=4", status=2).err
    errors = evolve("run", c_job, "--out", "run", "--set", "genes.AIM.step=9", status=1).err
    assert "#error only three will do" in errors
    assert {read_weights(tmp_path / "run/failed-seat-1.json").values["AIM"]} < set(range(10)) - {3}
    assert not (tmp_path / "run/champion.json").exists()


def test_each_seat_of_a_gtp_game_runs_its_own_players_numbers(evolve, job, tmp_path):
    shutil.copy(SUPPORT / "source_gtp.py", tmp_path)
    options = {"command": [sys.executable, "-S", "source_gtp.py"], "size": 5, "komi": 0.5, "opening_moves": 0}
    path = job(game="gtp", options=options, source={"files": "source_gtp.py"}, genes={"ROWS": {"low": 0, "high": 2}})
    result = json.loads(evolve("match", "defaults", "zero", "--job", path, "--pairs", 2, "--json").out)
    assert result["score"] == 1
