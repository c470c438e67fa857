"""Finding the modules that a Python file imports, without running any of it."""

import ast
import functools
import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

_NEVER_TRUE = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'")  # In a module that is imported.


class _LiveCode(ast.NodeTransformer):
    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        return node.orelse if ast.unparse(node.test) in _NEVER_TRUE else node


def live_code(source: str | bytes) -> ast.AST:
    """Parse a module, and leave out what never runs when it is imported. Raises SyntaxError."""
    tree: ast.AST = _LiveCode().visit(ast.parse(source))
    return tree


def import_statements(node: ast.AST, is_deferred: bool = False) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    """Yield each import, and whether it waits inside a function."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node, is_deferred
    for child in ast.iter_child_nodes(node):
        yield from import_statements(child, is_deferred or isinstance(node, ast.FunctionDef))


def imported_names(statement: ast.Import | ast.ImportFrom, package: str) -> list[str]:
    """In `from a import b`, b may be a module too."""
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    try:
        origin = resolve_name("." * statement.level + (statement.module or ""), package)
    except ImportError:  # It fails when it runs as well, so the module has a way round it.
        return []
    return [f"{origin}.{alias.name}" for alias in statement.names]


def find_module(name: str, folders: Sequence[str] | None = None) -> ModuleSpec | None:
    """Return where `import` would now find a module, or where it is in `folders`."""
    parent, _, last = name.rpartition(".")
    if parent:
        inside = getattr(find_module(parent, folders), "submodule_search_locations", None)
        return PathFinder.find_spec(last, list(inside)) if inside else None
    if folders is not None:
        return PathFinder.find_spec(name, folders)
    return next(filter(None, (finder.find_spec(name, None) for finder in sys.meta_path)), None)


def is_installed(spec: ModuleSpec) -> bool:
    """Is this top-level module a library, of Python's own or from a package manager?"""
    place = Path(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))
    if any(
        map(place.is_relative_to, [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()])
    ):
        return True
    return any(place.parent.glob("*.dist-info")) and spec.name in packages_distributions()


def own_modules(
    names: Collection[str], files: Mapping[str, Path], packages: Collection[str] = (), script: Path | None = None
) -> dict[str, Path]:
    """Return the user's own among these modules and all that they import, however indirectly, by their names.

    `files` are modules that are known already. `packages` count as the user's even if they are installed. A `script`
    is among `files`, and is run rather than imported, so only its folder is searched.
    """
    found, folders = dict(files), [str(script.parent)] if script else None
    waiting = [*names, *(name for module, file in files.items() for name in _imports_of(module, file, file == script))]
    seen = set(found)

    @functools.cache
    def is_own(top: str) -> bool:
        if not script and top in ("engine", "evolve", "__main__"):
            return False
        spec = find_module(top, folders) if script or top not in sys.stdlib_module_names else None
        return top in packages or (spec is not None and not is_installed(spec))

    while waiting:
        name = waiting.pop()
        if not name or name in seen:
            continue
        seen.add(name)
        if not is_own(name.partition(".")[0]):
            continue
        waiting.append(name.rpartition(".")[0])
        if (spec := find_module(name, folders)) and spec.origin and os.path.isfile(spec.origin):
            found[name] = Path(spec.origin)
            waiting += _imports_of(name, found[name])
    return dict(files) | dict(sorted(found.items()))


def _imports_of(name: str, file: Path, is_run: bool = False) -> list[str]:
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    with suppress(SyntaxError, ValueError, OSError):  # Compiled code, or a fault that importing it will report.
        tree = (ast.parse if is_run else live_code)(file.read_bytes())
        return [found for statement, _ in import_statements(tree) for found in imported_names(statement, package)]
    return []
