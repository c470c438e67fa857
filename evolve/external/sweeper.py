"""Ending every process of a game by searching for it. On Linux, a variable marks even those that left their group.

Run as a script, it waits for its input to close, as it does when its parent dies, and then ends what is still running.
Its argument is the mark, and a folder that it then removes. It imports only the standard library.
"""

import os
import shutil
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

MARK = "YENILMEZ_GAME"
GROUPS = "groups"  # The file in that folder which lists those that are running.

_MOST_ROUNDS = 1000


def kill_groups(groups: Iterable[int]) -> None:
    for group in groups:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)


def kill_marked(mark: str) -> None:
    for _ in range(_MOST_ROUNDS if sys.platform == "linux" else 0):
        if not [pid for pid in os.listdir("/proc") if pid.isdigit() and _kill_if_marked(int(pid), mark)]:
            return
        time.sleep(0.0005)


def _kill_if_marked(pid: int, mark: str) -> bool:
    with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as variables:
        if f"{MARK}={mark}".encode() in variables.read():
            os.kill(pid, signal.SIGKILL)
            return True
    return False


if __name__ == "__main__":
    with open(f"{(folder := sys.argv[1])}/{GROUPS}") as listed:
        sys.stdin.read()
        kill_groups(map(int, listed.read().split()))
    kill_marked(folder)
    shutil.rmtree(folder)
