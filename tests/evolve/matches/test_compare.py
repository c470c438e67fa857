import json
import shutil
from pathlib import Path

import pytest

from tests.support.programs import SUPPORT
from tests.support.runs import SMALL_PLAYOFF, champion, rows

OLD_RUNS = Path(__file__).parents[2] / "samples/format-1"


@pytest.fixture
def run(evolve, tmp_path):
    def train(name, game, *lines):
        usual = [f"game: {SUPPORT / 'rated_games.py'}:{game}", "yardsticks: {every: 5, pairs: 2}", SMALL_PLAYOFF]
        (tmp_path / "job.yaml").write_text("\n".join([*usual, "optimizer: {population: 32}", *lines]))
        evolve("run", "job.yaml", "--out", name)

    return train


@pytest.fixture
def no_plot(monkeypatch):
    monkeypatch.setattr("evolve.report.charts.write_image", lambda figure, output: None)


def test_runs_are_put_on_one_scale_and_the_stronger_champion_is_named(evolve, run, tmp_path):
    steady = "stages: [{optimizer: {selection: truncation}}]"  # The default would climb beyond what games can measure.
    run("short", "Tug", "generations: 3", steady)
    run("long", "Tug", "generations: 45", "genes: {elo: {default: 100}}", steady)
    result = json.loads(evolve("compare", "short", "long", "--json", "--output", "plots/both.svg").out)
    assert (result["stronger"], result["verdict"]) == ("long", "The champion of long is stronger.")
    assert result["verdict"] in (tmp_path / "plots/both.svg").read_text()
    short, long = (champion(tmp_path / name)["weights"]["elo"] for name in ("short", "long"))
    (duel,), (start, *_, last) = result["champions"], result["runs"][1]["snapshots"]
    assert duel["elo_low"] < short - long < duel["elo_high"]
    assert start["elo_low"] < 100 < start["elo_high"]
    assert last["elo_low"] < long < last["elo_high"]
    assert last["games"] == int(rows(tmp_path / "long/history.csv")[-1]["games"])


@pytest.mark.usefixtures("no_plot")
def test_equal_champions_cannot_be_told_apart(evolve, run, tmp_path):
    run("a", "Tug", "generations: 2", "options: {ceiling: 0}")
    run("b", "Tug", "generations: 2", "seed: 2")
    (tmp_path / "b/champion.json").unlink()
    printed = evolve("compare", "a", "b", "--pairs", 50)
    assert "The games can't tell which champion is stronger: a or b." in printed.out
    assert "b ended its training with other options. All the games here have ceiling 0." in printed.err


@pytest.mark.usefixtures("no_plot")
def test_more_pairs_are_not_advised_where_they_cannot_help(evolve, run, tmp_path):
    run("a", "Expected", "generations: 2")
    run("b", "Expected", "generations: 2", "seed: 2")
    printed = evolve("compare", "a", "b", "--pairs", 20)
    assert "20 pairs count as only one" in printed.err
    assert "can't tell which champion is stronger: a or b.\n" in printed.out
    shutil.copytree(tmp_path / "a", tmp_path / "copy")
    assert "they have the same weights" in evolve("compare", "a", "copy", "--pairs", 2).out


@pytest.mark.usefixtures("no_plot")
def test_puzzles_are_compared_by_reward_and_bad_input_is_refused(evolve, run, tmp_path):
    for name, generations in (("a", 1), ("b", 6), ("c", 3)):
        run(name, "Climb", f"generations: {generations}")
    result = json.loads(evolve("compare", "a", "b", "c", "--pairs", 5, "--json").out)
    heights = [champion(tmp_path / name)["weights"]["height"] for name in "ab"]
    assert result["verdict"] == "The champion of b is the strongest."
    assert result["champions"][0]["reward"] == pytest.approx(heights[0] - heights[1])
    run("other", "Tug", "generations: 1")
    for arguments, problem in [
        (["a"], "from 2 to 20 runs"),
        (["a", "./a"], "given twice"),
        (["a", "nowhere"], "not a run folder"),
        (["a", "other"], "trained tug, not climb"),
        (["a", "b", "--output", "plot.gif"], ".png or .svg"),
    ]:
        assert problem in evolve("compare", *arguments, status=2).err


@pytest.mark.usefixtures("no_plot")
def test_runs_from_before_snapshots_use_the_weights_that_they_kept(evolve, tmp_path):
    shutil.copytree(OLD_RUNS, tmp_path, dirs_exist_ok=True)
    evolve("resume", "run-twins", "--set", "generations=3")
    result = json.loads(evolve("compare", "run-ga", "run-twins", "--pairs", 10, "--json").out)
    old, extended = ([snapshot["role"] for snapshot in run["snapshots"]] for run in result["runs"])
    assert old == ["the start", "generation 0", "generation 1", "the champion"]
    assert extended == ["the start", "generation 0", "generation 1", "generation 2", "the champion"]
