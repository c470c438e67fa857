"""Where tasks run: in this machine's processes or, through `cluster`, on Dask's."""

import os
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import Protocol

from joblib import Parallel, cpu_count, delayed

from engine.errors import InputError
from evolve.workers.worker import Report, Task, run_task, start_worker


class WorkerDied(Exception):
    """The unfinished tasks are lost, but the pool can be used again."""


class Pool(Protocol):
    @property
    def size(self) -> int: ...

    def run(self, tasks: Iterable[tuple[int, Task]]) -> Generator[Report, None, None]:
        """Draw numbered tasks as workers come free, and report in the order of finishing. Raises WorkerDied."""


class LocalPool:
    """With a size of 1, games are played in this process."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or int(cpu_count())

    def run(self, tasks: Iterable[tuple[int, Task]]) -> Generator[Report, None, None]:
        parallel = Parallel(
            self.size,
            backend="loky",
            return_as="generator_unordered",
            batch_size=1,
            max_nbytes=None,
            initializer=start_worker,
            initargs=(os.getpid(),),
        )
        try:
            yield from parallel(delayed(run_task)(number, task) for number, task in tasks)
        except BrokenExecutor as error:
            codes = str(error).partition("The exit codes of the workers are ")[2].partition("\n")[0]
            raise WorkerDied(f"its worker died {codes}".strip()) from None


@contextmanager
def open_pool(jobs: int | None, scheduler: str | None) -> Iterator[Pool]:
    if scheduler in (None, "local"):
        yield LocalPool(jobs)
        return
    try:
        from evolve.workers.cluster import connect
    except ImportError:
        raise InputError("a scheduler needs Dask. In the checkout, run: pip install '.[cluster]'") from None
    with connect(str(scheduler)) as pool:
        yield pool
