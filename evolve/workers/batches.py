"""Running a batch of tasks on an executor, whether its workers are this machine's or a cluster's."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from evolve.workers.processes import WorkerDied
from evolve.workers.shipping import Shipper, Store
from evolve.workers.worker import Task

Tasks = Iterable[tuple[int, Task]]
Finished = Generator[tuple[int, Any], None, None]

_WAIT_SECONDS = 2


class Pool(ABC):
    def __init__(self, size: int, store: Store) -> None:
        self.size, self._shipper = size, Shipper(store)

    def run(self, tasks: Tasks, shared: Iterable[object]) -> Finished:
        """Draw numbered tasks as workers come free, and yield their results as they finish.

        `shared` includes every large thing that the tasks refer to. Raises WorkerDied once the others are in.
        """
        self._await_workers()
        needed, tasks, death = self._shipper.stock(shared), iter(tasks), None
        underway: dict[Future[bytes], int] = {}
        finished: SimpleQueue[Future[bytes]] = SimpleQueue()
        try:
            while True:
                for number, task in islice(tasks, 0 if death else max(2 * self.size - len(underway), 0)):
                    underway[future := self._submit(task, needed)] = number
                    future.add_done_callback(finished.put)
                if not underway:
                    break
                try:
                    future = finished.get(timeout=_WAIT_SECONDS)
                    yield underway.pop(future), pickle.loads(self._result_of(future))
                except Empty:
                    self._await_workers()
                except WorkerDied as error:
                    death = error
        finally:
            for future in underway:
                future.cancel()
        if death:
            raise death

    @abstractmethod
    def _submit(self, task: Task, needed: frozenset[str]) -> Future[bytes]:
        """`needed` are the keys of the batch's large things."""

    def _result_of(self, future: Future[bytes]) -> bytes:
        return future.result()

    def _await_workers(self) -> None:  # noqa: B027
        """Bring `size` up to date. Raises RunError if there are no workers."""
