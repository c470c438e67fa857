"""What runs inside a Dask worker.

A game isn't safe for threads: it may hold programs, buffers or a global generator. So where a worker has several
threads, each plays in a process of its own.
"""

import threading
from collections.abc import Collection
from typing import Any

from distributed import get_client, get_worker

from evolve.games.loading import forget_games
from evolve.workers.processes import WorkerProcesses
from evolve.workers.shipping import FolderStore
from evolve.workers.worker import Order, carry_out

NAMESPACE = "yenilmez"  # Among the scheduler's metadata, it holds each trainer's large things by their keys.

_trainers: dict[str, tuple[FolderStore, WorkerProcesses]] = {}
_fetching = threading.Lock()


def carry_out_for(trainer: str, order: Order, needed: frozenset[str], kept: frozenset[str]) -> bytes:
    """A worker fetches each of the `needed` large things once, and holds it while it is among those `kept`."""
    with _fetching:
        store, processes = _trainers.setdefault(trainer, (FolderStore(), WorkerProcesses()))
        for key in needed - store.keys:
            store.put(key, get_client().get_metadata([NAMESPACE, trainer, key]))
        for key in store.keys - kept:
            store.drop(key)
    order = order._replace(folder=store.folder)
    return carry_out(order) if get_worker().state.nthreads == 1 else processes.carry_out(order)


def clear_up(live_trainers: Collection[str]) -> None:
    """End the games, processes and files of every other trainer."""
    for trainer in _trainers.keys() - set(live_trainers):
        for part in reversed(_trainers.pop(trainer)):
            part.close()
    forget_games()


def clear_scheduler(leaving: str, dask_scheduler: Any) -> list[str]:
    """Drop the large things of a trainer that is leaving, and of any that was killed. Return the others."""
    live = [trainer for trainer in dask_scheduler.clients if trainer != leaving]
    stored = dask_scheduler.task_metadata.get(NAMESPACE, {})
    for trainer in stored.keys() - set(live):
        del stored[trainer]
    return live
