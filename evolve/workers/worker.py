"""What runs inside a worker: one task at a time, on the game that the trainer has."""

import gc
import os
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from threadpoolctl import threadpool_limits

from engine import user_code
from engine.game import Game
from evolve.errors import RunError
from evolve.games.digests import OWN_CODE
from evolve.games.errors import describe_error
from evolve.games.loading import GameSpec, game_files, load_game
from evolve.workers.shipping import pack, unpack

_YENILMEZ = "Yenilmez"


class Task(Protocol):
    """Work on a game, whose result depends on the task alone."""

    @property
    def spec(self) -> GameSpec: ...

    def perform(self, game: Game) -> Any: ...


class TaskFailed(RunError):
    """A task raised an error, which this puts into words."""


class Order(NamedTuple):
    """A task on its way to a worker."""

    packed: bytes
    fingerprint: dict[str, str]  # The trainer's.
    folder: Path | None = None  # It has the task's large things.
    is_local: bool = True  # Then it takes the large arrays of the result too.


def fingerprint(spec: GameSpec, is_local: bool) -> dict[str, str]:
    """Return a digest of each part of the code that plays a game.

    A worker on the trainer's machine differs only if it starts after an edit, and other files may be logs that grow.
    """
    files = game_files(spec)
    code = [path for path in files.meanings if path.suffix == ".py" or os.access(path, os.X_OK)]
    parts = {"/".join(path.parts[-2:]): files.meanings[path] for path in code}
    whole = {_YENILMEZ: OWN_CODE, "the game's files": f"{files.portable} {load_game(spec).version}"}
    return parts if is_local else parts | whole


_vetted: dict[GameSpec, dict[str, str]] = {}


def refusal(spec: GameSpec, trainers: dict[str, str]) -> str | None:
    """Say why this worker must not play for a trainer with this fingerprint, or return None."""
    is_local = _YENILMEZ not in trainers
    cure = "Undo the edit to go on." if is_local else "Give every worker the trainer's release and game files."
    try:
        threadpool_limits(1)  # A sum that several threads share out rounds differently for each number of them.
        load_game(spec)
        own = fingerprint(spec, is_local) if trainers else {}
        threadpool_limits(1)  # The game may have brought libraries of its own.
    except Exception as error:
        return f"it can't load the game ({error}). {cure}"
    if differing := [part for part, digest in trainers.items() if own.get(part, digest) != digest]:
        return f"it runs different code from the trainer's, in {differing[0]}. {cure}"
    _vetted[spec] = trainers
    return None


def carry_out(order: Order) -> bytes:
    """Return the task's result, packed. Raises RunError."""
    task: Task = unpack(order.packed, order.folder)
    if _vetted.get(task.spec) != order.fingerprint and (reason := refusal(task.spec, order.fingerprint)):
        raise RunError(f"a worker is refused: {reason}")
    try:
        result = task.perform(load_game(task.spec))
    except (Exception, SystemExit) as error:
        raise TaskFailed(describe_error(error)) from None
    return pack(result, order.folder if order.is_local else None, by_key=False)


def serve(orders: int, answers: int) -> None:
    """Read orders from one descriptor until it closes, and write each result or error to the other."""
    gc.set_threshold(100_000)  # A batch makes many objects and little garbage.
    user_code.notes_reads = False
    if os.name == "posix":  # A game's forked child would otherwise hide this process's death.
        os.register_at_fork(after_in_child=lambda: os.dup2(2, answers))
    with open(orders, "rb") as inbox, open(answers, "wb") as outbox, suppress(EOFError):
        while order := pickle.load(inbox):
            try:
                answer: bytes | Exception = carry_out(order)
            except (RunError, OSError) as error:
                answer = error
            pickle.dump(answer, outbox, pickle.HIGHEST_PROTOCOL)
            outbox.flush()
