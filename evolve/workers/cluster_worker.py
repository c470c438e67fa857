"""What runs inside a Dask worker.

A game isn't safe for threads: it may hold programs, buffers or a global generator. So where a worker has several
threads, each plays in a process of its own.
"""

import multiprocessing
import threading
from collections.abc import Collection
from typing import Any

from distributed import get_client, get_worker

from evolve.games.loading import forget_games
from evolve.workers.pools import WorkerProcess
from evolve.workers.shipping import FolderStore
from evolve.workers.worker import run_task

NAMESPACE = "yenilmez"  # Among the scheduler's metadata, it holds each trainer's large things by their keys.

_threads: dict[tuple[str, int], tuple[FolderStore, WorkerProcess]] = {}  # By trainer and thread.


def run_cluster_task(
    number: int, packed: bytes, trainer: str, needed: Collection[str], kept: Collection[str], fingerprint: str
) -> tuple[int, Any]:
    """A thread fetches each of the `needed` large things once, and holds it while it is among those `kept`."""
    store, process = _threads.setdefault((trainer, threading.get_ident()), (FolderStore(), WorkerProcess()))
    for key in set(needed) - store.keys:
        store.put(key, get_client().get_metadata([NAMESPACE, trainer, key]))
    for key in store.keys - set(kept):
        store.drop(key)
    if get_worker().state.nthreads == 1:
        return run_task(number, packed, store.folder, fingerprint)
    multiprocessing.current_process().daemon = False  # A nanny's worker could otherwise have no children.
    return process.call(run_task, number, packed, store.folder, fingerprint)


def clear_up(live_trainers: Collection[str]) -> None:
    """End the games, processes and files of every other trainer."""
    for key in [key for key in list(_threads) if key[0] not in live_trainers]:
        store, process = _threads.pop(key)
        process.close()
        store.close()
    forget_games()


def clear_scheduler(leaving: str, dask_scheduler: Any) -> list[str]:
    """Drop the large things of a trainer that is leaving, and of any that was killed. Return the others."""
    live = [trainer for trainer in dask_scheduler.clients if trainer != leaving]
    stored = dask_scheduler.task_metadata.get(NAMESPACE, {})
    for trainer in stored.keys() - set(live):
        del stored[trainer]
    return live
