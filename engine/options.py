"""Checking a game's options. Each function raises SettingError, which the trainer turns into a line of the job."""

from collections.abc import Iterable, Mapping
from typing import Any

from engine.errors import SettingError, shown, suggest
from engine.genes import Gene

Options = Mapping[str, Any]


class UnknownOption(SettingError):
    """The key is at fault, whatever its value."""


def with_defaults(given: Options, defaults: Options, whose: str) -> dict[str, Any]:
    """Fill in the defaults, and refuse any key that has none."""
    for key in given:
        if key not in defaults:
            raise UnknownOption((key,), f"not an option of {whose}. {suggest(key, defaults)}")
    return {**defaults, **given}


def number(options: Options, key: str, low: float, high: float) -> float:
    if problem := Gene(key, low, high).problem(options[key]):
        raise SettingError((key,), problem)
    return float(options[key])


def whole(options: Options, key: str, low: int, high: int) -> int:
    if problem := Gene(key, low, high, kind="integer").problem(options[key]):
        raise SettingError((key,), problem)
    return int(options[key])


def flag(options: Options, key: str) -> bool:
    word = str(options[key]).lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise SettingError((key,), f"found {shown(options[key])}. Give true or false.")
    return word in ("true", "yes", "on")


def one_of(options: Options, key: str, words: Iterable[str]) -> str:
    word, known = str(options[key]).lower(), list(words)
    if word not in known:
        raise SettingError((key,), f"{shown(word)} is unknown. {suggest(word, known)}")
    return word
