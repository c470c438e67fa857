"""Genes and settings, held against the options that an engine declares."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from engine.errors import SettingError, suggest
from engine.genes import Gene
from evolve.chess.protocol import Option, option_key

Declared = Mapping[str, Option]  # By their keys.


def gene_problems(declared: Declared, genes: Sequence[Gene]) -> Iterator[SettingError]:
    for gene, problem in zip(genes, _name_problems(declared, [gene.name for gene in genes]), strict=True):
        if problem := problem or _gene_problem(declared[option_key(gene.name)], gene):
            yield SettingError(("genes", gene.name), problem)


def setting_problems(declared: Declared, settings: Mapping[str, str]) -> Iterator[SettingError]:
    for name, problem in zip(settings, _name_problems(declared, list(settings)), strict=True):
        if problem := problem or _value_problem(declared[option_key(name)], settings[name]):
            yield SettingError((name,), problem)


def as_value(option: Option, value: str | float) -> str:
    """Spell a setting or a gene's value as the engine does. Few engines read a number such as 1e-05."""
    if option.kind == "check":
        return value.lower() if isinstance(value, str) else str(bool(value)).lower()
    if isinstance(value, str) and option.kind == "spin":
        return value.replace("_", "")  # As YAML allows, in 1_000.
    if isinstance(value, str):
        return next((choice for choice in option.choices if choice.lower() == value.lower()), value)
    return np.format_float_positional(value, trim="-") if isinstance(value, float) else str(value)


def as_gene_value(option: Option, value: str, gene: Gene) -> float | None:
    if not gene.words:
        return as_number(option, value)
    return next((place for place, word in enumerate(gene.words) if word.lower() == value.lower()), None)


def as_number(option: Option, value: str) -> float | None:
    """Return an int for a check box or a spin, a float for a string that holds a number, and otherwise None."""
    try:
        if option.kind == "check":
            return int(value.lower() == "true")
        number = int(value) if option.kind == "spin" else float(value)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _name_problems(declared: Declared, names: Sequence[str]) -> Iterator[str | None]:
    first_names: dict[str, str] = {}
    for name in names:
        if option_key(name) not in declared:
            yield f"the engine has no such option. {suggest(name, [option.name for option in declared.values()])}"
        elif (first := first_names.setdefault(option_key(name), name)) != name:
            yield f"to the engine, this is the same option as {first!r}. Keep one of them."
        else:
            yield None


def _gene_problem(option: Option, gene: Gene) -> str | None:
    if gene.shape:
        return "a UCI option is one number, not a table. Give a gene for each option, or tune the engine's `source`."
    if option.kind == "check":
        return None if gene.is_flag else "the engine's option is on or off. Declare the gene as {kind: flag}."
    if option.kind == "button":
        return "the engine's option is a button, not a number. Press it under options.settings."
    if option.kind == "combo" and not gene.choices:
        return f"the engine's option is a choice. Declare the gene as {{choices: [{', '.join(option.choices)}]}}."
    if option.kind == "spin" and gene.kind == "real":
        return "the engine's option is a whole number. Remove `kind: real`."
    values = gene.words or [f"{value:.15g}" for value in gene.choices or (gene.low, gene.high)]
    return next(filter(None, (_value_problem(option, value) for value in values)), None)


def _value_problem(option: Option, value: str) -> str | None:
    if option.kind == "button":
        return (
            "the engine's option is a button. Leave its value empty, to press it before each game." if value else None
        )
    if option.kind == "string":
        return None
    if not value:
        return f"has no value. Give one, or remove it to keep the engine's default of {option.default}."
    if option.kind == "check":
        is_flag = value.lower() in ("true", "false")
        return None if is_flag else f"the engine's option is on or off, not {value}. Give true or false."
    if option.kind == "combo":
        is_offered = value.lower() in map(str.lower, option.choices)
        return None if is_offered else f"the engine offers no {value!r}. {suggest(value, option.choices)}"
    if not re.fullmatch(r"[-+]?[0-9](_?[0-9]){0,29}", value):
        return f"the engine's option is a whole number, not {value}. Write it in plain digits."
    low, high = as_number(option, option.low), as_number(option, option.high)
    if low is None or high is None or low <= int(value) <= high:
        return None
    return f"{value} is out of the engine's range. Keep to {option.low} to {option.high}."
