"""What runs inside a worker process."""

import gc
import os
import shutil
import signal
import threading
import time
from pathlib import Path
from typing import Any, Protocol

from joblib.externals.loky import process_executor
from threadpoolctl import threadpool_limits

from engine import user_code
from engine.external.processes import guarded_group
from engine.game import Game
from evolve.games.errors import RunError, describe_error
from evolve.games.loading import GameSpec, fingerprint, load_game
from evolve.workers.arrays import ArrayPickler
from evolve.workers.shipping import folders_in_use, unpack

# A sum that several threads share out rounds differently for each number of them.
_ONE_THREAD = dict.fromkeys(
    [f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")] + ["VECLIB_MAXIMUM_THREADS"],
    "1",
)
_LEAK_BYTES = 8 << 30  # loky restarts a worker that has grown by this much. Large tables alone pass its own 300 MB.
_single_threaded: set[GameSpec] = set()


class Task(Protocol):
    """Work on a game, whose result depends on the task alone."""

    @property
    def spec(self) -> GameSpec: ...

    def perform(self, game: Game) -> Any: ...


class TaskFailed(RunError):
    """A task raised an error, which this puts into words."""


def start_worker(trainer: int) -> None:
    """Tie the lives of this worker and of its children to the trainer's. Ctrl-C then goes to the trainer alone."""
    os.dup2(2, 1)  # What a game prints is no result.
    user_code.notes_reads = False
    gc.set_threshold(100_000)  # A batch makes many objects and little garbage.
    process_executor._MAX_MEMORY_LEAK_SIZE = _LEAK_BYTES
    os.environ.update(_ONE_THREAD)  # For the libraries that are yet to be loaded.
    if os.name == "posix":
        guard = guarded_group()
        os.setpgid(0, guard.pid)
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # This drops any that came while it was starting.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        signal.signal(signal.SIGINT, usual)
        threading.Thread(target=_watch, args=(trainer, guard), daemon=True).start()


def _watch(trainer: int, guard: object) -> None:
    """Hold the guard's input open for as long as the trainer lives, and then clear up what it can't."""
    while os.getppid() == trainer:
        time.sleep(0.1)
    for folder in folders_in_use():
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def refusal(spec: GameSpec, trainers: str) -> str | None:
    """Say why this worker must not play for a trainer with this fingerprint, or return None."""
    cure = "Give every worker the trainer's release and game files, and restart it."
    try:
        _game_of(spec)
        return None if fingerprint(spec) == trainers else f"it runs different code from the trainer's. {cure}"
    except Exception as error:
        return f"it can't load the game ({error}). {cure}"


def run_task(number: int, packed: bytes, folder: Path | None, trainers: str | None = None) -> tuple[int, Any]:
    """`folder` has the task's large things, and `trainers` is the fingerprint of the code that it must run on."""
    task: Task = unpack(packed, folder)
    if trainers and (reason := refusal(task.spec, trainers)):
        raise RunError(f"a worker is refused: {reason}")
    try:
        return number, task.perform(_game_of(task.spec))
    except (Exception, SystemExit) as error:
        raise TaskFailed(describe_error(error)) from None


def run_local_task(number: int, packed: bytes, folder: Path | None) -> tuple[int, bytes]:
    """On the trainer's own machine, `folder` takes the large arrays of the result too."""
    return number, ArrayPickler.pack(run_task(number, packed, folder)[1], folder)


def _game_of(spec: GameSpec) -> Game:
    if spec not in _single_threaded:
        threadpool_limits(1)  # The game may compute as it loads,
        load_game(spec)
        threadpool_limits(1)  # and may bring libraries of its own.
        _single_threaded.add(spec)
    return load_game(spec)
