"""The importer that every exported bot begins with. All that follows this docstring is copied into the bot."""

import builtins
import hashlib
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

if __name__ == "__main__" and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))  # Ctrl-C shows no traceback, even during the imports.


class Bundle:
    """Imports the modules whose source is in this file, each with its own namespace.

    They live under a private package, so they can't clash with installed ones or with another bot's. The package is
    named for their source, and so has the same name in every run, which Numba needs to keep compiled code on disk.
    """

    def __init__(self) -> None:
        self.path = str(Path(__file__).resolve())
        self.sources = {"": ""}  # The private package is empty.
        self.packages = {""}
        self.root = ""

    def module(self, name: str, source: str) -> None:
        """Blank lines go before the source, so that a traceback gives its lines in this file."""
        self.sources[name] = "\n" * (sys._getframe(1).f_lineno - 1) + source
        self.packages.add(name.rpartition(".")[0])

    def load(self, name: str) -> Any:
        if not self.root:
            self.root = "yenilmez_bot_" + hashlib.sha256(ascii(self.sources).encode()).hexdigest()[:12]
            sys.meta_path.insert(0, self)
        return importlib.import_module(f"{self.root}.{name}")

    def find_spec(self, full_name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        root, _, name = full_name.partition(".")
        if root != self.root or name not in self.sources:
            return None
        return ModuleSpec(full_name, self, origin=self.path, is_package=name in self.packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's usual module will do."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__file__=self.path, __builtins__={**vars(builtins), "__import__": self._import})
        exec(compile(self.get_source(module.__name__), self.path, "exec"), vars(module))

    def get_source(self, full_name: str) -> str:
        return self.sources[full_name.partition(".")[2]]

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        """Serve the import statements of the bundled modules."""
        top = name.partition(".")[0]
        if level or top not in self.sources:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.root}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.root}.{top}"]
