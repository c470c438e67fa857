"""Training games a second with one worker and with two, the trainer's own share of a run, and peak memory."""

import argparse
import csv
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Generator, Iterable
from multiprocessing import active_children
from pathlib import Path

from evolve.jobs.job import find_job, load_job
from evolve.progress import Progress
from evolve.run.history import HISTORY
from evolve.run.lifecycle import start_run
from evolve.workers.pools import LocalPool
from evolve.workers.worker import Report, Task


class TimedPool(LocalPool):
    """Adds up the time that workers spend inside the game."""

    seconds_in_games = 0.0

    def run(self, tasks: Iterable[tuple[int, Task]]) -> Generator[Report, None, None]:
        for report in super().run(tasks):
            self.seconds_in_games += report.seconds
            yield report


def timed_run(job: str, overrides: list[str], workers: int) -> tuple[float, float]:
    """Return the training games a second after the first generation, and the share of the run spent outside games."""
    with tempfile.TemporaryDirectory() as scratch:
        pool, began = TimedPool(workers), time.perf_counter()
        start_run(load_job(find_job(job), overrides), Path(scratch), pool, Progress(quiet=True))
        outside = 1 - pool.seconds_in_games / workers / (time.perf_counter() - began)
        first, *_, last = csv.DictReader((Path(scratch) / HISTORY).read_text().splitlines())
    return (int(last["games"]) - int(first["games"])) / (float(last["seconds"]) - float(first["seconds"])), outside


def peak_megabytes() -> float:
    """Return the largest peak of this process and its workers. Workers count on Linux only."""
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    statuses = [Path(f"/proc/{child.pid}/status") for child in active_children()]
    peaks = [int(path.read_text().partition("VmHWM:")[2].split()[0]) for path in statuses if path.exists()]
    return max(own, *peaks, 0) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", default="go9-quick")
    parser.add_argument("--set", action="append", default=[], dest="overrides", metavar="KEY=VALUE")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    rounds = [
        {n: timed_run(options.job, options.overrides, n) for n in options.workers} for _ in range(options.repeats)
    ]
    for workers in options.workers:
        rate, outside = (statistics.median(runs[workers][figure] for runs in rounds) for figure in range(2))
        gains = ", ".join(f"{runs[workers][0] / runs[options.workers[0]][0]:.2f}" for runs in rounds)
        print(f"{workers} workers: {rate:,.0f} games a second ({gains} times the first), {outside:.1%} outside games")
    print(f"largest process: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
