"""A simulated engine as a game, which `evolve` trains as it would any other."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.optimizers.landscapes import CASES, NO_HARM, Landscape
from benchmarks.runs import champion_of
from engine.game import Game, Gene, Pairing, Results, Setup
from engine.genes import Vector
from evolve.jobs.job import load_job


def landscape(case: str, seed: int) -> Landscape:
    return CASES.get(case, NO_HARM).draw(np.random.default_rng(seed))


class Simulated(Game):
    options = {"case": "", "seed": 0}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._land = landscape(self.options["case"], self.options["seed"])
        self.genes = [Gene(f"x{number}", 0, 1, start) for number, start in enumerate(self._land.start)]

    def play(self, pairings: Sequence[Pairing]) -> Results:
        """The two games of a pair have independent luck, as they do for the peers."""
        seats = [[player.weights.vector for player in players if player.weights is not None] for players, _ in pairings]
        first, second = np.swapaxes(seats, 0, 1)
        mixed = np.array([seed for _, seed in pairings], np.uint64) ^ first.view(np.uint64).sum(axis=1)
        for _ in range(3):
            mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
        return Results.from_leads(self._land.results(first, second, mixed / 2.0**64).tolist(), [False] * len(pairings))


def train(case: str, seed: int, games: int) -> Vector:
    """Run a job that gives only the game and a budget, which counts the measurements, the playoff and the verdict."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "job.yaml")
        options = f"{{case: '{case}', seed: {seed}}}"
        path.write_text(f"game: {__name__}:Simulated\noptions: {options}\nseed: {seed}\nbudget: {{games: {games}}}")
        champion = champion_of(load_job(path))
    assert champion.provenance["games"] <= games
    return np.array(list(champion.values.values()))
