import csv
import json
import os
import subprocess
import sys
import time

import psutil

from evolve.workers.journal import Journal

EVOLVE = [sys.executable, "-m", "evolve"]
PATIENCE = 180  # Seconds. Only a failing test waits so long, and a process that it leaves behind sleeps for longer.
SMALL_PLAYOFF = "playoff: {pairs: 4, verdict_pairs: 10}"


def champion(folder):
    return json.loads((folder / "champion.json").read_text())


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def everything_but_times(folder):
    history = [{**row, "seconds": None} for row in rows(folder / "history.csv")]
    return history, *((folder / name).read_text() for name in ("champion.json", "yardsticks.csv", "genes.csv"))


def start(*arguments, **options):
    """Start the command, marked so that `survivors` can find all that it starts."""
    mark = f"{os.getpid()}-{time.monotonic_ns()}"
    environment = {**os.environ, "TEST_MARK": mark}
    process = subprocess.Popen(
        [*EVOLVE, *map(str, arguments)],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )
    process.mark = mark
    return process


def survivors(process):
    found = psutil.process_iter(["environ", "cmdline"])
    return [other.info["cmdline"] for other in found if (other.info["environ"] or {}).get("TEST_MARK") == process.mark]


def running_in(folder):
    """Return the commands of the other processes that work in a folder."""
    found = psutil.process_iter(["cwd", "cmdline"])
    return [other.info["cmdline"] for other in found if other.info["cwd"] == str(folder) and other.pid != os.getpid()]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def journalled(path):
    """Return how many finished games a journal holds."""
    return len(Journal(path).found)


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0
