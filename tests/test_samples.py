"""What users stored with each released format still opens, whole."""

import base64
import json
import shutil
import zlib
from pathlib import Path

import pytest

from evolve.jobs.job import load_job
from evolve.workers.journal import Journal
from tests.support.inputs import POSITION
from tests.support.runs import champion, rows

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(SAMPLES / "format-1", tmp_path, dirs_exist_ok=True)


def test_a_job(sample):
    job = load_job(sample / "go-job.yaml")
    assert [(stage.settings.optimizer.kind, stage.game.options["size"]) for stage in job.stages] == [
        ("ga", 9),
        ("twins", 13),
        ("cma", 9),
    ]
    assert job.start["capture_1"] == 500


@pytest.mark.parametrize(
    ("game", "stdin", "arguments", "answer"),
    [
        ("go", POSITION, ["--playouts", 0], "6 5"),
        ("tictactoe", "X........", [], "4"),
        ("mastermind", "", ["--secret", "1234"], "1234  4 black 0 white"),
    ],
)
def test_weights(sample, engine, game, stdin, arguments, answer):
    assert engine(stdin, game, "--weights", sample / f"{game}.json", *arguments).out.splitlines()[-1] == answer


@pytest.mark.parametrize("kind", ["ga", "twins", "cma"])
def test_a_run_folder(sample, evolve, kind):
    run = sample / f"run-{kind}"
    stored, history = champion(run), rows(run / "history.csv")
    assert "already finished" in evolve("resume", run).out
    evolve("report", run)
    evolve("export", run, "--output", "exported.json")
    assert json.loads((sample / "exported.json").read_text()) == stored | {"format": 2}
    evolve("resume", run, "--set", "generations=4", "--jobs", 1)
    assert rows(run / "history.csv")[: len(history)] == history
    assert len(rows(run / "history.csv")) == len(history) + 2


def test_a_match_folder(sample, evolve):
    stored = json.loads((sample / "match/result.json").read_text())
    again = json.loads(evolve("match", "run-ga", "zero", "--pairs", 3, "--out", "match", "--json", "--jobs", 1).out)
    assert again.items() >= (stored | {"new_games": 0, "elo": 0}).items()  # It stored a negative Elo for six wins.


def test_a_go_run_and_match_from_an_older_version_of_play(sample, evolve):
    """They go on, and use no game of the old play."""
    shutil.unpack_archive(sample / "go-search.zip", sample)
    history = rows(sample / "go-run/history.csv")
    again = json.loads(evolve("match", "go-run", "zero", "--pairs", 2, "--out", "go-match", "--json", "--jobs", 1).out)
    assert (again["games"], again["new_games"]) == (4, 4)
    evolve("report", "go-run")
    assert "warning" in evolve("resume", "go-run", "--set", "generations=4", "--jobs", 1).err
    longer, resumed = json.loads((sample / "go-after-4-generations.json").read_text()), champion(sample / "go-run")
    assert resumed["weights"].keys() > longer["weights"].keys()
    assert rows(sample / "go-run/history.csv")[: len(history)] == history
    assert len(rows(sample / "go-run/genes.csv")) == 4


@pytest.fixture
def format_2(tmp_path):
    shutil.unpack_archive(SAMPLES / "format-2/run.zip", tmp_path)
    return shutil.copytree(SAMPLES / "format-2", tmp_path, dirs_exist_ok=True)


def test_a_job_and_weights_with_tables(format_2):
    start = load_job(format_2 / "nim.yaml", ["start=nim.json"]).start
    stored = json.loads((format_2 / "nim.json").read_text())["weights"]
    planes = zlib.decompress(base64.b64decode(stored["spare"]["packed"]))
    cells = [int.from_bytes(cell, "little", signed=True) for cell in zip(planes[:5000], planes[5000:], strict=True)]
    assert any(cells)
    assert (start["leaves"].tolist(), start["spare"].ravel().tolist()) == (stored["leaves"], cells)


def test_a_run_folder_with_tables_learning_and_snapshots(format_2, evolve):
    stored, history = champion(format_2 / "run"), rows(format_2 / "run/history.csv")
    assert "finished" in evolve("status", "run").out
    evolve("export", "run", "--output", "exported.json")
    assert json.loads((format_2 / "exported.json").read_text()) == stored
    evolve("resume", "run", "--set", "generations=3", "--jobs", 1)
    assert rows(format_2 / "run/history.csv")[:-1] == history


def test_a_run_folder_with_the_model_of_the_default_optimiser(tmp_path, evolve):
    shutil.unpack_archive(SAMPLES / "format-3.zip", tmp_path)
    history = rows(tmp_path / "darts/run/history.csv")
    evolve("resume", "darts/run", "--set", "budget.games=900")
    assert rows(tmp_path / "darts/run/history.csv")[: len(history)] == history
    longer = champion(tmp_path / "darts/run")
    assert longer["provenance"]["stages"][0]["generations"] > len(history)
    assert longer["weights"] == {"x": pytest.approx(3, abs=0.3), "count": 7, "dart": 20}


def assert_same_end(resumed, unbroken):
    assert resumed["weights"] == unbroken["weights"]
    assert resumed["provenance"]["training_games"] == unbroken["provenance"]["training_games"]
    for stage, released in zip(resumed["provenance"]["stages"], unbroken["provenance"]["stages"], strict=True):
        assert (stage["champion"], stage["playoff"]) == (released["champion"], released["playoff"])


@pytest.mark.parametrize("kind", ["ga", "twins"])
def test_a_killed_run_ends_as_it_would_have_and_plays_no_kept_game_again(evolve, tmp_path, monkeypatch, kind):
    run = shutil.copytree(SAMPLES / "release-0.1", tmp_path, dirs_exist_ok=True) / f"stopped-{kind}"
    bare = shutil.copytree(run, tmp_path / "bare", ignore=shutil.ignore_patterns("games.journal"))
    kept, played, add = set(Journal(run / "games.journal").found), {run: set(), bare: set()}, Journal.add
    for folder in played:

        def count(journal, rows, folder=folder):
            played[folder] |= set(rows)
            add(journal, rows)

        monkeypatch.setattr(Journal, "add", count)
        assert "warning" not in evolve("resume", folder).err
        assert_same_end(champion(folder), json.loads((SAMPLES / f"release-0.1/unbroken-{kind}.json").read_text()))
    assert played[run] == played[bare] - kept
    assert len(played[bare] & kept) >= 80  # The rest rated the release's ladder.


@pytest.mark.usefixtures("build_cache")
@pytest.mark.parametrize("project", ["budget", "learning", "source"])
def test_a_killed_run_with_the_defaults_of_5d118dd_ends_as_it_would_have(evolve, tmp_path, project):
    shutil.unpack_archive(SAMPLES / "release-5d118dd.zip", tmp_path)
    game = tmp_path / project / ("puzzle.py" if project == "source" else "nim.py")
    game.write_text((sound := game.read_text()) + "edited = True\n")
    assert "can't be mixed" in evolve("resume", f"{project}/stopped", status=2).err
    game.write_text(sound)
    evolve("resume", f"{project}/stopped")
    unbroken = json.loads((tmp_path / project / "unbroken.json").read_text())
    assert_same_end(champion(tmp_path / project / "stopped"), unbroken)
