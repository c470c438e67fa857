"""Importing the modules of a user's game, and saying where in them an error arose."""

import functools
import hashlib
import importlib
import importlib.util
import os
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.errors import InputError
from engine.imports import find_module, own_modules

_MARK = "__is_game_file__"  # Among the globals of a file that `import_code` loaded.


@dataclass
class UserCode:
    """A game's module as it was loaded."""

    module: ModuleType
    sources: dict[Path, bytes]  # Of that module, and then of each of the user's that it imports.
    data: dict[Path, int]  # The files that they read as they loaded, with the time of their last change.

    def is_current(self) -> bool:
        try:
            is_same = all(path.read_bytes() == source for path, source in self.sources.items())
            return is_same and all(path.stat().st_ctime_ns == time for path, time in self.data.items())
        except OSError:
            return False


_loaded: dict[str, UserCode] = {}  # The latest game alone, since another may give the same names to other modules.
_imported: set[str] = set()  # The modules that were imported for it.
_folders: list[str] = []  # That were added to sys.path, the latest first.
_watchers: list[list[Any]] = []
notes_reads = True  # It slows some Python code for as long as the process lasts, so workers go without.


def import_source(source: str, folder: Path) -> ModuleType:
    return import_code(source, folder).module


def import_code(source: str, folder: Path) -> UserCode:
    """Import a module by its name, or a .py file by its path from `folder`. After any edit, it is imported afresh."""
    path = Path(folder, source).resolve() if source.endswith(".py") else None
    key = str(path or source)
    if key in _loaded and _loaded[key].is_current():
        return _loaded[key]
    _loaded.clear()
    while _imported:
        sys.modules.pop(_imported.pop(), None)
    importlib.invalidate_caches()
    name = _name_for(path) if path else source
    known, package = ({name: path}, ()) if path else ({}, [name.partition(".")[0]])
    before, modules = set(sys.modules), own_modules([name], known, package)
    _drop_stale_caches(modules)
    try:
        with files_read() as data:
            module = _run_file(name, path) if path else importlib.import_module(name)
    finally:
        modules = own_modules({name, *sys.modules.keys() - before}, known, package)  # Some are named only as it runs.
        _imported.update(modules.keys() - before)
    paths = dict.fromkeys([*filter(None, [modules.get(name)]), *modules.values()])
    times = {file: file.stat().st_ctime_ns for file in data if file not in paths}
    return _loaded.setdefault(key, UserCode(module, {file: file.read_bytes() for file in paths}, times))


def _name_for(path: Path) -> str:
    """Let a file import those beside it. It has its own name, which Numba's cache and pickles keep, if that is free."""
    folder = str(path.parent)
    if folder in _folders or folder not in sys.path:
        sys.path[:] = [entry for entry in sys.path if entry not in _folders]
        _folders[:] = dict.fromkeys([folder, *_folders])
        sys.path += _folders
    taken = [getattr(find_module(path.stem), "origin", None), getattr(sys.modules.get(path.stem), "__file__", path)]
    is_free = all(file and os.path.realpath(file) == str(path) for file in taken)
    return path.stem if is_free else f"{path.stem.replace('.', '_')}_game"


def _run_file(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    module = importlib.util.module_from_spec(spec)
    vars(module)[_MARK] = True
    sys.modules.setdefault(name, module)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _drop_stale_caches(modules: Mapping[str, Path]) -> None:
    """Bytecode misses an edit that keeps a file's size and second, and Numba's cache one in any other file."""
    sources = {path: path.read_bytes() for path in modules.values() if path.suffix == ".py"}
    digest = hashlib.sha256(b"".join(sources.values())).hexdigest()
    for path, source in sources.items():
        cache = path.with_name("__pycache__")
        with suppress(OSError):
            Path(importlib.util.cache_from_source(str(path))).unlink()
        if b"cache" not in source or not any(b"numba" in text for text in sources.values()):
            continue
        with suppress(OSError):
            if not (stamp := cache / f"{path.stem}.{digest[:16]}.sources").exists():
                elsewhere = Path(os.environ.get("NUMBA_CACHE_DIR", cache)).glob(f"{path.parent.name}_*")
                for folder in (cache, *elsewhere):
                    for stale in (*folder.glob(f"{path.stem}.*.nbi"), *folder.glob(f"{path.stem}.*.sources")):
                        stale.unlink(missing_ok=True)
                cache.mkdir(exist_ok=True)
                stamp.touch()


@contextmanager
def files_read(is_wanted: bool = True) -> Iterator[list[Path]]:
    """Afterwards, the list holds the files that were meanwhile opened only to be read, but for modules and caches."""
    if is_wanted and notes_reads:
        _watch_files()
    found: list[Path] = []
    opened: list[Any] = []
    _watchers.append(opened)
    try:
        yield found
    finally:
        _watchers.pop()
    named = [(Path(os.fsdecode(file)).absolute(), flags) for file, _, flags in opened if not isinstance(file, int)]
    written = {path for path, flags in named if flags & (os.O_WRONLY | os.O_RDWR)}
    read = set(filter(_is_data, {path for path, _ in named} - written)) if is_wanted else set()
    if scripts := tuple(path.name for path in read if path.suffix == ".py"):  # One that is no module counts.
        files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
        read -= {Path(file).absolute() for file in files if isinstance(file, str) and file.endswith(scripts)}
    found += sorted(read)


def _is_data(path: Path) -> bool:
    is_cache = path.suffix in (".pyc", ".nbi", ".nbc")
    libraries = (*map(sysconfig.get_path, ("stdlib", "purelib")), "/proc", "/sys")
    return not is_cache and not any(map(path.is_relative_to, libraries)) and os.path.isfile(path)


@functools.cache
def _watch_files() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if _watchers and event == "open":
            _watchers[-1].append(arguments)

    sys.addaudithook(note)


def error_line(error: BaseException, *other_folders: str) -> str:
    """Put an error in a line, with the last place that it passed outside the engine, libraries and `other_folders`."""
    if isinstance(error, InputError):
        return str(error)
    folders = [os.path.dirname(__file__), *other_folders, *map(sysconfig.get_path, ("stdlib", "purelib"))]
    libraries = ("<", *(os.path.join(folder, "") for folder in folders))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(libraries)]
    place = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in frames[-1:])
    clash = _clash(error, frames[-1].filename) if frames else ""
    return f"{type(error).__name__}{': ' * bool(str(error))}{error}{place}{clash}"


def arose_in_users_file(error: BaseException) -> bool:
    """Did it pass through a file that `import_source` loaded?"""
    return any(_MARK in frame.f_globals for frame, _ in traceback.walk_tb(error.__traceback__))


def refuse_while_loading() -> None:
    """A script that trains its own game would otherwise train again in each process that loads the game."""
    for frame, line in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_name == "<module>" and _MARK in frame.f_globals:
            raise InputError(f'its line {line} trains as it is loaded. Put that under `if __name__ == "__main__":`.')


def _clash(error: BaseException, source: str) -> str:
    """Code that imports its own engine.py or evolve.py gets our package of that name, and misses something in it."""
    if isinstance(error, ImportError | AttributeError):
        for name in re.findall(r"'(engine|evolve)['.]", str(error)):
            for path in (Path(source).with_name(f"{name}.py"), Path(source).with_name(name)):
                if path.exists() and not (path.parent / "engine" / "user_code.py").exists():
                    return f". Yenilmez's own `{name}` package hides {path}. Rename yours, as in my_{path.name}"
    return ""
