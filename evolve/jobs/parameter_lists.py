"""`genes: FILE`: the parameter lists of OpenBench, Fishtest and weather-factory, as a job's gene rules."""

import csv
import math
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from engine.errors import InputError, shown
from engine.files import read_text
from evolve.text.document import MAX_BYTES, Document, parse_yaml

_KINDS = {"int": "integer", "float": "real"}
_JSON_KEYS = ("value", "min_value", "max_value", "step")
_FORMS = "Write OpenBench's `name, int, start, min, max, c_end, r_end`, or Fishtest's, which leaves out the type."

Rule = dict[str, Any]


def expand_gene_list(document: Document, folder: Path) -> None:
    """If a job's `genes` names a file, put that file's rules in its place. Raises InputError."""
    if isinstance(name := document.data.get("genes"), str):
        path = (Path() if document.is_overridden(("genes",)) else folder) / os.path.expanduser(name)
        if not path.is_file():
            raise document.error(("genes",), f"there is no file {path}. Give a mapping of genes, or a parameter list.")
        document.data["genes"] = read_parameter_list(path)


def read_parameter_list(path: Path) -> dict[str, Rule]:
    """Raises InputError."""
    text, rules = read_text(path, MAX_BYTES), dict[str, Rule]()
    for line, name, kind, numbers in (_json_entries if text.lstrip().startswith("{") else _rows)(text, path):
        try:
            if name in rules:
                raise ValueError("is listed twice. Keep one of them.")
            rules[name] = _rule(kind, numbers)
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {shown(name)} {error}") from None
    if not rules:
        raise InputError(f"{path}: lists no parameter. {_FORMS}")
    return rules


def _rows(text: str, path: Path) -> Iterator[tuple[int, str, str | None, Sequence[object]]]:
    is_first = True
    for number, line in enumerate(text.split("\n"), 1):
        delimiter = max(",;\t", key=lambda mark: (line.count(mark) >= 5, mark == ";", mark == ","))
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
        while cells and not cells[-1]:
            cells.pop()
        if not cells or cells[0].startswith(("#", "//")):
            continue
        name, *numbers = cells
        is_header, is_first = is_first and len(numbers) > 4 and not re.search(r"\d", "".join(numbers)), False
        kind = _KINDS.get(numbers.pop(0).lower()) if numbers and numbers[0].lower() in _KINDS else None
        if not is_header and (len(numbers) != 5 or not name):
            raise InputError(f"{path}, line {number}: found {shown(line.strip())}. {_FORMS} Use a point for decimals.")
        if not is_header:
            yield number, name, kind, numbers[:4]


def _json_entries(text: str, path: Path) -> Iterator[tuple[int, str, str | None, Sequence[object]]]:
    document = parse_yaml(text.replace("\t", " "), str(path))
    for name, entry in document.data.items():
        if not isinstance(entry, dict) or not entry.keys() >= set(_JSON_KEYS):
            raise document.error((name,), f"give it weather-factory's keys: {', '.join(_JSON_KEYS)}.")
        yield document.lines.get((name,), 1), name, None, [entry[key] for key in _JSON_KEYS]


def _rule(kind: str | None, numbers: Sequence[object]) -> Rule:
    """Without a kind, a parameter is whole if its range is, and if its step can change a whole number."""
    start, low, high, step = map(_number, numbers)
    if not low <= start <= high:
        raise ValueError(f"starts at {start:g}, outside its range of {low:g} to {high:g}. Check the columns' order.")
    if step <= 0:
        raise ValueError(f"has a step of {step:g}. Give one above 0.")
    kind = kind or ("integer" if low.is_integer() and high.is_integer() and step >= 0.5 else "real")
    if kind == "integer":
        low, high = math.ceil(low), math.floor(high)
        start, step = min(max(round(start), low), high), max(step, 0.5)
    return {"low": low, "high": high, "default": start, "step": step, "kind": kind}


def _number(value: object) -> float:
    try:
        if math.isfinite(number := float(str(value))):
            return number
    except ValueError:
        pass
    raise ValueError(f"has {shown(value)} in place of a number. Give one, with a point for decimals.")
