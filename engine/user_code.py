"""Importing the module of a user's game, and saying where in it an error arose."""

import hashlib
import importlib
import importlib.util
import os
import re
import sys
import sysconfig
import traceback
from pathlib import Path
from types import ModuleType

from engine.errors import InputError

_MODULE_PREFIX = "game_"


def import_source(source: str, folder: Path) -> ModuleType:
    """Import a module by its name, or a .py file by its path from `folder`. An edited file is imported afresh."""
    if not source.endswith(".py"):
        return importlib.import_module(source)
    path = Path(folder, source).resolve()
    name = _MODULE_PREFIX + hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:16]
    if name not in sys.modules:
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # It may import the files beside it.
        found = importlib.util.spec_from_file_location(name, path)
        assert found
        sys.modules[name] = importlib.util.module_from_spec(found)
        try:
            # Cached bytecode would miss an edit that keeps the file's size and the second of its date.
            exec(compile(path.read_bytes(), path, "exec"), vars(sys.modules[name]))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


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
    names = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(name.startswith(_MODULE_PREFIX) for name in names)


def refuse_while_loading() -> None:
    """A script that trains its own game would otherwise train again in each process that loads the game."""
    for frame, line in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__", "").startswith(_MODULE_PREFIX):
            raise InputError(f'its line {line} trains as it is loaded. Put that under `if __name__ == "__main__":`.')


def _clash(error: BaseException, source: str) -> str:
    """Code that imports its own engine.py or evolve.py gets our package of that name, and misses something in it."""
    if isinstance(error, ImportError | AttributeError):
        for name in re.findall(r"'(engine|evolve)['.]", str(error)):
            for path in (Path(source).with_name(f"{name}.py"), Path(source).with_name(name)):
                if path.exists() and not (path.parent / "engine" / "user_code.py").exists():
                    return f". Yenilmez's own `{name}` package hides {path}. Rename yours, as in my_{path.name}"
    return ""
