"""The weights of a run that has no sound champion."""

import json
from signal import SIGINT, raise_signal

from evolve.training.stage import StageTraining
from tests.support.runs import SMALL_PLAYOFF, champion, rows


def test_a_stopped_run_gives_its_latest_weights_with_a_note(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 2", SMALL_PLAYOFF), "--out", "run")
    (tmp_path / "run/champion.json").unlink()
    latest = json.loads((tmp_path / "run/latest.json").read_text())
    assert evolve("export", "run", "--output", "out.json").err.count("its latest weights are used") == 1
    assert json.loads((tmp_path / "out.json").read_text()) == latest
    evolve("match", "run", "zero", "--pairs", 1)
    evolve("run", toy_job("generations: 1", "start: run", SMALL_PLAYOFF), "--out", "next")
    assert champion(tmp_path / "next")["provenance"]["start"] == latest["provenance"]


def test_so_does_one_that_was_stopped_as_it_was_extended(evolve, toy_job, tmp_path, monkeypatch):
    evolve("run", toy_job("generations: 2", SMALL_PLAYOFF), "--out", "run")
    advance, left = StageTraining.advance, iter(range(6, -1, -1))
    with monkeypatch.context() as patch:
        patch.setattr("evolve.run.trainer._CHECKPOINT_SECONDS", 1e9)
        patch.setattr(StageTraining, "advance", lambda it: advance(it) if next(left) else raise_signal(SIGINT))
        evolve("resume", "run", "--set", "generations=99", status=130)
    assert "its latest weights are used" in evolve("export", "run", "--output", "out.json").err
    games = json.loads((tmp_path / "out.json").read_text())["provenance"]["training_games"]
    assert games == int(rows(tmp_path / "run/history.csv")[7]["games"])
    evolve("resume", "run", "--set", "generations=3")  # That is where its checkpoint is.
    assert "latest" not in evolve("export", "run", "--output", "out.json").err
    assert json.loads((tmp_path / "out.json").read_text()) == champion(tmp_path / "run")


def test_a_truncated_champion_is_rebuilt(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 2", SMALL_PLAYOFF), "--out", "run")
    path = tmp_path / "run/champion.json"
    whole = path.read_bytes()
    path.write_bytes(whole[:100])
    assert "evolve resume run" in evolve("export", "run", "--output", "out.json", status=2).err
    evolve("resume", "run")
    assert path.read_bytes() == whole
