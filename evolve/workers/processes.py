"""Worker processes. A game isn't safe for threads, and one that crashes must not take the trainer with it."""

import json
import os
import pickle
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress

from engine.external.processes import guarded_group
from evolve.workers.worker import Order

_ONE_THREAD = dict.fromkeys(
    [f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")] + ["VECLIB_MAXIMUM_THREADS"],
    "1",
)
# It takes its two pipes out of the game's reach: what a game prints is no result.
_MAIN = """
import json, os, sys
pipes = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0), os.dup2(2, 1)
sys.stdout, sys.path[:] = sys.stderr, json.loads(sys.argv.pop())
from evolve.workers.worker import serve
serve(*pipes)
"""


class WorkerDied(Exception):
    """Its task is lost, but the pool can be used again."""


class _Process:
    """It is in a guarded group, so Ctrl-C goes to its parent alone, and it and its children end when that does."""

    def __init__(self) -> None:
        self._guard = guarded_group() if os.name == "posix" else None
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _MAIN, json.dumps(list(map(str, sys.path)))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            process_group=self._guard.pid if self._guard else None,
        )

    def ask(self, order: Order) -> bytes | Exception:
        """Raises WorkerDied."""
        orders, answers = self._process.stdin, self._process.stdout
        assert orders
        assert answers
        try:
            pickle.dump(order, orders, pickle.HIGHEST_PROTOCOL)
            orders.flush()
            answer: bytes | Exception = pickle.load(answers)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            self.close()
            raise WorkerDied(f"its worker died, with exit code {self._process.returncode}") from None
        return answer

    def close(self) -> None:
        with suppress(OSError), ExitStack() as ending:
            for process in filter(None, (self._process, self._guard)):
                ending.enter_context(process)
            self._process.kill()


class WorkerProcesses:
    """A process for each thread that has an order at the same time. One that dies is replaced."""

    def __init__(self, at_once: int = 0) -> None:
        self._lock, self._is_closed = threading.Lock(), False
        self._idle = [_Process() for _ in range(at_once)]
        self._all = set(self._idle)

    def carry_out(self, order: Order) -> bytes:
        """Raises WorkerDied and RunError."""
        with self._lock:
            if self._is_closed:
                raise WorkerDied("its worker was ended")
            self._all.add(process := self._idle.pop() if self._idle else _Process())
        answer = process.ask(order)
        self._idle.append(process)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for process in self._all:
            process.close()
