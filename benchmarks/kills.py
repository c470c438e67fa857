"""Kill runs at random moments, resume them, and check that each ends exactly as the unbroken run does.

Each trial is a two-stage Go run that gets one signal, at a moment drawn from the whole length of a run. The
optimisers and signals take turns, and the worker counts before and after are drawn at random. With --learning,
the run learns a table of 100,000 weights instead.
"""

import argparse
import csv
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import tables

JOB = """
game: go
options: {size: 7}
generations: 30
optimizer: {population: 32}
tournament: {rounds: 2, past_champions: 1}
yardsticks: {every: 5, pairs: 10}
playoff: {pairs: 10, verdict_pairs: 20}
genes: {"pattern_*": {frozen: true}}
stages: [{}, {options: {size: 5}, generations: 10}]
"""
LEARNING_JOB = tables.JOB + "stages: [{generations: 20}, {learning: {window: 2}}]"
OPTIMIZERS = ("ga", "twins", "cma")
SIGNALS = (signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT)


def start(job: Path, kind: str, folder: Path, workers: int) -> subprocess.Popen[bytes]:
    """Resume the run, or begin it if it was killed before it had written its job."""
    begin = ["run", str(job), "--set", f"optimizer.kind={kind}", "--out", str(folder)]
    arguments = ["resume", str(folder)] if (folder / "job.yaml").exists() else begin
    command = [sys.executable, "-m", "evolve", *arguments, "--jobs", str(workers)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def outcome(folder: Path) -> object:
    history = [{**row, "seconds": None} for row in csv.DictReader((folder / "history.csv").read_text().splitlines())]
    return history, [(folder / name).read_bytes() for name in ("champion.json", "genes.csv", "yardsticks.csv")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--learning", action="store_true")
    options = parser.parse_args()
    kinds = OPTIMIZERS[:1] if options.learning else OPTIMIZERS
    rng, kills, failures = random.Random(options.seed), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        job, seconds = Path(scratch, "job.yaml"), []
        job.write_text(LEARNING_JOB if options.learning else JOB)
        for kind in kinds:
            began = time.monotonic()
            assert start(job, kind, Path(scratch, kind), 2).wait() == 0
            seconds.append(time.monotonic() - began)
        while kills < options.kills:
            kind, stop = kinds[kills % len(kinds)], SIGNALS[kills % len(SIGNALS)]
            folder, moment = Path(tempfile.mkdtemp(dir=scratch)), rng.uniform(0, min(seconds))
            run = start(job, kind, folder, rng.choice([1, 2]))
            time.sleep(moment)
            run.send_signal(stop)
            if run.wait() == 0:
                continue  # It had finished, so this was no kill.
            finished = start(job, kind, folder, rng.choice([1, 2])).wait() == 0
            same = finished and outcome(folder) == outcome(Path(scratch, kind))
            kills, failures = kills + 1, failures + (not same)
            print(
                f"{kills:3} {kind:<5} {stop.name:<7} at {moment:4.1f} s: {'same' if same else 'DIFFERENT'}", flush=True
            )
    print(f"{kills - failures} of {kills} killed runs ended as the unbroken run did")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
