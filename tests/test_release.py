"""Programs that were written for the first release run unchanged, and the runs that it began end as they would have."""

import inspect
import json
import runpy
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest

from engine.conformance import check_game
from evolve.jobs.job import load_job
from evolve.workers.journal import Journal
from tests.support.programs import library, program
from tests.support.runs import champion

RELEASE = Path(__file__).with_name("samples") / "release-0.1"
TINY = ["generations=2", "optimizer.population=4", "yardsticks.pairs=1", "playoff={pairs: 1, verdict_pairs: 1}"]

# What its manual names, with the leading parameters in order. Those after a * are given by name.
DOCUMENTED = {
    "engine.game:Game": "setup",
    "engine.game:Game.play_one": "self players rng",
    "engine.game:Game.play": "self pairings",
    "engine.game:Game.figures": "self player",
    "engine.game:Game.files": "self",
    "engine.game:Game.check_player": "self player",
    "engine.game:Gene": "name low high default kind meaning group step choices frozen",
    "engine.game:Figure": "name value unit",
    "engine.game:Player": "* weights fixed options",
    "engine.game:Setup": "options folder",
    "engine.game:Pairing": "players seed",
    "engine.game:Results": "odds scores margins capped",
    "engine.game:Results.from_scores": "scores",
    "engine.game:Results.from_leads": "leads capped",
    "engine.errors:SettingError": "key problem",
    "engine.conformance:check_game": "game",
    "evolve:train": "job out * overrides jobs quiet",
    "evolve:resume": "folder * generations jobs quiet",
    "evolve:Champion": "* folder weights provenance summary",
}


@pytest.fixture
def release(tmp_path):
    return shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(("name", "parameters"), DOCUMENTED.items(), ids=DOCUMENTED)
def test_a_documented_call_still_fits(name, parameters):
    module, _, path = name.partition(":")
    found = import_module(module)
    for attribute in path.split("."):
        found = getattr(found, attribute)
    in_order, by_name = (words.split() for words in parameters.partition("*")[::2])
    signature = inspect.signature(found)
    assert list(signature.parameters)[: len(in_order)] == in_order
    signature.bind(*in_order, **dict.fromkeys(by_name))


def test_the_manuals_job_and_script(evolve, release, monkeypatch, capsys):
    assert "Its gain over the start" in evolve("run", "docs/nim.yaml").out
    monkeypatch.setattr(sys, "argv", ["docs/train_nim.py"])
    runpy.run_path("docs/train_nim.py", run_name="__main__")
    assert "Its gain over the start" in capsys.readouterr().out
    assert champion(release / "runs/from-python")["weights"] == champion(release / "runs/nim")["weights"]


@pytest.mark.parametrize("example", ["connect_four", "network", "script"])
def test_an_example_trains(evolve, release, example):
    job = release / "examples" / example / "job.yaml"
    if example == "script":
        program("perl", "perl")
    assert check_game(load_job(job).stages[0].game) == []
    evolve("run", job, "--out", "run", *(f"--set={key}" for key in TINY))
    assert champion(release / "run")["provenance"]["training_games"] > 0


@pytest.mark.parametrize(("example", "needs"), [("chess", "toga2"), ("gtp", "gnugo")])
def test_an_engine_takes_its_examples_job(evolve, release, example, needs):
    program(needs, needs)
    if example == "chess":
        library("chess", "chess")
    small = ["--set=options.size=5", "--set=options.opening_moves=1"] if example == "gtp" else ["--set=options.depth=1"]
    job = release / "examples" / example / "job.yaml"
    assert json.loads(evolve("match", "zero", "zero", "--job", job, *small, "--pairs", 1, "--json").out)["games"] == 2


@pytest.mark.parametrize("kind", ["ga", "twins"])
def test_a_killed_run_resumes_to_the_releases_champion_and_plays_no_kept_game_again(evolve, release, monkeypatch, kind):
    run, unbroken = release / f"stopped-{kind}", json.loads((release / f"unbroken-{kind}.json").read_text())
    bare = shutil.copytree(run, release / "bare", ignore=shutil.ignore_patterns("games.journal"))
    kept, played, add = set(Journal(run / "games.journal").found), {run: set(), bare: set()}, Journal.add
    for folder in played:

        def count(journal, rows, folder=folder):
            played[folder] |= set(rows)
            add(journal, rows)

        monkeypatch.setattr(Journal, "add", count)
        assert "warning" not in evolve("resume", folder).err
        resumed = champion(folder)
        assert resumed["weights"] == unbroken["weights"]
        for stage, released in zip(resumed["provenance"]["stages"], unbroken["provenance"]["stages"], strict=True):
            assert (stage["champion"], stage["playoff"]) == (released["champion"], released["playoff"])
    assert played[run] == played[bare] - kept
    assert len(played[bare] & kept) >= 80  # The rest rated the release's ladder.
