"""Self-play with learning, beside OpenSpiel's random games, in games a CPU-second.

Ours is `evolve run` on one worker. Its training games are set against all the time of both processes, with breeding,
checkpoints and yardsticks. Taking away a run of two generations leaves out the start-up and the playoff. OpenSpiel's
random bots play in its own C++ loop.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from benchmarks.peers import children_seconds, open_spiel_rate
from evolve.store.csv_output import HISTORY

_SHORT_RUN = 2  # Generations. Learning begins in the second.


def games_and_seconds(job: str, generations: int, overrides: list[str]) -> tuple[int, float]:
    settings = [f"--set={override}" for override in (f"generations={generations}", *overrides)]
    with tempfile.TemporaryDirectory() as scratch:
        began = children_seconds()
        command = [sys.executable, "-m", "evolve", "run", job, "--out", scratch, "--jobs", "1", *settings]
        subprocess.run(command, capture_output=True, check=True)
        *_, last = csv.DictReader((Path(scratch) / HISTORY).read_text().splitlines())
    return int(last["games"]), children_seconds() - began


def ours(job: str, generations: int, overrides: list[str]) -> float:
    """The short run comes second, so any compiling counts against us."""
    (many, long), (few, short) = (games_and_seconds(job, count, overrides) for count in (generations, _SHORT_RUN))
    return (many - few) / (long - short)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", nargs="?", default="othello-quick")
    parser.add_argument("--generations", type=int, default=16)
    parser.add_argument("--set", action="append", default=[], dest="overrides", metavar="KEY=VALUE")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if not find_spec("pyspiel"):
        parser.error("OpenSpiel is not installed: pip install '.[benchmark]'")
    for _ in range(options.repeats):
        learning, random = ours(options.job, options.generations, options.overrides), open_spiel_rate("othello", 5000)
        print(f"ours {learning:,.0f}, OpenSpiel's {random:,.0f}: {learning / random:.2f} times", flush=True)


if __name__ == "__main__":
    main()
