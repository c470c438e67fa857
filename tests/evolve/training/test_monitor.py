"""The measuring of a run: what it costs, what it keeps, and that it changes nothing."""

import shutil
from collections import Counter
from itertools import pairwise

import pytest

from evolve.jobs.job import load_job
from evolve.stats.seeds import Stream
from evolve.store.history import History
from evolve.training.monitor import measuring_games
from evolve.training.snapshots import spacing, thinned
from tests.support.runs import SMALL_PLAYOFF, champion


def snapshots(run):
    return sorted(path.name for path in (run / "snapshots").iterdir())


@pytest.mark.parametrize("population", [4, 64])
def test_the_added_games_are_at_most_a_tenth_and_are_foreseen(evolve, toy_job, tmp_path, population):
    job = toy_job("options: {log: true}", "generations: 21", f"optimizer: {{population: {population}}}", SMALL_PLAYOFF)
    evolve("run", job, "--out", "run")
    uses = Counter(Stream(int(line.split()[1]) % 16) for line in (tmp_path / "games.log").read_text().splitlines())
    added = uses[Stream.PANEL] + uses[Stream.RATING]
    assert 0.07 < added / (added + uses[Stream.TRAINING] + uses[Stream.YARDSTICK]) <= 0.1
    foreseen = measuring_games(load_job(job).stages[0], 21)
    assert 0.95 * foreseen < added + uses[Stream.YARDSTICK] <= foreseen
    *_, last = History(tmp_path / "run").entries()
    assert {match[1] for match in last.notes["matches"] if match[0] == 20} == {-1, 4, 12, 16}


def test_the_added_games_never_change_the_champion(evolve, toy_job, tmp_path):
    job = toy_job("tournament: {past_champions: 2}", SMALL_PLAYOFF)
    for share in (0, 0.5):
        evolve("run", job, "--out", share, "--set", f"yardsticks.share={share}")
    without, with_many = (champion(tmp_path / name) for name in ("0", "0.5"))
    assert without["weights"] == with_many["weights"]
    assert without["provenance"]["stages"] == with_many["provenance"]["stages"]
    assert without["provenance"]["games"] < with_many["provenance"]["games"]


def test_snapshots_are_thinned_alike_across_a_stop_and_a_lost_one_is_survived(evolve, toy_job, tmp_path, monkeypatch):
    monkeypatch.setattr("evolve.training.snapshots.MAX_SNAPSHOT_WEIGHTS", 6 * 4)
    job = toy_job("generations: 16", "yardsticks: {every: 1, pairs: 5}", SMALL_PLAYOFF)
    evolve("run", job, "--out", "long")
    evolve("run", job, "--out", "stopped", "--set", "generations=9")
    shutil.copytree(tmp_path / "stopped", tmp_path / "robbed")
    evolve("resume", "stopped", "--set", "generations=16")
    long, stopped = ([entry.notes for entry in History(tmp_path / run).entries()] for run in ("long", "stopped"))
    assert long == stopped
    assert snapshots(tmp_path / "long") == snapshots(tmp_path / "stopped")
    assert len(snapshots(tmp_path / "long")) == 6
    assert {"stage-0-start.json", "stage-0-generation-15.json"} < set(snapshots(tmp_path / "long"))
    shutil.rmtree(tmp_path / "robbed/snapshots")
    assert "a snapshot is lost" in evolve("resume", "robbed", "--set", "generations=16").err
    assert champion(tmp_path / "robbed")["weights"] == champion(tmp_path / "long")["weights"]


@pytest.mark.parametrize(("weights", "count"), [(10, 32), (1_000_000, 30), (10_000_000, 3)])
def test_a_very_long_run_keeps_few_snapshots_and_no_long_gap(weights, count):
    kept, taken = [-1], [number for number in range(100_000) if number % spacing(number) == 0]
    for generation in taken:
        kept = thinned([*kept, generation], weights)
    assert len(taken) < 800
    assert (len(kept), kept[0], kept[-1]) == (count, -1, taken[-1])
    assert max(later - earlier for earlier, later in pairwise(kept)) < 4 * 100_000 / count
