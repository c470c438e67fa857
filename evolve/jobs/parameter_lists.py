"""`genes: FILE`: the parameter lists of OpenBench, Fishtest, weather-factory and chess-tuning-tools."""

import csv
import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from engine.errors import InputError, shown
from engine.files import read_text
from evolve.text.document import MAX_BYTES, Document, parse_yaml

_KINDS = {"int": "integer", "float": "real"}
_JSON_KEYS = ("value", "min_value", "max_value")
_RANGE = re.compile(r"\s*(integer|real|categorical)?\s*[(\[](.*)[)\]]\s*", re.IGNORECASE | re.DOTALL)
_JSON = re.compile(r"(?:\s*+(?://|#).*+)*+\s*+\{")
_COLUMNS = {  # As headings name them.
    "name": "name|param(eter)?(name)?|option",
    "type": "(data)?type|kind",
    "start": "(start|initial|default|current)(value)?|value",
    "min": "(min(imum)?|low(er)?)(value)?",
    "max": "(max(imum)?|high|upper)(value)?",
    "c_end": "cend|step(size)?",
}
_DECIMAL_COMMA = re.compile(r"-?(?:0,\d+|\d+,(?:\d\d?|\d{4,}))")  # 1,500 could be either.
_FLAG = re.compile("true|false", re.IGNORECASE)
_FORMS = "Write OpenBench's `name, int, start, min, max, c_end, r_end`, or Fishtest's, which leaves out the type."

Rule = dict[str, Any]
_Entries = Iterator[tuple[int, str, Callable[[], Rule]]]  # A line, a name, and what makes its rule.


def expand_gene_list(document: Document, folder: Path) -> None:
    """If a job's `genes` names a file or lists names, put a mapping of rules in its place. Raises InputError."""
    if isinstance(names := document.data.get("genes"), list) and "source" in document.data:
        document.data["genes"] = rules = {}
        for number, entry in enumerate(names):
            if not isinstance(entry, str | dict):
                raise document.error(("genes", number), f"found {shown(entry)}. Give a name or a pattern, in quotes.")
            for name, rule in (entry if isinstance(entry, dict) else dict.fromkeys([entry])).items():
                rules[name] = rule or {}
                document.lines.setdefault(("genes", name), document.lines.get(("genes", number), 1))
    if isinstance(name := document.data.get("genes"), str):
        path = (Path() if document.is_overridden(("genes",)) else folder) / os.path.expanduser(name)
        if not path.is_file():
            raise document.error(("genes",), f"there is no file {path}. Give a mapping of genes, or a parameter list.")
        document.data["genes"] = read_parameter_list(path)


def read_parameter_list(path: Path) -> dict[str, Rule]:
    """Raises InputError."""
    text, rules = read_text(path, MAX_BYTES), dict[str, Rule]()
    for line, name, rule in (_json_entries if _JSON.match(text) else _rows)(text, path):
        try:
            if name in rules:
                raise ValueError("is listed twice. Keep one of them.")
            rules[name] = rule()
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {shown(name)} {error}") from None
    if not rules:
        raise InputError(f"{path}: lists no parameter. {_FORMS}")
    return rules


def _rows(text: str, path: Path) -> _Entries:
    """A heading may give the columns in any order, and a title may stand above it."""
    lines = [(number, line, _cells(line)) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line, cells) for number, line, cells in lines if cells and not cells[0].startswith(("#", "//"))]
    preamble = list(takewhile(lambda row: not re.search(r"\d", "".join(row[2][1:])), lines))
    headings = [cells for _, _, cells in preamble if len(cells) > 4]
    columns = next(filter(None, map(_named_columns, headings)), None)
    is_titled = headings or (preamble and preamble[0][1].startswith("sep="))
    for number, line, cells in lines[len(preamble) if is_titled else 0 :]:
        if columns and max(columns) < len(cells) <= len(max(headings, key=len)):
            cells = [*(cells[column] for column in columns), "r_end"]
        name, *numbers = cells
        kind = _KINDS.get(numbers.pop(0).lower()) if numbers and numbers[0].lower() in _KINDS else None
        if len(numbers) != 5 or not name:
            raise InputError(f"{path}, line {number}: found {shown(line.strip())}. {_FORMS} Use a point for decimals.")
        yield number, name, partial(_rule, kind, numbers[:4])


