import os
import subprocess
import sys

import pytest

from engine.game import Pairing, Player
from evolve.errors import RunError
from evolve.games.loading import GameSpec, load_game
from evolve.workers.pools import open_pool
from evolve.workers.runner import GameRunner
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


def test_a_worker_that_starts_after_an_edit_plays_no_game_of_the_new_rules(toy_job, tmp_path):
    toy_job()
    spec, games = GameSpec.of("toy_game.py:Darts", {}, tmp_path), [Pairing((Player(fixed="blind"),) * 2, 1)]
    load_game(spec)
    (game := tmp_path / "toy_game.py").write_text(game.read_text().replace("12.0", "13.0"))
    with open_pool(1) as pool, pytest.raises(RunError, match=r"different code .*toy_game\.py"):
        GameRunner(pool).play(spec, games)


def test_the_folder_of_large_tables_goes_when_the_trainer_is_killed():
    store = "from evolve.workers.shipping import FolderStore; store = FolderStore(); store.put('a', b'')"
    trainer = f"{store}; print(store.folder, flush=True); import os; os.kill(os.getpid(), 9)"
    done = subprocess.run([sys.executable, "-c", trainer], capture_output=True, text=True)
    assert "yenilmez-" in done.stdout
    wait_until(lambda: not os.path.exists(done.stdout.strip()))
