"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import engine
from tests.support.programs import SUPPORT, library
from tests.support.runs import PATIENCE, champion, everything_but_times, line_count, start, wait_until

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.launch("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        wait_until(lambda: (folder / "scheduler.json").exists() and line_count(folder / "scheduler.json") > 3)
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]

    def launch(self, *arguments, **variables):
        environment = {**os.environ, "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0", **variables}
        with (self.folder / "dask.log").open("ab") as log:
            self.processes.append(
                subprocess.Popen(
                    [*DASK, *arguments, *LOOPBACK], cwd=self.folder, env=environment, stderr=log, start_new_session=True
                )
            )

    def add_workers(self, count, nanny="--no-nanny", threads=1, **variables):
        def registered():
            return (self.folder / "dask.log").read_text().count("Registered to")

        wanted = registered() + count
        for _ in range(count):
            self.launch("worker", self.address, "--nthreads", str(threads), nanny, **variables)
        wait_until(lambda: registered() >= wanted)


@pytest.fixture
def cluster(tmp_path):
    library("distributed", "cluster")
    cluster = Cluster(tmp_path)
    yield cluster
    for process in cluster.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_a_cluster_gives_the_local_champion_even_if_a_worker_is_killed(evolve, toy_job, tmp_path, cluster):
    cluster.add_workers(2)
    job = toy_job("options: {seconds: 0.001, log: true}", "playoff: {pairs: 4, verdict_pairs: 10}")
    evolve("run", job, "--out", "calm", "--set", f"scheduler={cluster.address}")
    players = {int(line.split()[0]) for line in (tmp_path / "games.log").read_text().splitlines()}
    assert players == {worker.pid for worker in cluster.processes[1:]}
    (tmp_path / "hold").write_text(str(2 * line_count(tmp_path / "games.log") - 50))
    run = start("run", job, "--out", "shaken", "--scheduler", cluster.address)
    wait_until(lambda: line_count(tmp_path / "shaken/history.csv") > 3)
    cluster.processes[1].kill()
    (tmp_path / "hold").unlink()
    errors = run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == 0, errors
    evolve("run", job, "--out", "local")
    assert everything_but_times(tmp_path / "calm") == everything_but_times(tmp_path / "local")
    assert everything_but_times(tmp_path / "shaken") == everything_but_times(tmp_path / "local")


UNSAFE_FOR_THREADS = """
import random, time
from learning_game import Nim

class Unsafe(Nim):
    def piles(self, players, rng):
        random.seed(rng.random())
        time.sleep(0.002)
        return super().piles(players, random)
"""


def test_a_worker_with_threads_plays_and_learns_as_a_local_one_does(evolve, tmp_path, cluster):
    cluster.add_workers(1, "--nanny", threads=3)
    shutil.copy(SUPPORT / "learning_game.py", tmp_path)
    (tmp_path / "unsafe.py").write_text(UNSAFE_FOR_THREADS)
    job = {"game": "unsafe.py:Unsafe", "options": {"padding": 20_000}, "generations": 4, "learning": "self_play"}
    job |= {"tournament": {"rounds": 6}, "yardsticks": {"pairs": 2}, "playoff": {"pairs": 2, "verdict_pairs": 2}}
    (tmp_path / "job.yaml").write_text(json.dumps(job))
    evolve("run", "job.yaml", "--out", "cluster", "--scheduler", cluster.address)
    evolve("run", "job.yaml", "--out", "local")
    assert everything_but_times(tmp_path / "cluster") == everything_but_times(tmp_path / "local")


def test_a_game_that_always_kills_its_worker_ends_in_an_error(evolve, toy_job, cluster):
    cluster.add_workers(2, "--nanny")
    job = toy_job("options: {trouble: die, one_in: 20}")
    run = start("run", job, "--out", "run", "--scheduler", cluster.address)
    errors = run.communicate(timeout=2 * PATIENCE)[1]
    assert run.returncode == 1
    assert "failed 3 times: it killed every worker" in errors


def test_a_cluster_that_loses_every_worker_ends_in_an_error(evolve, toy_job, cluster, monkeypatch):
    monkeypatch.setattr("evolve.workers.cluster.PATIENCE_SECONDS", 2)
    cluster.add_workers(1)
    errors = evolve("run", toy_job("options: {trouble: die}"), "--scheduler", cluster.address, status=1).err
    assert "has had no worker" in errors


def test_a_worker_with_different_code_is_refused(evolve, toy_job, tmp_path, cluster):
    changed = tmp_path / "changed"
    for package in ("engine", "evolve"):
        shutil.copytree(Path(engine.__file__).parents[1] / package, changed / package)
    with (changed / "engine/go/rules/board.py").open("a") as rules:
        rules.write("# Changed.\n")
    cluster.add_workers(1)
    cluster.add_workers(1, PYTHONPATH=str(changed))
    assert (
        "is refused: it runs different code" in evolve("run", toy_job(), "--scheduler", cluster.address, status=1).err
    )


def test_a_script_ends_with_its_run_and_the_next_run_gets_its_new_code(evolve, tmp_path, cluster):
    cluster.add_workers(1)
    script = (
        "import json\nfor line in open(0): print(json.dumps({'scores': [%d * json.loads(line)['players'][0]['a']]}))"
    )
    options = {"command": [sys.executable, "-u", "game.py"], "seats": 1}
    job = {"game": "script", "options": options, "generations": 2, "genes": {"a": {"low": -1, "high": 1}}}
    (tmp_path / "job.yaml").write_text(json.dumps(job | {"optimizer": {"population": 8}}))
    for sign in (1, -1):
        (tmp_path / "game.py").write_text(script % sign)
        evolve("run", "job.yaml", "--out", f"run{sign}", "--scheduler", cluster.address)
        assert sign * champion(tmp_path / f"run{sign}")["weights"]["a"] > 0
        wait_until(lambda: not psutil.Process(cluster.processes[1].pid).children())


def test_a_worker_builds_the_players_of_a_source_for_itself(evolve, tmp_path, tmp_path_factory, cluster, build_cache):
    own_cache = tmp_path_factory.mktemp("worker")
    cluster.add_workers(1, YENILMEZ_BUILD_CACHE=str(own_cache))
    (tmp_path / "engine").mkdir()
    log = f"print(__file__, file=open({str(tmp_path / 'copies')!r}, 'a'), flush=True)"
    game = f"AIM = [1, 2]\n{log}\n" + "for _ in open(0): print('{\"scores\": [%d]}' % sum(AIM))"
    (tmp_path / "engine/game.py").write_text(game)
    options = {"command": [sys.executable, "-uS", "game.py"], "seats": 1}
    job = {"game": "script", "options": options, "source": {"root": "engine", "files": "game.py"}, "generations": 2}
    genes = {"AIM": {"low": 0, "high": 99}}
    (tmp_path / "job.yaml").write_text(json.dumps(job | {"genes": genes, "optimizer": {"population": 4}}))
    evolve("run", "job.yaml", "--out", "remote", "--scheduler", cluster.address)
    copies = [Path(copy) for copy in set((tmp_path / "copies").read_text().splitlines())]
    assert sum(copy.is_relative_to(own_cache) for copy in copies) > sum(c.is_relative_to(build_cache) for c in copies)
    evolve("run", "job.yaml", "--out", "local")
    assert champion(tmp_path / "remote")["weights"] == champion(tmp_path / "local")["weights"] != {"AIM": [1, 2]}
