"""Where tasks run: in this machine's processes or, through `cluster`, on Dask's."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing

from joblib import cpu_count

from engine.errors import InputError
from evolve.workers.batches import Pool as Pool
from evolve.workers.processes import WorkerProcesses
from evolve.workers.shipping import FolderStore, pack
from evolve.workers.worker import Order, Task, carry_out, fingerprint


class ProcessPool(Pool):
    """The processes start at once, while the trainer is still getting ready."""

    def __init__(self, size: int) -> None:
        self._store, self._threads, self._processes = FolderStore(), ThreadPoolExecutor(size), WorkerProcesses(size)
        super().__init__(size, self._store)

    def _submit(self, task: Task, needed: frozenset[str]) -> Future[bytes]:
        order = Order(pack(task, self._store.folder), fingerprint(task.spec, is_local=True), self._store.folder)
        return self._threads.submit(self._processes.carry_out, order)

    def close(self) -> None:
        self._processes.close()
        self._threads.shutdown(cancel_futures=True)
        self._store.close()


class LocalPool(Pool):
    """Plays in this process, unprotected, which is for measuring."""

    def __init__(self, size: int = 1) -> None:
        self._store = FolderStore()
        super().__init__(size, self._store)

    def _submit(self, task: Task, needed: frozenset[str]) -> Future[bytes]:
        future: Future[bytes] = Future()
        future.set_result(carry_out(Order(pack(task, self._store.folder), {}, self._store.folder)))
        return future


def open_pool(jobs: int | None, scheduler: str | None = None) -> AbstractContextManager[Pool]:
    """`jobs` defaults to one a core. A scheduler's address puts its cluster in their place."""
    if scheduler in (None, "local"):
        return closing(ProcessPool(jobs or int(cpu_count())))
    try:
        from evolve.workers.cluster import connect
    except ImportError:
        raise InputError("a scheduler needs Dask. In the checkout, run: pip install '.[cluster]'") from None
    return connect(str(scheduler))
