"""The peak memory of `resume` and `plot` on a run of 10,000 genes, after 50 generations and after 500."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

GAME = """
from engine.game import Game, Gene

class Wide(Game):
    seats, genes = 1, [Gene(f"gene_{number}", -1, 1) for number in range(10_000)]

    def play_one(self, players, rng):
        return [players[0]["gene_0"]]
"""
JOB = """
game: wide.py:Wide
optimizer: {kind: twins, population: 2}
yardsticks: {pairs: 1}
playoff: {pairs: 1, verdict_pairs: 1}
"""


def peak_megabytes(folder: Path, *arguments: str) -> float:
    """Of the command's largest process, as Linux counts it."""
    command = [sys.executable, "-m", "evolve", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"evolve {' '.join(arguments)} failed.")
    return usage.ru_maxrss / 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "wide.py").write_text(GAME)
        (folder / "wide.yaml").write_text(JOB)
        for generations in (50, 500):
            run = str(generations)
            peak_megabytes(folder, "run", "wide.yaml", f"--out={run}", f"--set=generations={generations}", "--jobs=1")
            resume = peak_megabytes(folder, "resume", run, f"--set=generations={generations + 1}", "--jobs=1")
            plot = peak_megabytes(folder, "plot", run)
            print(f"{generations} generations: resume {resume:.0f} MB, plot {plot:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
