"""The trainer's time and memory at ten times the population, the genes or the generations.

The game only reads its weights, so nearly all that is measured is the trainer. Each run has a process of its own.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.workers import peak_megabytes
from engine.game import Game, Pairing, Results, Setup
from engine.genes import Gene
from evolve.jobs.job import load_job
from evolve.report.progress import Progress
from evolve.run.lifecycle import start_run
from evolve.workers.pools import LocalPool

BASE = {"optimizer.population": 256, "options.genes": 1000, "generations": 50}


class LargerSumWins(Game):
    name = "sums"

    def __init__(self, setup: Setup) -> None:
        self.options = setup.options
        self.genes = [Gene(f"gene_{n}", -100, 100, step=1) for n in range(setup.options["genes"])]

    def play(self, pairings: Sequence[Pairing]) -> Results:
        sums = [[seat.weights.vector.sum() if seat.weights else 0 for seat in players] for players, _ in pairings]
        return Results.from_leads([first - second for first, second in sums], [False] * len(sums))


def measure(kind: str, sizes: dict[str, int]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "job.yaml")
        path.write_text(f"game: benchmarks.scaling:LargerSumWins\noptimizer: {kind}\n")
        began = time.process_time()
        job = load_job(path, [f"{key}={size}" for key, size in sizes.items()])
        start_run(job, Path(scratch, "run"), LocalPool(1), Progress(quiet=True))
        return time.process_time() - began, peak_megabytes()


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for kind in ("ga", "twins"):
            base_seconds, base_megabytes = fresh.submit(measure, kind, BASE).result()
            print(f"{kind}, {BASE}: {base_seconds:.1f} CPU-seconds, {base_megabytes:.0f} MB", flush=True)
            for key, size in BASE.items():
                seconds, megabytes = fresh.submit(measure, kind, BASE | {key: 10 * size}).result()
                growth = (
                    f"{seconds / base_seconds:.1f} times the time, {megabytes / base_megabytes:.1f} times the memory"
                )
                print(f"  ten times {key}: {growth} ({megabytes:.0f} MB)", flush=True)


if __name__ == "__main__":
    main()
