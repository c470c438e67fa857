"""The time and the memory of a run that learns a table of 100,000, a million and ten million weights.

The game does next to nothing, so nearly all that is measured is the trainer and its lessons. Each run has a process of
its own, and two workers.
"""

import argparse
import tempfile
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.workers import peak_megabytes
from engine.game import Game, Gene, Pairing, Results, Setup, Table, Weights
from engine.learning import Features, LearningPlan, ValueExamples
from evolve.jobs.job import load_job
from evolve.report.progress import Progress
from evolve.run.lifecycle import start_run
from evolve.workers.pools import open_pool

JOB = """
game: benchmarks.tables:OddCells
generations: 10
learning: {from: self_play}
yardsticks: {pairs: 10}
playoff: {pairs: 10, verdict_pairs: 20}
"""
_ROWS, _CELLS = 20, 50


class OddCells(Game):
    """A seed deals rows of cells. Each player takes the row that it values most, and more odd cells win."""

    options = {"weights": 100_000}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.genes = [Table("cells", self.options["weights"], -1000, 1000, kind="integer")]

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return replace(self.transcribe(pairings), transcripts=())

    def transcribe(self, pairings: Sequence[Pairing]) -> Results:
        leads = []
        for players, seed in pairings:
            rows = self._dealt(seed)
            first, second = ((rows[player["cells"][rows].sum(axis=1).argmax()] % 2).sum() for player in players)
            leads.append(first - second)
        transcripts = [seed.to_bytes(8) for _, seed in pairings]
        return replace(Results.from_leads(leads, [False] * len(leads)), transcripts=transcripts)

    def learning_plan(self, genes: Sequence[Gene]) -> LearningPlan:
        return LearningPlan(["cells"], value_scale=1000)

    def examples(self, transcripts: Sequence[bytes], weights: Weights) -> Iterable[ValueExamples]:
        rows = np.concatenate([self._dealt(int.from_bytes(transcript)) for transcript in transcripts])
        starts = np.arange(len(rows) + 1)
        results = np.sign((rows % 2).mean(axis=1) - 0.5)
        yield ValueExamples(Features(_CELLS * starts, rows), starts, np.ones(len(rows)), results)

    def _dealt(self, seed: int) -> NDArray[np.int64]:
        return np.random.default_rng(seed).integers(0, self.options["weights"], (_ROWS, _CELLS))


def measure(weights: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch, open_pool(2) as pool:
        Path(scratch, "job.yaml").write_text(JOB)
        began = time.perf_counter()
        job = load_job(Path(scratch, "job.yaml"), [f"options.weights={weights}"])
        start_run(job, Path(scratch, "run"), pool, Progress(quiet=True))
        return time.perf_counter() - began, peak_megabytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    for weights in parser.parse_args().weights:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            seconds, megabytes = fresh.submit(measure, weights).result()
        print(f"{weights:>10,} weights: {seconds:5.1f} s, and {megabytes:,.0f} MB in the largest process", flush=True)


if __name__ == "__main__":
    main()
