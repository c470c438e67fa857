"""Check that a job gives the same champion on one worker, on two, and on a Dask worker with four threads.

The jobs cover compiled games, learning, a plug-in whose sums go through BLAS, and a UCI engine (Toga II).
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from distributed import LocalCluster

from engine.game import Game, Gene, Player, Setup
from evolve.jobs.job import load_job
from evolve.report.progress import Progress
from evolve.run.lifecycle import start_run
from evolve.workers.pools import open_pool

SHORT = ["generations=3", "yardsticks={players: [], pairs: 2}", "playoff={finalists: 2, pairs: 2, verdict_pairs: 4}"]
JOBS = {
    "go": "{game: go, options: {size: 7}, optimizer: {population: 16}}",
    "mastermind": "{game: mastermind, optimizer: {population: 40}}",
    "othello": "{game: othello, learning: {from: self_play}}",
    "numpy": "{game: 'benchmarks.same_champion:Regression', optimizer: {population: 16}}",
    "uci": """{game: uci, options: {command: toga2, depth: 1, restart: true, settings: {Hash: 4}},
        optimizer: {kind: twins, population: 4}, tournament: {rounds: 1},
        genes: {Material: {low: 0, high: 400, default: 100}}}""",
}


class Regression(Game):
    """Its sums are long enough for BLAS to share them among threads."""

    seats, exact = 1, True
    genes = [Gene(f"slope_{number}", -5, 5) for number in range(6)]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._samples = np.random.default_rng(0).standard_normal((100_000, 7))

    def play_one(self, players: Sequence[Player], rng: Random) -> list[float]:
        errors = self._samples @ np.array([*(players[0][gene.name] for gene in self.genes), -1])
        return [-float(errors @ errors)]


def champion(job: Path, workers: int | None, scheduler: str | None) -> bytes:
    folder = Path(tempfile.mkdtemp(dir=job.parent), "run")
    with open_pool(workers, scheduler) as pool:
        start_run(load_job(job, SHORT), folder, pool, Progress(quiet=True))
    return (folder / "champion.json").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", choices=JOBS, default=list(JOBS))
    games, differing = parser.parse_args().games, 0
    cluster = LocalCluster(n_workers=1, threads_per_worker=4, host="127.0.0.1", dashboard_address=None)
    with cluster, tempfile.TemporaryDirectory() as scratch:
        for game in games:
            job = Path(scratch, f"{game}.yaml")
            job.write_text(JOBS[game])
            champions = {champion(job, *where) for where in ((1, None), (2, None), (None, cluster.scheduler_address))}
            differing += len(champions) > 1
            print(f"{game:<10} {'the same champion' if len(champions) == 1 else 'DIFFERENT champions'}", flush=True)
    sys.exit(1 if differing else 0)


if __name__ == "__main__":
    main()
