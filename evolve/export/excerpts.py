"""Our own source, cut down to the definitions that a bot reaches, for contests that limit a bot's length."""

import ast
import functools
import inspect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib import import_module

_COMMENT = re.compile(r"^ *# .*\n|  # .*", re.MULTILINE)


def excerpt(wanted: Iterable[str]) -> str:
    """Return one module with these definitions, each named as `module.name`, and all that they use from `engine`.

    It has no annotations, docstrings or comments.
    """
    excerpt = _Excerpt()
    for name in wanted:
        excerpt.add(*name.rsplit(".", 1))
    imports = [
        f"{f'from {origin} ' * bool(origin)}import {', '.join(sorted(names))}"
        for origin, names in sorted(excerpt.imports.items())
    ]
    return "\n".join([*imports, *excerpt.definitions]) + "\n"


class _Excerpt:
    def __init__(self) -> None:
        self.imports = defaultdict[str, set[str]](set)
        self.definitions: list[str] = []  # Each follows those that it uses.
        self._homes: dict[str, str] = {}

    def add(self, module: str, name: str) -> None:
        source, statements = _parsed(module)
        for statement in statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                origin = getattr(statement, "module", "")
                for alias in (alias for alias in statement.names if (alias.asname or alias.name) == name):
                    if origin.partition(".")[0] == "engine":
                        self.add(origin, name)
                    else:
                        self.imports[origin].add(ast.unparse(alias))
            elif name in _defined_by(statement):
                self._define(module, statement, source)

    def _define(self, module: str, statement: ast.stmt, source: str) -> None:
        names = _defined_by(statement)
        if all(self._homes.get(name) == module for name in names):
            return
        assert not self._homes.keys() & names, f"two modules of a bot define {names}. Rename one."
        self._homes |= dict.fromkeys(names, module)
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        text = _bare("\n".join(source.split("\n")[first - 1 : statement.end_lineno]) + "\n")
        for used in dict.fromkeys(node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)):
            self.add(module, used)
        self.definitions.append(text.rstrip())


@functools.cache
def _parsed(module: str) -> tuple[str, list[ast.stmt]]:
    source = inspect.getsource(import_module(module))
    return source, ast.parse(source).body


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    nodes = ast.walk(statement) if isinstance(statement, ast.Assign | ast.AnnAssign) else ()
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _bare(source: str) -> str:
    """The text is cut, and not written anew by `ast.unparse`, whose f-strings an older Python may not read."""
    data = source.encode()
    starts = [0, 0, *itertools.accumulate(map(len, data.splitlines(keepends=True)))]
    spans = [
        (starts[node.lineno] + node.col_offset, starts[node.end_lineno or 0] + (node.end_col_offset or 0), lead)
        for node, lead in _inessentials(ast.parse(source))
    ]
    for start, end, lead in sorted(spans, reverse=True):
        data = data[: data.rindex(lead, 0, start)] + data[end:]
    text = re.sub(r"\n\s*\n", "\n", _COMMENT.sub("", data.decode()))
    return re.sub(r"(?m)^(    )+", lambda indent: "\t" * (len(indent[0]) // 4), text)


def _inessentials(tree: ast.AST) -> Iterator[tuple[ast.expr | ast.stmt, bytes]]:
    """Yield each annotation and docstring, with the text that leads into it. A class's fields keep theirs."""
    fields = {field for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for field in node.body}
    for node in ast.walk(tree):
        if isinstance(node, ast.arg | ast.AnnAssign) and node.annotation and node not in fields:
            yield node.annotation, b":"
        if isinstance(node, ast.FunctionDef) and node.returns:
            yield node.returns, b" ->"
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) and node.body[1:]:
            yield node.body[0], b"\n"
