"""Where tasks run: in this machine's processes or, through `cluster`, on Dask's."""

import os
import pickle
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from multiprocessing import resource_tracker
from typing import Any, Protocol

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import ProcessPoolExecutor, get_reusable_executor, process_executor
from joblib.externals.loky.backend import resource_tracker as loky_resource_tracker

from engine.errors import InputError
from evolve.workers.shipping import FolderStore, Shipper, pack
from evolve.workers.worker import Task, run_local_task, start_worker

Tasks = Iterable[tuple[int, Task]]
Finished = Generator[tuple[int, Any], None, None]


class WorkerDied(Exception):
    """The unfinished tasks are lost, but the pool can be used again."""


class Pool(Protocol):
    @property
    def size(self) -> int: ...

    def run(self, tasks: Tasks, shared: Iterable[object]) -> Finished:
        """Draw numbered tasks as workers come free, and yield their results as they finish. Raises WorkerDied.

        `shared` includes every large thing that the tasks refer to.
        """


class LocalPool:
    """Two or more worker processes. With a size of 1, joblib plays the games in this process, unprotected."""

    def __init__(self, size: int) -> None:
        self.size, self._store = size, FolderStore()
        self._shipper = Shipper(self._store)

    def run(self, tasks: Tasks, shared: Iterable[object]) -> Finished:
        self._shipper.stock(shared)
        parallel = Parallel(
            self.size,
            backend="loky",
            return_as="generator_unordered",
            batch_size=1,
            max_nbytes=None,
            initializer=start_worker,
            initargs=(os.getpid(),),
        )
        folder = self._store.folder
        try:
            with _deaf_to_ctrl_c():
                finished = parallel(
                    delayed(run_local_task)(number, pack(task, folder), folder) for number, task in tasks
                )
            with closing(finished):
                yield from ((number, pickle.loads(result)) for number, result in finished)
        except BrokenExecutor as error:
            raise _death(error) from None

    def close(self) -> None:
        """joblib would keep its workers, and so their programs, for minutes more."""
        if self.size > 1:
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)
        self._store.close()


class WorkerProcess:
    """One process, which is started on first use, and again after a death."""

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None

    def call(self, run: Callable[..., tuple[int, Any]], *arguments: Any) -> tuple[int, Any]:
        """Raises WorkerDied."""
        self._executor = self._executor or ProcessPoolExecutor(1, initializer=start_worker, initargs=(os.getpid(),))
        try:
            with _deaf_to_ctrl_c():
                future = self._executor.submit(run, *arguments)
            finished: tuple[int, Any] = future.result()
        except BrokenExecutor as error:
            self.close()
            raise _death(error) from None
        return finished

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
        self._executor = None


class LoneWorker:
    """One worker process, so that a game which crashes can't take the trainer with it."""

    size = 1

    def __init__(self) -> None:
        self._process, self._store = WorkerProcess(), FolderStore()
        self._shipper = Shipper(self._store)

    def run(self, tasks: Tasks, shared: Iterable[object]) -> Finished:
        self._shipper.stock(shared)
        folder = self._store.folder
        for number, task in tasks:
            yield number, pickle.loads(self._process.call(run_local_task, number, pack(task, folder), folder)[1])

    def close(self) -> None:
        self._process.close()
        self._store.close()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A worker that starts meanwhile has Ctrl-C blocked, until `start_worker` takes it out of the terminal's reach."""
    if os.name != "posix":
        yield
        return
    for tracker in (resource_tracker, loky_resource_tracker):
        tracker.ensure_running()  # Starting one would unblock it.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _shut_down_wholly(manager: Any) -> None:
    """When loky kills its workers, it drops the waiting tasks but keeps their numbers. Its thread then dies of one."""
    _shut_down(manager)
    if manager.executor_flags.kill_workers:
        manager.work_ids_queue.queue.clear()


_shut_down = process_executor._ExecutorManagerThread.flag_executor_shutting_down
process_executor._ExecutorManagerThread.flag_executor_shutting_down = _shut_down_wholly


def _death(error: BrokenExecutor) -> WorkerDied:
    exit_codes = str(error).partition("The exit codes of the workers are ")[2].partition("\n")[0]
    return WorkerDied(f"its worker died {exit_codes}".strip())


def open_pool(jobs: int | None, scheduler: str | None = None) -> AbstractContextManager[Pool]:
    """`jobs` defaults to one a core. A scheduler's address puts its cluster in their place."""
    if scheduler in (None, "local"):
        size = jobs or int(cpu_count())
        return closing(LoneWorker()) if size == 1 else closing(LocalPool(size))
    try:
        from evolve.workers.cluster import connect
    except ImportError:
        raise InputError("a scheduler needs Dask. In the checkout, run: pip install '.[cluster]'") from None
    return connect(str(scheduler))
