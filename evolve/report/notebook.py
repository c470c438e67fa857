"""Progress in a Jupyter notebook: one output that is rewritten in place, since a notebook keeps all that is printed."""

import sys
import time
from collections import deque
from typing import Any

_LINES_SHOWN = 12
_REFRESH_SECONDS = 0.5


def is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


class NotebookDisplay:
    def __init__(self) -> None:
        self._heading: list[str] = []
        self._lines: deque[str] = deque(maxlen=_LINES_SHOWN)
        self._next_refresh = 0.0
        self._handle: Any = None

    def say(self, line: str) -> None:
        """The first line stays, and the latest ones follow it."""
        (self._lines if self._heading else self._heading).append(line)

    def show(self, status: str, at_once: bool = False) -> None:
        if not at_once and time.monotonic() < self._next_refresh:
            return
        self._next_refresh = time.monotonic() + _REFRESH_SECONDS
        content = {"text/plain": "\n".join(filter(None, [*self._heading, *self._lines, status]))}
        if self._handle:
            self._handle.update(content, raw=True)
        elif content["text/plain"]:
            self._handle = sys.modules["IPython.display"].display(content, raw=True, display_id=True)
