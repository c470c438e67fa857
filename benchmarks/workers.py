"""Training games a second with one worker and with two, the trainer's own share of a run, and peak memory."""

import argparse
import csv
import gc
import resource
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, cast

import psutil

from evolve.jobs.job import find_job, load_job
from evolve.report.progress import Progress
from evolve.run.lifecycle import start_run
from evolve.store.csv_output import HISTORY
from evolve.workers.batches import Finished, Pool, Tasks
from evolve.workers.playing import Report
from evolve.workers.pools import open_pool


class TimedPool:
    """Adds up the time that a pool's workers spend inside the game."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self.size, self.seconds_in_games, self.games = pool, pool.size, 0.0, 0

    def run(self, tasks: Tasks, shared: Iterable[object]) -> Finished:
        for number, report in self._pool.run(tasks, shared):
            if isinstance(report, Report):
                self.seconds_in_games += report.seconds
                self.games += len(report.rows)
            yield number, report


class Timing(NamedTuple):
    games_a_second: float  # In training, after the first generation, which starts the workers.
    ceiling: float  # Games a second if the workers never waited. Busy cores slow each other, and this shows it.
    trainer_share: float  # The trainer's share of the processor time that it and the games took.
    outside_games: float  # The share of the workers' time in the whole run: the trainer's work, transit and waiting.
    megabytes: float  # The largest process's peak.


def timed_run(job: str, overrides: list[str], workers: int) -> Timing:
    gc.collect()  # Or the last run would count in the peak.
    with tempfile.TemporaryDirectory() as scratch, open_pool(workers) as pool:
        timed, began = TimedPool(pool), time.perf_counter()
        trainer = -time.process_time()
        start_run(load_job(find_job(job), overrides), Path(scratch), cast(Pool, timed), Progress(quiet=True))
        trainer += time.process_time()
        outside = 1 - timed.seconds_in_games / workers / (time.perf_counter() - began)
        first, *_, last = csv.DictReader((Path(scratch) / HISTORY).read_text().splitlines())
        rate = (int(last["games"]) - int(first["games"])) / (float(last["seconds"]) - float(first["seconds"]))
        ceiling = workers * timed.games / timed.seconds_in_games
        return Timing(rate, ceiling, trainer / (trainer + timed.seconds_in_games), outside, peak_megabytes())


def peak_megabytes() -> float:
    """Return the largest peak of this process and its workers. Workers count on Linux only."""
    here = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    statuses = [Path(f"/proc/{child.pid}/status") for child in psutil.Process().children()]
    peaks = [int(path.read_text().partition("VmHWM:")[2].split()[0]) for path in statuses if path.exists()]
    return max([here, *peaks]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", default="go9-quick")
    parser.add_argument("--set", action="append", default=[], dest="overrides", metavar="KEY=VALUE")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    gc.set_threshold(100_000)  # As the `evolve` command does.
    for _ in range(options.repeats):
        timings = [timed_run(options.job, options.overrides, workers) for workers in options.workers]
        for workers, timing in zip(options.workers, timings, strict=True):
            gain, ceiling = timing.games_a_second / timings[0].games_a_second, timing.ceiling / timings[0].ceiling
            print(
                f"--jobs {workers}: {timing.games_a_second:,.0f} games a second, {gain:.2f} times ({ceiling:.2f} "
                f"inside the games); trainer {timing.trainer_share:.1%}, {timing.outside_games:.1%} outside games, "
                f"{timing.megabytes:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
