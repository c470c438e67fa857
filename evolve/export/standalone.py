"""A built-in game's bot as one Python file: the engine's own modules, end to end, and the weights."""

import ast
import pprint
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from engine import __version__
from engine.errors import InputError
from engine.files import MIB
from engine.weights import WeightsFile

_PACKAGE = "engine"
_PREAMBLE = """\
IS_PROGRAM = __name__ == "__main__"
if IS_PROGRAM:  # Numba can keep compiled code only for a module that has a name of its own.
    __name__ = "yenilmez_bot"
    sys.modules[__name__] = sys.modules["__main__"]"""
_FOOTER = """\
# {rule} the weights, and where they came from

EVOLVED_WEIGHTS = {weights}

PROVENANCE = {provenance}

if IS_PROGRAM:
    sys.exit(main(sys.argv[1:], WeightsFile({game!r}, EVOLVED_WEIGHTS, PROVENANCE)))
"""
_RULE = "-" * 20


def standalone_bot(file: WeightsFile) -> str:
    game, bundle = file.game.lower(), _Bundle()
    entry = f"{_PACKAGE}.{game}.bot"
    bundle.add(entry)
    clashes = [name for name, count in Counter(name for name, _ in bundle.names).items() if count > 1]
    assert not clashes, f"the modules of {entry} must not share the names {clashes}"
    libraries = ", NumPy and Numba" if any("numba" in line for line in bundle.imports) else " and NumPy"
    about = (
        f"{bundle.docstrings[entry]}\n\nExported by Yenilmez {__version__}. It needs Python 3.11 or later{libraries}."
    )
    literals = {"weights": _literal(file.values), "provenance": _literal(file.provenance)}
    head = f'#!/usr/bin/env python3\n"""{about}\n"""\n\n' + "\n".join(sorted(bundle.imports, key=_import_order))
    text = "\n\n\n".join([head, _PREAMBLE, *bundle.sections, _FOOTER.format(rule=_RULE, game=game, **literals)])
    if len(text.encode()) > MIB:
        raise InputError(f"{file.path}: its provenance would take the bot past {MIB:,} bytes. Shorten it.")
    return text


class _Bundle:
    def __init__(self) -> None:
        self.docstrings: dict[str, str] = {}
        self.imports: set[str] = {"import sys"}
        self.sections: list[str] = []
        self.names: set[tuple[str, str]] = set()  # Each top-level name, with the module that it belongs to.

    def add(self, module: str) -> None:
        """Add a module, after those that it imports."""
        if module in self.docstrings:
            return
        spec = find_spec(module)
        assert spec
        source = Path(str(spec.origin)).read_text(encoding="utf-8")
        tree, lines = ast.parse(source), dict(enumerate(source.split("\n"), 1))
        self.docstrings[module] = ast.get_docstring(tree) or ""
        for node in tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node)
            elif node is not tree.body[0] and _defined_by(node) != ["__all__"]:
                self.names |= {(name, module) for name in _defined_by(node)}
                continue
            for number in range(node.lineno, (node.end_lineno or node.lineno) + 1):
                del lines[number]
        comment = "\n".join(f"# {line}".rstrip() for line in self.docstrings[module].split("\n"))
        body = "\n".join(lines.values()).strip()
        self.sections.append(f"# {_RULE} {module}\n{comment}\n\n{body}")

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        origin = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        if origin.partition(".")[0] == _PACKAGE:
            self.add(origin)
            return
        for alias in node.names:
            self.imports.add(f"from {origin} " * bool(origin) + f"import {ast.unparse(alias)}")
            self.names.add((alias.asname or alias.name, origin))


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    return [part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]


def _import_order(line: str) -> tuple[bool, str]:
    return line.startswith("from"), line


def _literal(data: object) -> str:
    return pprint.pformat(data, width=120, sort_dicts=False)
