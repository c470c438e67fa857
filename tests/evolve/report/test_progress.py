"""The line that shows how a run is going."""

from types import SimpleNamespace

import pytest

from evolve.report import progress


def test_a_slow_first_generation_is_not_shown_as_the_workers_start(evolve, toy_job, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    printed = evolve("run", toy_job("generations: 2"), "--jobs", 1).err
    assert "playing generation 0/1" in printed
    assert "starting the workers" not in printed


@pytest.mark.parametrize(("seconds", "rate"), [(0.0005, "2,000 games/s"), (4, "0.25 games/s"), (300, "12 games/h")])
def test_the_rate_has_a_unit_that_suits_the_games(seconds, rate, monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    shown = progress.Progress()
    shown.games_finished(1)
    clock.monotonic = lambda: seconds
    shown.games_finished(1)
    assert capsys.readouterr().err.endswith(f" | {rate}\n")
