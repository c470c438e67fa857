"""What a tic-tac-toe job reaches on each of several seeds, exactly, and in how many generations."""

import argparse
import csv
import statistics
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed

from engine.weights import read_weights
from evolve.jobs.job import find_job, load_job
from evolve.report.progress import Progress
from evolve.run.lifecycle import start_run
from evolve.store.csv_output import HISTORY, YARDSTICKS
from evolve.workers.pools import LocalPool


class Reached(NamedTuple):
    odds: str
    generations: int | None  # Until a generation's best first had the champion's odds.
    boards: int
    generation_seconds: float


def reach(job: str, overrides: list[str]) -> dict[str, Reached]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        start_run(load_job(find_job(job), overrides), folder, LocalPool(1), Progress(quiet=True))
        figures = {own["name"]: own for own in read_weights(folder).provenance["stages"][-1]["figures"]}
        metrics, history = (list(csv.DictReader((folder / n).read_text().splitlines())) for n in (YARDSTICKS, HISTORY))
    seconds = (float(history[-1]["seconds"]) - float(history[0]["seconds"])) / (len(history) - 1)
    reached = {}
    for mark in "XO":
        names = (f"{mark} wins", f"{mark} loses")
        matches = Counter(
            (int(row["stage"]), int(row["generation"]))
            for row in metrics
            if row["yardstick"] in names and abs(float(row["value"]) - figures[row["yardstick"]]["value"]) < 1e-8
        )
        first = min((place for place, count in matches.items() if count == 2), default=None)
        wins, loses, ways = (figures[name]["exactly"] for name in (*names, f"ways to beat {mark}"))
        odds = f"wins {wins}, loses {loses}, {'beatable' if int(ways) else 'unbeatable'}"
        boards = round(figures[f"boards that {mark} meets"]["value"])
        reached[mark] = Reached(odds, first and first[1] + 1, boards, seconds)
    return reached


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job")
    parser.add_argument("--loss", type=float, nargs="+", default=[-7])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--set", action="append", default=[], dest="overrides", metavar="KEY=VALUE")
    options = parser.parse_args()
    for loss in options.loss:
        overrides = [f"rewards.loss={loss}", "yardsticks={every: 1, pairs: 1}", *options.overrides]
        seeds = range(1, options.seeds + 1)
        runs = Parallel(options.jobs)(delayed(reach)(options.job, [*overrides, f"seed={seed}"]) for seed in seeds)
        print(f"loss {loss:g}: {statistics.median(run['X'].generation_seconds for run in runs):.2f} s a generation")
        for mark in "XO":
            own = [run[mark] for run in runs]
            for odds, count in Counter(one.odds for one in own).most_common():
                print(f"  {mark} on {count} seeds: {odds}")
            print(f"  {mark} generations {[one.generations for one in own]}, boards met {[one.boards for one in own]}")


if __name__ == "__main__":
    main()
