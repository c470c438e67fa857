"""Finding the modules that a bot needs, by following its import statements."""

import ast
import site
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.metadata import packages_distributions
from importlib.util import decode_source, find_spec, resolve_name
from pathlib import Path

from engine.errors import InputError

_NEVER_TRUE = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'")  # In a bundled module.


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
        for statement, is_deferred in _import_statements(ast.parse(self.sources[name], path)):
            for imported in _imported_names(statement, package):
                top = imported.partition(".")[0]
                if top == "evolve":
                    if not is_deferred:
                        raise InputError(
                            f"{path}, line {statement.lineno}: it imports the trainer, which a bot goes without. "
                            'Move that import under `if __name__ == "__main__":`.'
                        )
                elif top in sys.stdlib_module_names or not (spec := _spec_of(top)):
                    continue
                elif top in self.packages or not _is_installed(spec):
                    self.add(imported)
                elif not is_deferred:
                    self.libraries.add(top)


def _import_statements(node: ast.AST, is_deferred: bool = False) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    """Yield each import that can run, and whether it waits inside a function."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node, is_deferred
    is_dead = isinstance(node, ast.If) and ast.unparse(node.test) in _NEVER_TRUE
    for child in node.orelse if isinstance(node, ast.If) and is_dead else ast.iter_child_nodes(node):
        yield from _import_statements(child, is_deferred or isinstance(node, ast.FunctionDef))


def _imported_names(statement: ast.Import | ast.ImportFrom, package: str) -> list[str]:
    """In `from a import b`, b may be a module too."""
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if statement.level and not package:
        return []  # It fails in training as well, so the module has a way round it.
    origin = resolve_name("." * statement.level + (statement.module or ""), package)
    return [f"{origin}.{alias.name}" for alias in statement.names]


def _spec_of(name: str) -> ModuleSpec | None:
    """Only packages are imported on the way."""
    parent = name.rpartition(".")[0]
    if parent and getattr(_spec_of(parent), "submodule_search_locations", None) is None:
        return None
    try:
        return find_spec(name)
    except ValueError:  # It was made in memory, as __main__ is.
        return None


def _is_installed(spec: ModuleSpec) -> bool:
    place = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ""))
    usual_folders = [*site.getsitepackages(), site.getusersitepackages()]
    return any(map(place.is_relative_to, usual_folders)) or spec.name in packages_distributions()
