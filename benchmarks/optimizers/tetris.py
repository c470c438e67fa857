"""The Tetris example: the pieces that its job places, and the lines that its champions clear in fresh games."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from joblib import Parallel, delayed

from benchmarks.runs import champion_of
from engine.genes import Vector
from evolve.jobs.job import load_job
from evolve.stats.elo import estimate_mean

JOB = Path(__file__).parents[2] / "examples/tetris/job.yaml"
DT_10 = (-2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27)  # Gabillon, Ghavamzadeh and Scherrer, 2013.


def rules() -> Any:
    """Return the example's module, as a job loads it."""
    return sys.modules[type(load_job(JOB).stages[0].game).__module__]


def lines_of(weights: Sequence[float], first_seed: int, games: int) -> Vector:
    play = rules().play_game
    return np.array([play(np.array(weights, np.float64), first_seed + game)[0] for game in range(games)], float)


def train_and_test(seed: int, games: int, overrides: list[str]) -> Vector:
    """Every piece counts, those of the measurements, the playoff and the verdict too."""
    job, play, played = load_job(JOB, [f"seed={seed}", *overrides]), rules().play_game, []

    def counted(weights: Vector, game_seed: int) -> Any:
        played.append(play(weights, game_seed))
        return played[-1]

    with patch.object(rules(), "play_game", counted):
        weights = list(champion_of(job).values.values())
    lines, pieces = lines_of(weights, seed * games, games), sum(placed for _, placed in played)
    print(f"seed {seed}: {pieces:,} pieces, {estimate_mean(lines, False)} lines, {np.round(weights, 2)}")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--games", type=int, default=1000, help="fresh ones, for each champion")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--published", action="store_true", help="also play the best published weights")
    options = parser.parse_args()
    lines = Parallel(options.jobs)(delayed(train_and_test)(seed, options.games, options.set) for seed in options.seeds)
    print(f"the champions: {estimate_mean(np.concatenate(lines), False)} lines")
    if options.published:
        print(f"DT-10: {estimate_mean(lines_of(DT_10, 0, options.games), False)} lines")


if __name__ == "__main__":
    main()