def _cells(line: str) -> list[str]:
    delimiter = max(",;\t", key=lambda mark: (line.count(mark) >= 4, mark == ";", mark == "\t"))
    delimiter = "," if line.count(delimiter) < 4 or ",\t" in line else delimiter
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _named_columns(heading: list[str]) -> list[int] | None:
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in heading]
    found = {key: [n for n, name in enumerate(names) if re.fullmatch(p, name)] for key, p in _COLUMNS.items()}
    is_whole = all(columns for key, columns in found.items() if key != "type")
    return [columns[0] for columns in found.values() if columns] if is_whole else None


def _json_entries(text: str, path: Path) -> _Entries:
    document = parse_yaml(re.sub(r"(?m)^ *//", "#", text.replace("\t", " ")), str(path))
    if isinstance(ranges := document.data.get("parameter_ranges"), dict):
        for name, text in ranges.items():
            yield document.lines.get(("parameter_ranges", name), 1), name, partial(_range_rule, str(text))
        return
    for name, entry in document.data.items():
        if not isinstance(entry, dict) or not entry.keys() >= set(_JSON_KEYS):
            cure = "or give the file chess-tuning-tools' parameter_ranges"
            raise document.error((name,), f"give it weather-factory's keys ({', '.join(_JSON_KEYS)}), {cure}.")
        numbers = [entry[key] for key in (*_JSON_KEYS, "step") if entry.get(key) is not None or key in _JSON_KEYS]
        yield document.lines.get((name,), 1), name, partial(_rule, None, numbers)


def _range_rule(text: str) -> Rule:
    """Read scikit-optimize's Integer(0, 16), Real(0.0, 1.0), Categorical(['a', 'b']), or a bare pair."""
    found = _RANGE.fullmatch(text)
    kind = ((found and found[1]) or "").lower()
    inside = re.sub(r",\s*(?!high\b)\w+\s*=[^,]*|\w+\s*=", "", found[2]) if found else ""
    words = [word.strip() for word in inside.strip(" []()").split(",") if word.strip()]
    if words and (kind == "categorical" or (not kind and (words[0][0] in "'\"" or _FLAG.fullmatch(words[0])))):
        return _choice_rule([word.strip("'\"") for word in words])
    if len(words) < 2:
        raise ValueError(f"has the range {shown(text)}. Give one such as Integer(0, 16) or Real(0.0, 1.0).")
    low, high = sorted(map(_number, words[:2]))
    kind = kind or ("integer" if all(word.lstrip("+-").isdigit() for word in words[:2]) else "real")
    return {"low": low, "high": high, "kind": kind}


def _choice_rule(words: list[str]) -> Rule:
    if {word.lower() for word in words} == {"true", "false"}:
        return {"kind": "flag"}
    try:
        return {"choices": [_number(word) for word in words]}
    except ValueError:
        return {"choices": words}


def _rule(kind: str | None, numbers: Sequence[object]) -> Rule:
    """Without a kind, a parameter is whole if its range is, and if its step, or else its start, suits whole numbers."""
    start, low, high, *steps = map(_number, numbers)
    if not low <= start <= high:
        raise ValueError(f"starts at {start:g}, outside its range of {low:g} to {high:g}. Check the columns' order.")
    if steps and steps[0] <= 0:
        raise ValueError(f"has a step of {steps[0]:g}. Give one above 0.")
    suits_whole = steps[0] >= 0.5 if steps else start.is_integer()
    kind = kind or ("integer" if low.is_integer() and high.is_integer() and suits_whole else "real")
    if kind == "integer":
        low, high = math.ceil(low), math.floor(high)
        start, steps = min(max(round(start), low), high), [max(step, 0.5) for step in steps]
    return {"low": low, "high": high, "default": start, **({"step": steps[0]} if steps else {}), "kind": kind}


def _number(value: object) -> float:
    text = str(value).replace("\u2212", "-")
    try:
        if math.isfinite(number := float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)):
            return number
    except ValueError:
        pass
    raise ValueError(f"has {shown(value)} in place of a number. Give one, with a point for decimals.")
