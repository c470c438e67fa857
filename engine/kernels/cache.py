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
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from engine.lru_folders import evict, hold, last_use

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
        hold(folder)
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


def _remove_old_folders(base: Path) -> None:
    folders = [folder for folder in base.iterdir() if _FOLDER_NAME.fullmatch(folder.name)]
    for module in {folder.name[:-16] for folder in folders}:
        evict({folder: 1 for folder in folders if folder.name[:-16] == module}, _VERSIONS_KEPT)
    evict({folder: 1 for folder in folders if time.time() - last_use(folder) > _SECONDS_KEPT}, 0)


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
