"""Process groups that can't outlive the process that made them, however it ends."""

import subprocess
import sys

_GUARD = "import os, sys; sys.stdin.read(); os.killpg(0, 9)"


def guarded_group() -> subprocess.Popen[bytes]:
    """Start a group's leader, whose `pid` others may join. POSIX only.

    It kills the whole group when its input closes: at the end of a `with`, or when this process dies.
    """
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _GUARD],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )
