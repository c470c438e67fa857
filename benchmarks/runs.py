"""Training as `evolve run` does, for benchmarks that make many runs side by side."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from engine.weights import WeightsFile, read_weights
from evolve.jobs.job import Job
from evolve.report.progress import Progress
from evolve.run.lifecycle import start_run
from evolve.run.trainer import Trainer
from evolve.workers.pools import LocalPool


def champion_of(job: Job) -> WeightsFile:
    """Play the games in this process, and draw no plot."""
    with TemporaryDirectory() as scratch, patch.object(Trainer, "_plot"):
        start_run(job, Path(scratch), LocalPool(1), Progress(quiet=True))
        return read_weights(Path(scratch))
