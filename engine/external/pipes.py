"""Talking line by line with an external program that stays running. POSIX only."""

import io
import os
import select
import subprocess
import time
import weakref
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from engine.external.processes import ProgramFault, ProgramTimeout, guarded_group, start_guarded
from engine.files import MAX_LINE, MIB, decode

_MOST_FOR_ONE_QUESTION = 16 * MIB
_LAST_WORDS = 400
_PIPE_BYTES = 1 << 16  # A larger read would map fresh memory each time.


class Subprocess:
    """Every method that waits raises ProgramFault, after which the conversation is only fit to be closed."""

    def __init__(self, command: Sequence[str], folder: Path, started: subprocess.Popen[bytes] | None = None) -> None:
        """A program that is `started` already has a guard of its own."""
        self.command = tuple(command)
        self._unread = bytearray()
        self._last_output, self._last_errors = deque[bytes](maxlen=_LAST_WORDS), deque[bytes](maxlen=_LAST_WORDS)
        self._heard, self._deadline, self._seconds = 0, 0.0, 0.0
        self._ending: int | None = None
        with ExitStack() as stack:
            self._process = started or start_guarded(command, folder, stack.enter_context(guarded_group()))
            stack.enter_context(self._process)
            stack.callback(self._process.kill)
            assert self._process.stdin
            assert self._process.stdout
            self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
            os.set_blocking(self._input, False)
            self._pipes = select.poll()  # Much lighter than a selector, and it runs for every move.
            for stream in filter(None, (self._process.stdout, self._process.stderr)):
                self._pipes.register(stream, select.POLLIN)
            self._end = weakref.finalize(self, stack.pop_all().close)

    @property
    def is_open(self) -> bool:
        return self._end.alive

    @property
    def last_errors(self) -> str:
        return _last_words(self._last_errors)

    def close(self) -> None:
        """End the program and all its children. Dropping the conversation does so too."""
        self._end()

    def say(self, lines: str, seconds: float) -> None:
        """Send lines, and allow so long for all that is heard in answer."""
        self.send(f"{lines}\n".encode(), seconds)

    def send(self, data: bytes | bytearray | memoryview, seconds: float) -> None:
        """Do as `say` does, with lines that have their ends."""
        self._heard, self._deadline, self._seconds = 0, time.monotonic() + seconds, seconds
        while data:
            try:
                if (sent := os.write(self._input, data)) == len(data):
                    return
                data = memoryview(data)[sent:]
            except BlockingIOError:
                self._wait(0.001)
            except BrokenPipeError:
                return  # The wait for the answer finds out why.

    def hear(self) -> str:
        """Return the next line, without the space around it."""
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0 and len(self._unread) <= MAX_LINE:
            searched = len(self._unread)
            self._wait(0.05)
        if not 0 <= end <= MAX_LINE:
            raise self.fault(f"flooded its output with a line of over {MAX_LINE // MIB} MiB")
        line = decode(bytes(self._unread[:end]))
        del self._unread[: end + 1]
        return line.strip()

    def lines(self) -> Iterator[bytes]:
        """Yield lines as they are, to pass them on. It reads ahead, so nothing else may be heard afterwards."""
        unread = self._unread
        while True:
            while not (end := unread.rfind(b"\n") + 1):
                try:
                    self._wait(0.05)
                except ProgramFault:
                    if not unread or self._process.returncode != 0:
                        raise
                    unread += b"\n"  # Its last line needs no end.
            whole = io.BytesIO(unread[:end])
            del unread[:end]
            yield from whole

    def hear_until(self, word: bytes) -> tuple[str, str]:
        """Return all that comes before a line that begins with `word`, and that line. `hear` would be much slower."""
        unread, searched = self._unread, 0
        while True:
            found = unread.find(word, searched)
            if found < 0 or (end := unread.find(b"\n", found)) < 0:
                searched = max(len(unread) - len(word), searched) if found < 0 else found
                self._wait(0.05)
            elif unread[(start := unread.rfind(b"\n", 0, found) + 1) : found].strip():
                searched = end
            else:
                before, line = unread[:start].decode(errors="replace"), unread[found:end].decode(errors="replace")
                del unread[: end + 1]
                return before, line

    def hear_all(self, seconds: float) -> str:
        """Close its input, and return its output once it has ended with status 0. Its children may hold the pipes."""
        assert self._process.stdin
        self.send(b"", seconds)
        self._process.stdin.close()
        with self._woken_by_its_end() as patience:
            while self._process.poll() is None:
                self._read(patience)
                self._check_limits()
        heard = -1
        while heard < (heard := self._heard):
            self._read(0)
            self._check_limits()
        if self._process.returncode:
            raise self.fault(f"ended with status {self._process.returncode}")
        return decode(bytes(self._unread))

    def expect_silence(self, seconds: float = 0) -> None:
        """A line that nobody asked for would otherwise pass for the next answer."""
        until = time.monotonic() + seconds
        self._read(0)
        while (left := until - time.monotonic()) > 0:
            self._read(left)
        if self._unread.strip():
            raise self.fault("wrote more than its answer")

    def fault(self, problem: str, kind: type[ProgramFault] = ProgramFault) -> ProgramFault:
        """Return the error for a problem, with what the program last wrote."""
        with suppress(ProgramFault):
            self._read(0.01)
        words = {"output": _last_words(self._last_output), "errors": self.last_errors}
        last = "".join(f". Its last {name}: {text!r}" for name, text in words.items() if text)
        return kind(f"{Path(self.command[0]).name} {problem}{last}")

    @contextmanager
    def _woken_by_its_end(self) -> Iterator[float]:
        """Give how long a wait may be. Only Linux can end one when the program ends."""
        with ExitStack() as stack:
            with suppress(AttributeError, OSError):
                self._ending = os.pidfd_open(self._process.pid)
                stack.callback(os.close, self._ending)
                self._pipes.register(self._ending, select.POLLIN)
                stack.callback(self._pipes.unregister, self._ending)
            yield 0.001 if self._ending is None else 0.05

    def _wait(self, seconds: float) -> None:
        # Its children may still hold the pipes open after it has ended.
        if not self._read(seconds) and self._process.poll() is not None and not self._read(0):
            raise self.fault(f"ended with status {self._process.returncode} before it answered")
        self._check_limits()

    def _check_limits(self) -> None:
        if self._heard > _MOST_FOR_ONE_QUESTION:
            raise self.fault(f"flooded its output with over {_MOST_FOR_ONE_QUESTION // MIB} MiB")
        if time.monotonic() > self._deadline:
            problem = f"timed out: no answer within {self._seconds:g} s (does it flush its output?)"
            raise self.fault(problem, ProgramTimeout)

    def _read(self, seconds: float) -> bool:
        """Take in what the program has written, and return whether there was anything."""
        ready = self._pipes.poll(1000 * seconds)
        for pipe, _ in ready:
            if pipe == self._ending:
                continue
            data = os.read(pipe, _PIPE_BYTES)
            if not data:
                self._pipes.unregister(pipe)
            elif pipe == self._output:
                self._unread += data
                self._heard += len(data)
                self._last_output.append(data[-_LAST_WORDS:])
            else:
                self._last_errors.append(data[-_LAST_WORDS:])
        return bool(ready)


def _last_words(reads: Sequence[bytes]) -> str:
    return " ".join(b"".join(reads)[-_LAST_WORDS:].decode(errors="replace").split())
