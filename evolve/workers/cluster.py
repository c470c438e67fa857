"""Playing on a Dask cluster, through joblib's backend for it."""

import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Client, KilledWorker
from joblib import Parallel, delayed
from joblib._dask import DaskDistributedBackend

from engine.errors import InputError
from evolve.games.errors import RunError
from evolve.games.loading import GameSpec, fingerprint
from evolve.workers.cluster_worker import NAMESPACE, clear_scheduler, clear_up, run_cluster_task
from evolve.workers.pools import Finished, Tasks, WorkerDied
from evolve.workers.shipping import Shipper, pack
from evolve.workers.worker import refusal

_CONNECT_SECONDS = 10
PATIENCE_SECONDS = 30  # With no worker at all.


@contextmanager
def connect(address: str) -> Iterator["ClusterPool"]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error}). Start one: dask scheduler") from None
    with client:
        _clear_workers(client)  # A trainer that was killed has left its games behind.
        try:
            yield ClusterPool(client)
        finally:
            _clear_workers(client)


def _clear_workers(client: Client) -> None:
    with suppress(Exception):  # The scheduler may be gone.
        client.run(
            clear_up,
            client.run_on_scheduler(clear_scheduler, client.id),
            on_error="ignore",
            callback_timeout=_CONNECT_SECONDS,
        )


class _SchedulerStore:
    """The scheduler keeps the large things. Dask would park them on a worker, which may die."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def put(self, key: str, content: bytes | None) -> None:
        try:
            self._client.set_metadata([NAMESPACE, self._client.id, key], content)
        except OSError as error:
            raise RunError(f"the scheduler took no weights ({error!r}). Check that it is running.") from None

    def drop(self, key: str) -> None:
        self.put(key, None)


class ClusterPool:
    def __init__(self, client: Client) -> None:
        self._client, self._shipper = client, Shipper(_SchedulerStore(client))
        self._vetted: set[GameSpec] = set()
        self.size = 1

    def run(self, tasks: Tasks, shared: Iterable[object]) -> Finished:
        self.size = self._await_workers()
        tasks = iter(tasks)
        first = next(tasks)
        self._vet_workers(first[1].spec)
        keys = tuple(self._shipper.stock(shared)), tuple(self._shipper.keys)
        # As bytes, a task stays with the scheduler too.
        calls = (
            delayed(run_cluster_task)(number, pack(task), self._client.id, *keys, fingerprint(task.spec))
            for number, task in itertools.chain([first], tasks)
        )
        backend = _Backend(self._client, self.size)
        with backend.watching(self._await_workers):
            try:
                yield from Parallel(backend.size, backend=backend, return_as="generator_unordered", batch_size=1)(calls)
            except KilledWorker:
                raise WorkerDied("it killed every worker that tried it") from None
            except (CancelledError, ImportError, AttributeError, TypeError) as error:
                raise RunError(f"the cluster dropped a task ({error!r}). Check its scheduler and workers.") from None

    def _await_workers(self) -> int:
        """Return the cluster's threads, once it has any."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(Exception):  # A lost scheduler fails in many ways, and may come back.
                if threads := sum(self._client.nthreads(callback_timeout=_CONNECT_SECONDS).values()):
                    return int(threads)
            time.sleep(0.2)
        raise RunError(
            f"the cluster has had no worker for {PATIENCE_SECONDS} s. Check the scheduler, and start some: dask worker"
        )

    def _vet_workers(self, spec: GameSpec) -> None:
        """Name the misfits at once. One that joins later is caught by its first task."""
        if spec in self._vetted:
            return
        for address, answer in self._client.run(refusal, spec, fingerprint(spec), on_error="return").items():
            if answer and not isinstance(answer, OSError):  # An OSError is a worker that has just died.
                raise RunError(f"the worker at {address} is refused: {answer}")
        self._vetted.add(spec)


class _Backend(DaskDistributedBackend):
    """joblib's backend waits for ever on a task that Dask gave up on, and on a cluster with no workers."""

    def __init__(self, client: Client, size: int) -> None:
        super().__init__(client=client)
        self.size = max(size, 2)  # Told of one worker, joblib would play the games here.
        self._waiting: dict[Future[Any], Callable[[Any], None]] = {}

    def effective_n_jobs(self, n_jobs: int) -> int:
        return self.size

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Future[Any]:
        future: Future[Any] = super().submit(func, callback)
        self._waiting[future] = callback
        future.add_done_callback(self._settle)
        return future

    def _settle(self, future: Future[Any]) -> None:
        callback = self._waiting.pop(future, None)
        if callback and future.exception():
            callback(future.exception())

    @contextmanager
    def watching(self, await_workers: Callable[[], int]) -> Iterator[None]:
        """Fail the waiting tasks if the workers are gone for good."""
        finished = threading.Event()

        def watch() -> None:
            while not finished.wait(2):
                try:
                    await_workers()
                except RunError as error:
                    for callback in list(self._waiting.values()):
                        callback(error)

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            finished.set()
