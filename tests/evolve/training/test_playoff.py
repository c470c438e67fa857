from tests.support.runs import champion
from tests.support.toy_game import TARGET


def test_a_start_that_nothing_beats_stays_champion(evolve, toy_job, tmp_path):
    (tmp_path / "best.json").write_text(str({"format": 1, "game": "darts", "weights": TARGET}).replace("'", '"'))
    printed = evolve("run", toy_job("start: best.json", "generations: 2"), "--jobs", 1, "--out", "run")
    assert "Nothing beat the start" in printed.out
    assert champion(tmp_path / "run")["weights"] == TARGET
