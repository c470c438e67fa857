"""The error that bad input raises, and help with its wording."""

import difflib
from collections.abc import Iterable

_NEAR = 0.66  # At difflib's usual 0.6, "time" is near "optimizer".


class InputError(ValueError):
    """Bad input. The message names the place and the cure; the commands print it and exit 2."""


class SettingError(InputError):
    """A bad value under a key, raised by code that doesn't know which file the key came from."""

    def __init__(self, key: tuple[str | int, ...], problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.key))}: {self.problem}"


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known word, or else lists the first few."""
    names = list(known)
    by_lower_case = {name.lower(): name for name in names}
    nearest = difflib.get_close_matches(word.lower()[:200], by_lower_case, n=1, cutoff=_NEAR)
    if nearest and by_lower_case[nearest[0]] != word:
        return f"Did you mean {by_lower_case[nearest[0]]!r}?"
    if not names:
        return "Remove it."
    return f"Use one of: {', '.join(names[:15])}{', ...' if len(names) > 15 else '.'}"


def shown(value: object) -> str:
    """Quote a user's value, cut to fit in a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
