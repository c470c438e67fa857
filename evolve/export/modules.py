"""Finding the modules that a bot needs, by following its import statements."""

import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import decode_source, find_spec
from pathlib import Path

from engine.errors import InputError
from engine.imports import import_statements, imported_names, is_installed, live_code


class Modules:
    """The source of each module that goes into a bot, and the installed libraries that stay outside it.

    A module goes in if it belongs to one of `packages`, or if it is not installed.
    """

    def __init__(self, *packages: str) -> None:
        self.packages = packages
        self.sources: dict[str, str] = {}
        self.paths: list[Path] = []  # Of the files that those were read from.
        self.libraries: set[str] = set()  # Those that are imported outside any function.

    def add(self, name: str) -> None:
        """Add a module, its packages and all that they import. A name that is no module is passed over."""
        parent = name.rpartition(".")[0]
        if parent:
            self.add(parent)
        if name in self.sources or not (spec := _spec_of(name)):
            return
        if not spec.has_location:
            self.sources[name] = ""  # A folder without an __init__.py.
        elif isinstance(spec.loader, SourceFileLoader):
            self.add_file(name, Path(spec.loader.path), spec.parent or "")
        else:
            raise InputError(f"{spec.origin}: a bot can take in only Python source. Install it as a library instead.")

    def add_file(self, name: str, path: Path, package: str = "") -> None:
        self.sources[name] = decode_source(path.read_bytes())
        self.paths.append(path)
        for statement, is_deferred in import_statements(live_code(self.sources[name])):
            for imported in imported_names(statement, package):
                top = imported.partition(".")[0]
                if top == "evolve":
                    if not is_deferred:
                        raise InputError(
                            f"{path}, line {statement.lineno}: it imports the trainer, which a bot goes without. "
                            'Move that import under `if __name__ == "__main__":`.'
                        )
                elif top in sys.stdlib_module_names or not (spec := _spec_of(top)):
                    continue
                elif top in self.packages or not is_installed(spec):
                    self.add(imported)
                elif not is_deferred:
                    self.libraries.add(top)


def _spec_of(name: str) -> ModuleSpec | None:
    """Only packages are imported on the way."""
    parent = name.rpartition(".")[0]
    if parent and getattr(_spec_of(parent), "submodule_search_locations", None) is None:
        return None
    try:
        return find_spec(name)
    except ValueError:  # It was made in memory, as __main__ is.
        return None
