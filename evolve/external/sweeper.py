"""Ending every process of a game, even one that has left its process group. On Linux, a variable marks them all.

Run as a script, it waits for its input to close, as it does when its parent dies, and then ends what is still running.
It imports only the standard library.
"""

import os
import signal
import sys
import time
from collections.abc import Collection, Iterable
from contextlib import suppress

MARK = "YENILMEZ_GAME"

_MOST_ROUNDS = 1000


def processes() -> set[str]:
    return set(os.listdir("/proc")) if sys.platform == "linux" else set()


def sweep(groups: Iterable[int], mark: str, older: Collection[str] = ()) -> None:
    """Kill the groups, and the processes whose mark begins so. Those that are `older` than the game are not read."""
    for group in groups:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    for _ in range(_MOST_ROUNDS):
        if not [pid for pid in processes().difference(older) if pid.isdigit() and _kill_if_marked(int(pid), mark)]:
            return
        time.sleep(0.0005)


def _kill_if_marked(pid: int, mark: str) -> bool:
    with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as variables:
        if f"{MARK}={mark}".encode() in variables.read():
            os.kill(pid, signal.SIGKILL)
            return True
    return False


if __name__ == "__main__":
    running = set[int]()
    for line in sys.stdin:  # A group is named when it starts, and again once it has been ended.
        running ^= {int(line)}
    sweep(running, sys.argv[1])
