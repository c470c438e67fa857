import threading

import pytest

from evolve.workers.pools import ProcessPoolExecutor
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


def test_a_stop_just_after_a_task_is_handed_out_kills_no_thread(monkeypatch):
    """Ctrl-C may come at that moment. A callback is sure to, since it runs in the thread that would queue the task."""
    monkeypatch.setattr(threading, "excepthook", (failures := []).append)
    executor = ProcessPoolExecutor(1)

    def hand_out_and_stop(_):
        executor.submit(int)
        executor.shutdown(wait=False, kill_workers=True)

    first = executor.submit(int)
    manager = executor._executor_manager_thread
    first.add_done_callback(hand_out_and_stop)
    manager.join(PATIENCE)
    assert (manager.is_alive(), failures) == (False, [])
