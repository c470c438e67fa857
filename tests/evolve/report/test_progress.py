"""The line that shows how a run is going."""

from evolve.report import progress


def test_a_slow_first_generation_is_not_shown_as_the_workers_start(evolve, toy_job, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    printed = evolve("run", toy_job("generations: 2"), "--jobs", 1).err
    assert "playing generation 1/2" in printed
    assert "starting the workers" not in printed
