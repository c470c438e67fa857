"""What the outside games share: a command among their options, and programs that stay running until they fail."""

import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import SettingError, shown
from engine.external.pipes import Subprocess
from engine.options import Options
from evolve.games.digests import named_files

_GAMES_FOLDERS = "/usr/games:/usr/local/games"  # Debian's engines, which are often not on PATH.


def installed(program: str) -> str | None:
    """Return where a program is, by the PATH or among the system's games."""
    return shutil.which(program) or shutil.which(program, path=_GAMES_FOLDERS)


def command_of(options: Options) -> list[str]:
    """Return the `command` as a list of arguments. Text is split as shell words, and no shell ever runs it."""
    command = options["command"]
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise SettingError(("command",), f"{error}. Check the quotes, or give a list.") from None
    if not isinstance(words, list) or not words:
        raise SettingError(("command",), "give the program and its arguments, as in [./engine, --fast].")
    for number, word in enumerate(words):
        if isinstance(word, dict | list) or word is None or "\0" in str(word):
            raise SettingError(("command", number), f"found {shown(word)}. Put each argument in quotes.")
    return [str(word).lower() if isinstance(word, bool) else str(word) for word in words]


def one_line(text: object, *key: str | int) -> str:
    """Return text that goes into a protocol, where a line break would start a command of its own."""
    if isinstance(text, dict | list) or not str(text).isprintable():
        raise SettingError(key, f"found {shown(text)}. Give one line of plain text.")
    return str(text).lower() if isinstance(text, bool) else str(text)


class Programs:
    """A running program for each seat."""

    def __init__(self, folder: Path, restart: bool) -> None:
        self._folder, self._restart = folder, restart
        self._running: dict[int, Subprocess] = {}

    def find(self, program: str) -> str:
        """Return the program's path. Raises SettingError, keyed as in a job."""
        if os.name != "posix":
            raise SettingError(("game",), "outside programs need Linux or macOS. On Windows, use WSL.")
        beside_job = str(self._folder / os.path.expanduser(program))
        on_path = None if "/" in program else installed(program)
        if found := on_path or shutil.which(beside_job):
            return os.path.abspath(found)
        problem = "is not executable. Run chmod +x on it" if os.path.isfile(beside_job) else "is not found. Check it"
        raise SettingError(("options", "command"), f"the program {shown(program)} {problem}.")

    def files(self, command: Sequence[str]) -> list[Path]:
        """Return the program and the files that its arguments name."""
        with suppress(SettingError):
            command = [self.find(command[0]), *command[1:]]
        return named_files(command, self._folder)

    def running(self, seat: int, command: Sequence[str]) -> tuple[Subprocess, bool]:
        """Return the seat's program, and whether it has only just started."""
        if seat in self._running and self._running[seat].command[1:] == tuple(command[1:]):
            return self._running[seat], False
        if seat in self._running:
            self._running.pop(seat).close()
        self._running[seat] = Subprocess([self.find(command[0]), *command[1:]], self._folder)
        return self._running[seat], True

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()

    @contextmanager
    def one_game(self) -> Iterator[None]:
        """After any failure, the next attempt gets fresh programs."""
        try:
            yield
        except BaseException:
            self.close()
            raise
        if self._restart:
            self.close()
