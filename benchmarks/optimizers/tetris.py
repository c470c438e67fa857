"""The Tetris example: the pieces that its job places, and the lines that its champions clear in fresh games."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from joblib import Parallel, delayed

from benchmarks.runs import champion_of
from engine.game import Player
from engine.genes import Vector
from evolve.jobs.job import load_job
from evolve.stats.elo import estimate_mean
from examples.tetris.tetris import FEATURES, Tetris, play_game

JOB = Path(__file__).parents[2] / "examples/tetris/job.yaml"
DT_10 = (-2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27)  # Gabillon, Ghavamzadeh and Scherrer, 2013.


class Counted(Tetris):
    placed = 0

    def play_one(self, players: Sequence[Player], rng: Random) -> list[float]:
        lines, pieces = play_game(np.array([players[0][name] for name in FEATURES], np.float64), rng.getrandbits(32))
        Counted.placed += pieces
        return [lines]


def lines_of(weights: Sequence[float], first_seed: int, games: int) -> Vector:
    return np.array([play_game(np.array(weights, np.float64), first_seed + game)[0] for game in range(games)], float)


def train_and_test(seed: int, games: int, overrides: list[str]) -> Vector:
    """Every piece counts, those of the measurements, the playoff and the verdict too."""
    job = load_job(JOB, [f"seed={seed}", "game=benchmarks.optimizers.tetris:Counted", *overrides])
    game = type(job.stages[0].game)
    assert hasattr(game, "placed")
    before = game.placed
    weights = list(champion_of(job).values.values())
    lines = lines_of(weights, seed * games, games)
    print(f"seed {seed}: {game.placed - before:,} pieces, {estimate_mean(lines, False)} lines, {np.round(weights, 2)}")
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
