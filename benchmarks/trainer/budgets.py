"""How closely a budget of time is kept, from the start of `evolve run` to its end, and how soon `status` answers."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
JOBS = {
    "built-in": "go9-quick",
    "plug-in": str(EXAMPLES / "connect_four/job.yaml"),
    "uci": str(EXAMPLES / "chess/job.yaml"),
    "learning": "othello-quick",
}
EVOLVE = [sys.executable, "-m", "evolve"]


def measure(kind: str, seconds: int, workers: int, is_cold: bool) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(scratch, "run")
        environment = {**os.environ, "NUMBA_CACHE_DIR": scratch} if is_cold else None
        limits = ["--set=generations=null", f"--set=budget.time={seconds}s", f"--jobs={workers}"]
        began = time.monotonic()
        done = subprocess.run(
            [*EVOLVE, "run", JOBS[kind], f"--out={run}", *limits], env=environment, capture_output=True
        )
        ended = time.monotonic()
        if done.returncode:
            return f"{kind}: {done.stderr.decode().strip()}"
        status = json.loads(subprocess.check_output([*EVOLVE, "status", run, "--json"]))
        return (
            f"{kind}{', cold' * is_cold}: {ended - began:.1f} s of {seconds}, {status['generation']} generations, "
            f"{status['games']:,} games; status took {time.monotonic() - ended:.2f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(JOBS), help=f"any of {', '.join(JOBS)}")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--cold", action="store_true", help="begin each run with nothing compiled")
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        print(measure(kind, arguments.seconds, arguments.workers, arguments.cold), flush=True)


if __name__ == "__main__":
    main()
