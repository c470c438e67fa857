"""Playing on a Dask cluster."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial

from distributed import Client, KilledWorker

from engine.errors import InputError
from evolve.errors import RunError
from evolve.games.loading import GameSpec
from evolve.workers.batches import Pool
from evolve.workers.cluster_worker import NAMESPACE, carry_out_for, clear_scheduler, clear_up
from evolve.workers.processes import WorkerDied
from evolve.workers.shipping import pack
from evolve.workers.worker import Order, Task, fingerprint, refusal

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


class ClusterPool(Pool):
    def __init__(self, client: Client) -> None:
        super().__init__(1, _SchedulerStore(client))
        self._client, self._executor = client, client.get_executor(pure=False)
        self._vetted: set[GameSpec] = set()

    def _submit(self, task: Task, needed: frozenset[str]) -> Future[bytes]:
        order = Order(pack(task), fingerprint(task.spec, is_local=False), is_local=False)
        self._vet_workers(task.spec, order.fingerprint)
        # Dask would search a container for tasks of its own, and park what it finds on a worker.
        call = partial(carry_out_for, self._client.id, order, needed, self._shipper.keys)
        try:
            future: Future[bytes] = self._executor.submit(call)
        except (OSError, RuntimeError) as error:
            raise RunError(f"the cluster took no task ({error!r}). Check its scheduler.") from None
        return future

    def _result_of(self, future: Future[bytes]) -> bytes:
        try:
            return future.result()
        except KilledWorker:
            raise WorkerDied("it killed every worker that tried it") from None
        except (CancelledError, ImportError, AttributeError, TypeError) as error:
            raise RunError(f"the cluster dropped a task ({error!r}). Check its scheduler and workers.") from None

    def _await_workers(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(Exception):  # A lost scheduler fails in many ways, and may come back.
                if threads := sum(self._client.nthreads(callback_timeout=_CONNECT_SECONDS).values()):
                    self.size = int(threads)
                    return
            time.sleep(0.2)
        raise RunError(
            f"the cluster has had no worker for {PATIENCE_SECONDS} s. Check the scheduler, and start some: dask worker"
        )

    def _vet_workers(self, spec: GameSpec, trainers: dict[str, str]) -> None:
        """Name the misfits at once. One that joins later is caught by its first task."""
        if spec in self._vetted:
            return
        for address, answer in self._client.run(refusal, spec, trainers, on_error="return").items():
            if answer and not isinstance(answer, OSError):  # An OSError is a worker that has just died.
                raise RunError(f"the worker at {address} is refused: {answer}")
        self._vetted.add(spec)
