import json
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import ANY

from tests.support.runs import PATIENCE, champion, everything_but_times, line_count, start, wait_until


def status_of(evolve, folder="run"):
    return json.loads(evolve("status", folder, "--json").out)


def files_in(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def test_a_run_is_followed_while_it_lives_once_it_is_killed_and_at_its_end(evolve, small_job, tmp_path):
    job, run = small_job("options: {log: true}"), tmp_path / "run"
    (tmp_path / "hold").write_text("400")
    process = start("run", job, "--out", run, "--jobs", 1)
    try:
        wait_until(lambda: line_count(tmp_path / "games.log") >= 400)
        live = status_of(evolve)
    finally:
        process.kill()
        process.communicate(timeout=PATIENCE)
    assert (live["state"], live["generations"], live["next"]) == ("running", 12, "evolve report run --watch")
    assert live["generation"] == line_count(run / "history.csv") - 1 > 0
    assert live["rating"]["unit"] == "Elo"
    before = files_in(run)
    assert status_of(evolve)["state"] == "stopped"
    assert "evolve resume run" in evolve("status", "run").out
    assert files_in(run) == before
    (tmp_path / "hold").unlink()
    evolve("resume", "run")
    ended, provenance = status_of(evolve), champion(run)["provenance"]
    assert (ended["state"], ended["games"], ended["seconds_left"]) == ("finished", provenance["games"], 0)
    assert ended["rating"]["value"] == provenance["stages"][0]["verdict"][0]["elo"]
    evolve("run", job, "--out", "unwatched")
    assert everything_but_times(run) == everything_but_times(tmp_path / "unwatched")


def test_failures_are_told_and_outlast_a_resume(evolve, small_job, tmp_path):
    evolve("run", small_job("options: {trouble: raise}"), "--out", "failed", status=1)
    assert "fell off the wall" in evolve("status", "failed").out
    evolve("run", small_job("generations: 1", "options: {trouble: raise once}"), "--out", "run")
    evolve("resume", "run", "--set", "generations=2")
    failures = status_of(evolve)["failures"]
    assert (failures["games_retried"], failures["error"]) == (1, None)


def test_an_old_run_a_damaged_one_and_no_run(evolve, small_job, tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "samples/format-1/run-ga", tmp_path / "old")
    assert status_of(evolve, "old")["state"] == "finished"
    evolve("run", small_job("generations: 2"), "--out", "run")
    for name in ("status.json", "checkpoint.npz"):
        (tmp_path / "run" / name).write_text("{")
    assert status_of(evolve)["generation"] == 2
    evolve("run", small_job("stages: [{generations: 1}, {generations: 1}]"), "--out", "staged")
    whole = status_of(evolve, "staged")
    for checkpoint in (tmp_path / "staged").glob("checkpoint*.npz"):
        checkpoint.unlink()
    assert status_of(evolve, "staged") == whole | {"state": "finished", "seconds": ANY}
    (tmp_path / "staged/champion.json").unlink()
    assert status_of(evolve, "staged")["stage"] == 1
    assert "is not a run folder" in evolve("status", ".", status=2).err


def test_it_imports_nothing_slow():
    slow = {"numba", "scipy", "matplotlib", "pydantic", "joblib", "deap"}
    script = f"import sys, evolve.cli.app, evolve.report.status; print({slow} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
