"""External programs, in process groups that can't outlive the process that made them, however it ends."""

import errno
import os
import selectors
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.files import MIB, decode
from engine.game import Program

# A shell starts in a tenth of Python's time. It reads only our own numbers of groups, and 0 is its own.
_GUARD = 'while read -r group; do set -- "$@" "-$group"; done; for group in "$@" 0; do kill -s KILL -- "$group"; done'
_MAX_OUTPUT = 4 * MIB
_LAST_WORDS = 300


class ProgramFault(Exception):
    """An external program broke its protocol. The message says how."""


class ProgramTimeout(ProgramFault):
    """It didn't answer by its deadline."""


def guarded_group() -> subprocess.Popen[bytes]:
    """Start a group's leader, whose `pid` others may join. POSIX only.

    It kills the whole group when its input closes: at the end of a `with`, or when this process dies.
    """
    return subprocess.Popen(
        ["/bin/sh", "-c", _GUARD],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )


def start_guarded(command: Sequence[str], folder: Path, guard: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
    """Start a program in the guard's group. Raises ProgramFault."""
    process = start_program(command, folder, guard.pid)
    assert guard.stdin
    os.write(guard.stdin.fileno(), b"%d\n" % process.pid)  # It may make a group of its own, as `timeout` does.
    return process


def start_program(command: Sequence[str], folder: Path, group: int, **settings: Any) -> subprocess.Popen[bytes]:
    """Start a program with three pipes, unless Popen's `settings` say otherwise. Raises ProgramFault."""
    settings = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | settings
    try:
        return subprocess.Popen(command, cwd=folder, bufsize=0, process_group=group, **settings)
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOEXEC, errno.EACCES):
            raise  # The machine's fault, not the program's.
        cure = "A script needs a #! line that names its interpreter, and Unix line ends"
        raise ProgramFault(f"{Path(command[0]).name} can't be started ({error.strerror}). {cure}") from None


def ask_once(program: Program, question: str, seconds: float) -> str:
    """Run a program on a short input and return its output. It ends with all its children. Raises ProgramFault."""
    with guarded_group() as guard:
        process = start_guarded(program.command, program.folder, guard)
        with process:
            try:
                assert process.stdin
                with suppress(BrokenPipeError), process.stdin:
                    process.stdin.write(question.encode())
                output, errors = _collect(process, seconds)
            finally:
                process.kill()
    if process.returncode != 0:
        last_words = " ".join(errors.decode(errors="replace").split())
        raise ProgramFault(
            f"crashed with status {process.returncode}" + (f", saying {last_words!r}" * bool(last_words))
        )
    return decode(bytes(output))


def _collect(process: subprocess.Popen[bytes], seconds: float) -> tuple[bytes, bytes]:
    """Return the output and the end of the errors, once the process has ended. Its children may hold the pipes."""
    assert process.stdout
    assert process.stderr
    deadline, output, errors = time.monotonic() + seconds, b"", b""
    with selectors.DefaultSelector() as pipes:
        for pipe in (process.stdout, process.stderr):
            pipes.register(pipe, selectors.EVENT_READ)
        while True:
            ended = process.poll() is not None
            ready = [key for key, _ in pipes.select(0 if ended else 0.002)]
            for key in ready:
                data = os.read(key.fd, MIB)
                if not data:
                    pipes.unregister(key.fileobj)
                elif key.fileobj is process.stdout:
                    output += data
                else:
                    errors = (errors + data)[-_LAST_WORDS:]
            if len(output) > _MAX_OUTPUT:
                raise ProgramFault(f"flooded its output with over {_MAX_OUTPUT // MIB} MiB")
            if ended:
                return output, errors
            if time.monotonic() > deadline:
                raise ProgramFault(f"timed out: no move within the time limit of {seconds:g} s")
