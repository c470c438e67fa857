"""The verdict on a source: its size, the deeper search, and what an export says of it."""

import json
import sys

import pytest

from engine.weights import read_weights
from evolve.games.loading import forget_games
from evolve.jobs.job import load_job
from evolve.run.budget.costs import Prices, stage_cost, verdict_cost
from evolve.run.budget.plan import planned
from evolve.run.budget.schedule import Schedule
from tests.support.programs import library

# It moves a knight, and notes the depth of each search.
ENGINE = """\
import sys
from weights import skill
for line in sys.stdin:
    word, *rest = line.split()
    if word == "position":
        ply = max(len(rest) - 2, 0)
    elif word == "go":
        print(rest[-1], skill, file=open(sys.argv[1], "a"))
        print("info score cp", skill, "\\nbestmove", ["g1f3", "g8f6", "f3g1", "f6g8"][ply % 4], flush=True)
    elif word in ("uci", "isready"):
        print("uciok" if word == "uci" else "readyok", flush=True)
"""
SMALL = {
    "generations": 1,
    "optimizer": {"population": 2},
    "tournament": {"rounds": 1},
    "yardsticks": {"pairs": 1},
    "playoff": {"pairs": 1, "verdict_pairs": 5, "finalists": 0, "past_champions": 0},
}


@pytest.fixture
def job(tmp_path, build_cache, monkeypatch):
    library("chess", "chess")
    (folder := tmp_path / "engine").mkdir()
    (folder / "engine.py").write_text(ENGINE.replace("sys.argv[1]", repr(str(tmp_path / "searches"))))
    (folder / "weights.py").write_text("skill = 5\n")

    def write(limits=(), **keys):
        options = {"command": [sys.executable, "-S", "engine.py"], "opening_moves": 0, "max_moves": 1, **dict(limits)}
        usual = {"game": "uci", "options": options, "source": {"files": ["weights.py"]}, "genes": ["skill"]}
        (folder / "job.yaml").write_text(json.dumps(usual | keys))
        return folder / "job.yaml"

    yield write
    forget_games()


def test_both_sides_of_the_deeper_verdict_search_deeper_and_the_export_reports_it(evolve, job, tmp_path):
    path = job(genes={"skill": {"low": 7, "high": 9, "default": 8}}, **SMALL)
    summary = evolve("run", path, "--out", "run").out
    found = read_weights(tmp_path / "run")
    deep = [line for line in (tmp_path / "searches").read_text().splitlines() if not line.startswith("3 ")]
    assert sorted(deep) == ["5 5"] * 4 + [f"5 {found.values['skill']}"] * 4  # Two pairs, with a move for each side.
    deeper = found.provenance["stages"][0]["deeper_verdict"]
    assert (deeper["opponent"], deeper["options"], deeper["draws"]) == ("defaults", {"depth": 5}, 4)
    unproven = evolve("export", "run/latest.json", "--into", path.parent / "weights.py").out
    assert "nothing is proven" in unproven
    for text in (summary, evolve("export", "run", "--into", path.parent / "weights.py").out):
        assert "With a longer search (depth 5), no gain is proven" in text
        assert "defaults, depth 5" in text


def test_the_deeper_verdict_stops_early_when_the_time_is_up(evolve, job, tmp_path, monkeypatch):
    monkeypatch.setattr(Schedule, "stage_seconds_left", lambda schedule: 0)
    evolve("run", job(genes={"skill": {"low": 7, "high": 9, "default": 8}}, **SMALL), "--out", "run")
    assert read_weights(tmp_path / "run").provenance["stages"][0]["deeper_verdict"]["games"] == 2  # Of 4.


@pytest.mark.parametrize(
    ("limits", "deeper"),
    [
        ({"nodes": 500, "depth": 9}, {"depth": 11, "nodes": 2000}),
        ({"clock": "2+0.02"}, {"clock": "8+0.08"}),
        ({"clock": "40/0:25"}, {"clock": "40/100"}),
    ],
)
def test_every_kind_of_limit_has_a_deeper_search(job, limits, deeper):
    assert load_job(job(limits)).stages[0].deeper_search == deeper


@pytest.mark.parametrize(("minutes", "pairs"), [(10, range(300, 400)), (600, [1000])])
def test_a_budget_gives_a_source_a_verdict_that_means_something(job, minutes, pairs):
    prices = Prices(0.05, 0.05, 0.05, deeper=0.3)
    ((stage, _),) = planned(load_job(job(budget={"time": f"{minutes}m"})), {0: prices})
    assert stage.starts_as_source
    assert stage.settings.playoff.verdict_pairs in pairs
    assert verdict_cost(stage, stage.settings.playoff, prices) <= 0.15 * 60 * minutes
    assert stage_cost(stage, prices) <= 60 * minutes
