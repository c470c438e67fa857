"""Packing a task or its result. Large things, such as tables, go to each worker once and not with every task."""

import io
import pickle
import shutil
import subprocess
import sys
import tempfile
import uuid
import weakref
from collections import deque
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from engine.files import MIB
from engine.genes import Weights
from engine.genes.values import PatchedWeights
from evolve.games.passed import PassedGame

Value = TypeVar("Value")

_BATCHES_KEPT = 3  # Playing and measuring take turns, and each wants its own players again.
_CACHE_BYTES, _LEAST_CACHED = 256 * MIB, 4
_JANITOR = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


class Shared(Generic[Value]):
    """A large value that many tasks need, and none changes. The workers keep it until another takes its place."""

    def __init__(self, value: Value) -> None:
        self.value, self.key = value, uuid.uuid4().hex


class Store(Protocol):
    """Where workers find the large things."""

    def put(self, key: str, content: bytes) -> None: ...

    def drop(self, key: str) -> None: ...


class FolderStore:
    """A private temporary folder, made on first use. It is removed however this process ends."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.keys: set[str] = set()

    def put(self, key: str, content: bytes) -> None:
        if self.folder is None:
            self.folder = Path(tempfile.mkdtemp(prefix="yenilmez-"))
            command = [sys.executable, "-I", "-S", "-c", _JANITOR, str(self.folder)]
            janitor = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
            self._remove = weakref.finalize(self, _remove, self.folder, janitor)
        (self.folder / key).write_bytes(content)
        self.keys.add(key)

    def drop(self, key: str) -> None:
        assert self.folder
        (self.folder / key).unlink(missing_ok=True)
        self.keys.remove(key)

    def close(self) -> None:
        if self.folder:
            self._remove()
        self.folder, self.keys = None, set()


def _remove(folder: Path, janitor: subprocess.Popen[bytes]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with janitor:
        janitor.kill()


class Shipper:
    """The trainer's side."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._batches: deque[set[str]] = deque(maxlen=_BATCHES_KEPT)
        self._shared: set[str] = set()

    @property
    def keys(self) -> frozenset[str]:
        """Of all that is in the store."""
        return frozenset(self._shared).union(*self._batches)

    def stock(self, things: Iterable[object]) -> frozenset[str]:
        """Store the large ones among the things that a batch of tasks refers to, and return their keys."""
        wholes = (thing.base if isinstance(thing, PatchedWeights) else thing for thing in things)
        stored, wanted = self.keys, {key: thing for thing in wholes if (key := _key_of(thing))}
        for key in wanted.keys() - stored:
            thing = wanted[key]
            content = (thing.layout, thing.compact) if isinstance(thing, Weights) else thing
            self._store.put(key, pickle.dumps(content, pickle.HIGHEST_PROTOCOL))
        self._batches.append(set(wanted))
        self._shared = {key for key, thing in wanted.items() if isinstance(thing, Shared)} or self._shared
        for key in stored - self.keys:
            self._store.drop(key)
        return frozenset(wanted)


def pack(value: object, outbox: Path | None = None, by_key: bool = True) -> bytes:
    """Pickle a task, with only a key for each of its large things, or a result, which has no keys.

    Large arrays pass as files in any `outbox`, which is far quicker than a pipe. So they can be unpacked only once.
    """
    pickler = _Pickler(content := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.outbox, pickler.by_key = outbox, by_key
    pickler.dump(value)
    return content.getvalue()


class _Pickler(pickle.Pickler):
    outbox: Path | None
    by_key: bool

    def reducer_override(self, thing: Any) -> Any:
        if type(thing) is not np.ndarray:
            return (_fetch, (key,)) if self.by_key and (key := _key_of(thing)) else NotImplemented
        if thing.nbytes < MIB or not self.outbox:
            return NotImplemented
        np.save(path := self.outbox / f"{uuid.uuid4().hex}.npy", thing)
        return _collect, (path,)


def unpack(content: bytes, folder: Path | None) -> Any:
    """`folder` has the task's large things."""

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return partial(_fetch, folder) if found is _fetch else found

    return Unpickler(io.BytesIO(content)).load()


def _key_of(thing: Any) -> str | None:
    if type(thing) is Weights:
        return thing.digest if thing.layout.is_large else None
    return thing.key if type(thing) in (Shared, PassedGame) else None


def _collect(path: Path) -> Any:
    array = np.load(path)
    path.unlink()
    return array


_held: dict[Path, tuple[object, int]] = {}  # By a worker, with the size of each player's weights. The latest are last.


def _fetch(folder: Path, key: str) -> object:
    """Only weights make room for others. Anything else is needed in every generation."""
    if (path := folder / key) not in _held:
        for stale in [known for known in _held if not known.exists()]:
            del _held[stale]
    _held[path] = _held.pop(path) if path in _held else _load(path)
    players = [known for known, (_, size) in _held.items() if size]
    while len(players) > _LEAST_CACHED and sum(size for _, size in _held.values()) > _CACHE_BYTES:
        del _held[players.pop(0)]
    return _held[path][0]


def _load(path: Path) -> tuple[object, int]:
    with path.open("rb") as stream:
        thing = pickle.load(stream)
    if not isinstance(thing, tuple):
        return thing, 0
    layout, compact = thing
    weights = Weights(layout, compact.astype(np.float64))
    weights.vector.flags.writeable = False
    weights.compact, weights.digest = compact, path.name
    return weights, compact.nbytes + weights.vector.nbytes
