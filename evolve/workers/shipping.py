"""Packing a task for a worker. Large things, such as tables, go to each worker once and not with every task."""

import io
import pickle
import shutil
import tempfile
import uuid
import weakref
from collections import OrderedDict, deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from engine.files import MIB
from engine.genes import Weights
from engine.genes.values import PatchedWeights
from evolve.games.passed import PassedGame
from evolve.workers.arrays import ArrayPickler

Value = TypeVar("Value")

_BATCHES_KEPT = 3  # Playing and measuring take turns, and each wants its own players again.
_CACHE_BYTES, _LEAST_CACHED = 256 * MIB, 4


class Shared(Generic[Value]):
    """A large value that many tasks need, and none changes. The workers keep it until another takes its place."""

    def __init__(self, value: Value) -> None:
        self.value, self.key = value, uuid.uuid4().hex


class Store(Protocol):
    """Where workers find the large things."""

    def put(self, key: str, content: bytes) -> None: ...

    def drop(self, key: str) -> None: ...


class FolderStore:
    """A private temporary folder, made on first use."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.keys: set[str] = set()

    def put(self, key: str, content: bytes) -> None:
        if self.folder is None:
            self.folder = Path(tempfile.mkdtemp(prefix="yenilmez-"))
            self._remove = weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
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


def pack(task: object, outbox: Path | None = None) -> bytes:
    """Pickle a task, with only a key for each of its large things. An `outbox` takes its own large arrays."""
    return _TaskPickler.pack(task, outbox)


class _TaskPickler(ArrayPickler):
    def persistent_id(self, thing: object) -> str | None:
        return _key_of(thing)


def _key_of(thing: Any) -> str | None:
    if type(thing) is Weights:
        return thing.digest if thing.layout.is_large else None
    return thing.key if type(thing) in (Shared, PassedGame) else None


_cache: OrderedDict[Path, tuple[object, int]] = OrderedDict()  # A worker's, with the size of each player's weights.


def unpack(content: bytes, folder: Path | None) -> Any:
    """The worker's side. Return a task, with its large things from the cache or else from `folder`."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: str) -> object:
            assert folder
            return _fetch(folder / key)

    return Unpickler(io.BytesIO(content)).load()


def folders_in_use() -> set[Path]:
    return {path.parent for path in list(_cache)}


def _fetch(path: Path) -> object:
    """Only weights make room for others. Anything else is needed in every generation."""
    if path not in _cache:
        for stale in [known for known in _cache if not known.exists()]:
            del _cache[stale]
        _cache[path] = _load(path)
        players = [known for known, (_, size) in _cache.items() if size]
        while len(players) > _LEAST_CACHED and sum(size for _, size in _cache.values()) > _CACHE_BYTES:
            del _cache[players.pop(0)]
    _cache.move_to_end(path)
    return _cache[path][0]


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
