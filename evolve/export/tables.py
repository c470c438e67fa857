"""A champion as constants for another language, or as NumPy's arrays."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygments.lexers import get_lexer_by_name
from pygments.token import Name

from engine.errors import SettingError, shown
from engine.weights import WeightsFile
from evolve.source.syntax.literals import LARGEST_WHOLE
from evolve.text.outputs import CODE_MARK, MARK

Tables = Mapping[str, NDArray[Any]]  # A single gene is an array without axes.

_LINE = 120
_LARGEST_RUST_CONST = 4096  # A const is copied wherever it is used.
_C_TYPES = {"int32": "int", "int64": "long long", "float64": "double"}
_RUST_TYPES = {"int32": "i32", "int64": "i64", "float64": "f64"}
# Taken in the language, though its lexer reads them as plain names.
_JS_TAKEN = {"module", "exports", "require", "arguments", "__proto__", "__dirname", "__filename"}


def check_numbers(file: WeightsFile) -> None:
    """Raises SettingError."""
    for name, value in file.values.items():
        table = np.asarray(value) if isinstance(value, int | float | np.ndarray) else np.array([])
        if not table.size or table.dtype.kind not in "biuf":
            raise SettingError((name,), f"found {shown(value)}. Give a number, or a table of numbers.")


def tables_of(file: WeightsFile, reals: Container[str] = ()) -> dict[str, NDArray[Any]]:
    """Whole numbers become integers, unless their gene is among the `reals`. Raises SettingError."""
    check_numbers(file)
    tables = {}
    for name, value in file.values.items():
        table = np.asarray(value)
        largest = np.abs(table.astype(np.float64)).max()
        is_whole = name not in reals and largest <= LARGEST_WHOLE and (table == np.rint(table)).all()
        tables[name] = table.astype(np.float64 if not is_whole else np.int32 if largest < 2**31 else np.int64)
    return tables


def c_header(tables: Tables, game: str) -> str:
    lines = [_heading(game), "#pragma once", ""]
    taken = set(re.sub("#.*", "", files(__package__).joinpath("c_names.txt").read_text()).split())
    for name, identifier, table in _named(tables, lambda word: word not in taken and _is_name(word, "c", "cpp")):
        dimensions = "".join(f"[{length}]" for length in table.shape)
        declaration = f"static const {_C_TYPES[table.dtype.name]} {identifier}{dimensions}"
        lines += _definition(name, identifier, declaration, table, "{}")
    return "\n".join([*lines, ""])


def rust_module(tables: Tables, game: str) -> str:
    lines = [_heading(game), ""]
    for name, identifier, table in _named(tables, lambda word: True, str.upper):
        kind = "[" * table.ndim + _RUST_TYPES[table.dtype.name] + "".join(f"; {n}]" for n in reversed(table.shape))
        declaration = f"pub {'static' if table.size > _LARGEST_RUST_CONST else 'const'} {identifier}: {kind}"
        lines += _definition(name, identifier, declaration, table, "[]")
    return "\n".join([*lines, ""])


def javascript(tables: Tables, game: str, is_module: bool = False) -> str:
    """Unless it is an ES module, it serves as a browser's script and as a CommonJS module."""
    named = list(_named(tables, lambda word: word not in _JS_TAKEN and _is_name(word, "javascript")))
    lines = [_heading(game), ""]
    for name, identifier, table in named:
        lines += _definition(name, identifier, f"{'export ' * is_module}const {identifier}", table, "[]")
    if not is_module:
        exported = (f"    {identifier}," for _, identifier, _ in named)
        lines += ["", 'if (typeof module !== "undefined") module.exports = {', *exported, "};"]
    return "\n".join([*lines, ""])


def npz(tables: Tables, game: str) -> bytes:
    """`np.savez` would stamp the time on it, and take a gene named `file` for an argument."""
    data = io.BytesIO()
    keys = _unique(tables, [re.sub(r"[/\\\0]", "_", name) for name in tables])
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = MARK.encode()
        for key, table in zip(keys, tables.values(), strict=True):
            array = io.BytesIO()
            np.save(array, table, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{key}.npy"), array.getvalue(), zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _heading(game: str) -> str:
    return f"{CODE_MARK}: weights for {json.dumps(game)}."


def _named(
    tables: Tables, is_free: Callable[[str], bool], case: Callable[[str], str] = str
) -> Iterator[tuple[str, str, NDArray[Any]]]:
    """Yield each table with its gene's name and its identifier."""
    words = [case("_".join(re.findall(r"[A-Za-z0-9]+", name))) for name in tables]
    words = [word if word[:1].isalpha() else case(f"w_{word}").rstrip("_") for word in words]
    words = [word if is_free(word) else f"{word}_" for word in words]
    return zip(tables, _unique(tables, words), tables.values(), strict=True)


def _unique(names: Iterable[str], words: list[str]) -> list[str]:
    """Number the words that clash. One that is its gene's own name stays as it is."""
    pairs = list(zip(names, words, strict=True))
    taken, copies, unique = {word for name, word in pairs if name == word}, dict.fromkeys(words, 1), []
    for name, word in pairs:
        chosen = word
        while name != word and chosen in taken:
            copies[word] += 1
            chosen = f"{word.rstrip('_')}_{copies[word]}"
        taken.add(chosen)
        unique.append(chosen)
    return unique


def _is_name(word: str, *languages: str) -> bool:
    """Does each language's lexer take the word for a plain name, rather than a keyword or a built-in?"""
    return all(next(_lexer(language).get_tokens(f"{word} "))[0] in (Name, Name.Other) for language in languages)


def _definition(name: str, identifier: str, declaration: str, table: NDArray[Any], brackets: str) -> list[str]:
    origin = [f"// {json.dumps(name)}"] * (name.lower() != identifier.lower())
    cells = [repr(value) for value in table.ravel().tolist()]
    if not table.ndim:
        return [*origin, f"{declaration} = {cells[0]};"]
    width = max(map(len, cells)) * (table.ndim > 1 or table.size > 16)
    first, *rest = _rows([cell.rjust(width) for cell in cells], table.shape, brackets, "")
    return [*origin, "\n".join([f"{declaration} = {first}", *rest]) + ";"]


def _rows(cells: list[str], shape: tuple[int, ...], brackets: str, indent: str) -> list[str]:
    opening, closing = brackets[0], brackets[1]
    inner = indent + "    "
    if len(shape) > 1:
        size = len(cells) // shape[0]
        parts = (_rows(cells[first : first + size], shape[1:], brackets, inner) for first in range(0, len(cells), size))
        lines = [line for part in parts for line in (*part[:-1], part[-1] + ",")]
    elif len(line := f"{indent}{opening}{', '.join(cells)}{closing}") <= _LINE - 40 * (not indent):
        return [line]
    else:
        each = 8 if (len(cells[0]) + 2) * 8 + len(inner) <= _LINE else 4
        lines = [inner + ", ".join(cells[first : first + each]) + "," for first in range(0, len(cells), each)]
    return [indent + opening, *lines, indent + closing]


_lexer = cache(get_lexer_by_name)
