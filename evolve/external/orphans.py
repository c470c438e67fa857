"""Ending what a game's programs leave behind. On Linux, their orphans can be made children of this process."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PR_SET_CHILD_SUBREAPER = 36
_CHILDREN = "/proc/thread-self/children"
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" and os.path.exists(_CHILDREN) else None


def can_adopt() -> bool:
    """Where there are other threads, a new child may be one of theirs."""
    return _prctl is not None and threading.active_count() == 1


@contextmanager
def adopting() -> Iterator[None]:
    """At the end, kill every new child, and then those that it leaves. This looks at no other process."""
    assert _prctl
    spared = _children()
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    try:
        yield
    finally:
        while orphans := _children() - spared:
            for pid in orphans:
                try:
                    os.kill(pid, signal.SIGKILL)
                except OSError:  # It has become another user's.
                    spared.add(pid)
            for pid in orphans - spared:
                with suppress(ChildProcessError):
                    os.waitpid(pid, 0)
        _prctl(_PR_SET_CHILD_SUBREAPER, 0)


def _children() -> set[int]:
    with open(_CHILDREN, "rb", buffering=0) as listing:
        return set(map(int, listing.read().split()))
