"""Showing what the trainer's modules log. Outside a command, Python's own settings for `logging` decide."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_TRAINER = logging.getLogger("evolve")


class _Handler(logging.Handler):
    def __init__(self, take: Callable[[logging.LogRecord], None], level: int) -> None:
        super().__init__(level)
        self._take = take

    def emit(self, record: logging.LogRecord) -> None:
        self._take(record)


@contextmanager
def showing_messages(say: Callable[[str], None], warn: Callable[[str], None]) -> Iterator[None]:
    """Meanwhile, each message is shown here and nowhere else, and only the first time that it comes."""
    shown: set[str] = set()

    def show(record: logging.LogRecord) -> None:
        if (text := record.getMessage()) not in shown:
            shown.add(text)
            warn(f"warning: {text}") if record.levelno >= logging.WARNING else say(text)

    before = _TRAINER.handlers, _TRAINER.propagate, _TRAINER.level
    _TRAINER.handlers, _TRAINER.propagate = [_Handler(show, logging.INFO)], False
    _TRAINER.setLevel(logging.INFO)
    try:
        yield
    finally:
        _TRAINER.handlers, _TRAINER.propagate, level = before
        _TRAINER.setLevel(level)


@contextmanager
def noting_warnings(note: Callable[[str], None]) -> Iterator[None]:
    _TRAINER.addHandler(handler := _Handler(lambda record: note(record.getMessage()), logging.WARNING))
    try:
        yield
    finally:
        _TRAINER.removeHandler(handler)
