"""A game that is passed from Python and has no file to be loaded from, such as a class in a notebook's cell.

It reaches the workers by value, and is never stored: a run keeps only its name.
"""

import hashlib
import pickletools
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import cloudpickle

from engine.errors import InputError
from engine.imports import own_modules

PASSED_MODULE = "<python>"  # Stands for the file in a job's `game`.

_INCIDENTAL = re.compile(r".*\.py|<.*>|[0-9a-f-]{32,36}")  # A cell's name, or a random one for a class or a kernel.


@dataclass(frozen=True)
class PassedGame:
    key: str
    pickled: bytes = field(compare=False, repr=False)
    modules: tuple[Path, ...] = field(default=(), compare=False)  # The user's that it refers to, or that those import.

    @cached_property
    def factory(self) -> Any:
        return cloudpickle.loads(self.pickled)

    @cached_property
    def digest(self) -> str:
        """Of its code and data. Unlike the key, it stays the same when its cell is run again in a new kernel."""
        return hashlib.sha256(repr(list(self._values(with_constants=True))).encode()).hexdigest()

    @property
    def old_digest(self) -> str:
        """As the checkpoints of releases up to 5d118dd have it. It can't tell True from False."""
        values = ["engine.game" if value == "engine.interface" else value for value in self._values(False)]
        known = (value for before, value in pairwise([None, *values]) if (before, value) != ("added", "words"))
        parts = (value if isinstance(value, bytes | bytearray) else repr(value).encode() for value in known)
        return hashlib.sha256(b"".join(parts)).hexdigest()

    def _values(self, with_constants: bool) -> Iterator[Any]:
        last, remembered = None, list[Any]()
        for operation, value, _ in pickletools.genops(self.pickled):
            if operation.name == "MEMOIZE":
                remembered.append(last)
                continue
            last = remembered[int(value or 0)] if operation.name.endswith("BINGET") else value
            if with_constants and operation.name in ("NEWTRUE", "NEWFALSE", "NONE"):
                last = operation.name
            is_incidental = operation.name == "FRAME" or (isinstance(last, str) and _INCIDENTAL.fullmatch(last))
            if last is not None and not is_incidental:
                yield last

    def __reduce__(self) -> tuple[Any, ...]:
        return PassedGame, (self.key, self.pickled, self.modules)


_passed: dict[str, PassedGame] = {}


def name_of(factory: Callable[..., Any]) -> str:
    return str(getattr(factory, "__name__", type(factory).__name__))


@contextmanager
def passing(factory: Callable[..., Any]) -> Iterator[str]:
    """Yield the name by which a job can meanwhile refer to a game's class or factory."""
    reference = f"{PASSED_MODULE}:{name_of(factory)}"
    try:
        pickled = cloudpickle.dumps(factory)
    except Exception as error:
        cure = "Make that inside the game's methods, or put the game in a .py file."
        raise InputError(f"{name_of(factory)} uses something that can't be sent to a worker: {error}. {cure}") from None
    words = {value for _, value, _ in pickletools.genops(pickled) if isinstance(value, str)}
    modules = tuple(own_modules(words & sys.modules.keys(), {}).values())
    game = PassedGame(hashlib.sha256(pickled).hexdigest(), pickled, modules)
    vars(game)["factory"] = factory  # Unpickling a class in its own process would rebuild it in place.
    _passed[reference] = game
    try:
        yield reference
    finally:
        _passed.pop(reference, None)


def passed_game(reference: str) -> PassedGame | None:
    return _passed.get(reference)
