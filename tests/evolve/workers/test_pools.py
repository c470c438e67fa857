import pytest

from tests.support.runs import PATIENCE, champion, everything_but_times, line_count, start, survivors, wait_until


@pytest.mark.real_worker
@pytest.mark.parametrize("kind", ["ga", "twins", "cma"])
def test_one_worker_and_two_give_the_same_run(evolve, small_job, tmp_path, kind):
    job = small_job(f"optimizer: {{kind: {kind}, population: 16}}", "tournament: {opponents: blind, past_champions: 2}")
    for jobs in (1, 2):
        evolve("run", job, "--jobs", jobs, "--out", jobs)
    evolve("run", job, "--jobs", 1, "--out", "other", "--set", "seed=2")
    assert everything_but_times(tmp_path / "1") == everything_but_times(tmp_path / "2")
    assert champion(tmp_path / "1")["weights"] != champion(tmp_path / "other")["weights"]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("killed", [True, False])
def test_no_process_outlives_the_run(evolve, small_job, tmp_path, jobs, killed):
    job = small_job("options: {trouble: spawn once}", f"generations: {10**6 if killed else 2}")
    process = start("run", job, "--out", "run", "--jobs", jobs)
    if killed:
        wait_until(lambda: line_count(tmp_path / "run/history.csv") > 2)
        assert any("time.sleep" in " ".join(command) for command in survivors(process))
        process.kill()
    process.communicate(timeout=PATIENCE)
    wait_until(lambda: not survivors(process))
