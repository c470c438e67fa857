"""The compile cache: machine code on disk, in folders that are named by a hash of its sources.

Numba's own cache checks only the file of the function that Python calls, and would run stale code after a callee or a
constant changed in another file. Here the hash covers the function's module and all that it imports from its own
package and from `engine`, however indirectly.
"""

import functools
import hashlib
import inspect
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

if sys.platform != "win32":
    import fcntl

_VERSIONS_KEPT = 5  # Of each module. More stay only while programs are using them.
_SECONDS_KEPT = 30 * 86_400  # Since the last use.
_FOLDER_NAME = re.compile(r"(.*-)?[0-9a-f]{16}")
_IMPORT = re.compile(r"^(?:from|import) ([\w.]+)", re.MULTILINE)
_IMPORT_TIME = time.time()


def keep_on_disk(dispatcher: Any) -> None:
    """Give a Numba dispatcher its cache. Without a readable source and a writable folder, it goes without one."""
    if cache_folder(dispatcher.py_func.__module__):
        dispatcher._cache = _FunctionCache(dispatcher.py_func)


@functools.cache
def cache_folder(module: str) -> Path | None:
    """Return the folder for an imported module's machine code, which no program removes until this one ends."""
    try:
        sources = _sources(module)
        if any(map(_was_edited, sources)):
            return None
        digest = hashlib.sha256(repr([numba.__version__, sorted(sources.items())]).encode()).hexdigest()[:16]
        base = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        folder = Path(base, "yenilmez", f"{module}{'-checked' * bool(numba.config.BOUNDSCHECK)}-{digest}")
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            return None
        _hold(folder)
        os.utime(folder)
    except (OSError, RuntimeError, TypeError, KeyError):
        return None
    if is_new:
        with suppress(OSError):
            _remove_old_folders(folder.parent)
    return folder


def _sources(module: str) -> dict[str, str]:
    """Return the text of each module that code in `module` can depend on."""
    packages, sources, waiting = {"engine", module.partition(".")[0]}, dict[str, str](), [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = _source_of(name)
            imported = _IMPORT.findall(sources[name])
            imported += [value.__name__ for value in vars(sys.modules[name]).values() if inspect.ismodule(value)]
            waiting += [other for other in imported if other.partition(".")[0] in packages and other in sys.modules]
    return sources


def _source_of(name: str) -> str:
    module = sys.modules[name]
    loader: Any = getattr(module, "__loader__", None)
    has_own_name = getattr(module.__spec__, "name", None) == name
    source = loader.get_source(name) if has_own_name and hasattr(loader, "get_source") else None
    return inspect.getsource(module) if source is None else str(source)


def _was_edited(name: str) -> bool:
    """Has a module's file changed while this program runs? Then its text may not be that of the code in memory."""
    path = getattr(sys.modules[name], "__file__", None) or ""
    return os.path.isfile(path) and _IMPORT_TIME < os.path.getmtime(path) <= time.time()


def _hold(folder: Path) -> None:
    """Take a shared lock, which lasts as long as the process."""
    if sys.platform != "win32":
        with suppress(OSError):  # Where there are no locks, nothing is removed either.
            fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)


def _remove_old_folders(base: Path) -> None:
    """Evict the least recently used."""
    used = {folder: folder.stat().st_mtime for folder in base.iterdir() if _FOLDER_NAME.fullmatch(folder.name)}
    versions: dict[str, int] = {}
    for folder in sorted(used, key=used.__getitem__, reverse=True):
        module = folder.name.rpartition("-")[0]
        versions[module] = versions.get(module, 0) + 1
        # The first release named no module and took no lock, so only age shows that its folders are out of use.
        if (module and versions[module] > _VERSIONS_KEPT) or time.time() - used[folder] > _SECONDS_KEPT:
            _remove_unless_held(folder)


def _remove_unless_held(folder: Path) -> None:
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder)
        os.close(descriptor)


class _Locator(caching._CacheLocator):
    """Neither a file's path nor its time matters, so checkouts and exported bots with the same sources share code."""

    def __init__(self, function: Any) -> None:
        self._function, self._py_file = function, function.__code__.co_filename

    @classmethod
    def from_function(cls, function: Any, path: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(cache_folder(self._function.__module__))

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _CacheImplementation(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _FunctionCache(caching.FunctionCache):
    _impl_class = _CacheImplementation
