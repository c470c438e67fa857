import re

import pytest

from tests.support.runs import champion
from tests.support.toy_game import PLUG_IN


@pytest.mark.parametrize(
    ("step", "chance", "finding"),
    [
        pytest.param(1, "rng.random()", "no problem found", marks=pytest.mark.real_worker),
        (0.1, "rng.random()", "round to nothing: size (±0.1)"),
        (1, "random.random()", "play doesn't repeat"),
        (1, "players[0]['size']", "the openings all give one game"),
    ],
)
def test_check_finds_what_would_waste_a_run(evolve, tmp_path, step, chance, finding):
    (tmp_path / "mine.py").write_text(PLUG_IN.format(step=step, chance=chance))
    (tmp_path / "job.yaml").write_text("game: mine.py:Mine\noptimizer: twins")
    printed = evolve("check", "job.yaml", status=0 if finding == "no problem found" else 1).out
    assert finding in printed
    assert len(printed.splitlines()) == 3
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    "lines", [[], ["seat: 2", "tournament: {opponents: [blind]}"], ["tournament: {pairing: round_robin}"]]
)
def test_check_foresees_the_games_of_a_run(evolve, toy_job, tmp_path, lines):
    job = toy_job("options: {seconds: 0.0002}", "playoff: {pairs: 5, verdict_pairs: 20}", *lines)
    games, time = re.search(r"about ([\d,]+) games.*about (\d+:\d\d:\d\d)", evolve("check", job).out, re.S).groups()
    evolve("run", job, "--out", "run", "--jobs", 1)
    assert int(games.replace(",", "")) == pytest.approx(champion(tmp_path / "run")["provenance"]["games"], rel=0.3)
    assert time != "0:00:00"
