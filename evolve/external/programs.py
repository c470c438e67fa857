"""What the external games share: a command among their options, and programs that stay running until they fail."""

import os
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import SettingError, shown
from engine.external.pipes import Subprocess
from engine.external.processes import ProgramFault
from engine.genes import Gene, Weights
from engine.options import Options
from evolve.games.digests import file_digest, named_files
from evolve.games.scripts import is_script, with_imports
from evolve.source.builds import Builds
from evolve.source.cache import Entry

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


class _Running(NamedTuple):
    program: Subprocess
    arguments: tuple[str, ...]
    build: Entry | None  # Holding it keeps the program's folder from being removed.

    def serves(self, command: Sequence[str], build: Entry | None) -> bool:
        return self.arguments == tuple(command[1:]) and (self.build and self.build.name) == (build and build.name)


class Programs:
    """A running program for each seat. With a job's `source`, it runs in its player's own build."""

    def __init__(self, folder: Path, restart: bool, source: Mapping[str, Any] | None = None) -> None:
        self._folder, self._restart = folder, restart
        self.builds = Builds(source) if source else None
        self._running: dict[int, _Running] = {}
        self._digests: dict[tuple[Path, ...], dict[Path, bytes]] = {}

    def find(self, program: str, build: Entry | None = None) -> str:
        """Return the program's path. Raises SettingError, keyed as in a job."""
        _check_system()
        beside_job = str((build.folder if build else self._folder) / os.path.expanduser(program))
        on_path = None if "/" in program or (build and os.path.isfile(beside_job)) else installed(program)
        if found := on_path or shutil.which(beside_job):
            return os.path.abspath(found)
        problem = "is not executable. Run chmod +x on it" if os.path.isfile(beside_job) else "is not found. Check it"
        raise SettingError(("options", "command"), f"the program {shown(program)} {problem}.")

    def files(self, command: Sequence[str], data: Sequence[str] = ()) -> list[Path]:
        """Return the program, the files that its arguments name, and those in `data`, which are beside the job."""
        if self.builds:
            return [*self.builds.files(command), *named_files(data, self._folder)]
        with suppress(SettingError):
            command = [self.find(command[0]), *command[1:]]
        return named_files([*command, *data], self._folder)

    def probe(self, command: Sequence[str], genes: Sequence[Gene]) -> list[SettingError]:
        """Find the program. With a `source`, first build the start, and check that the genes would reach it."""
        _check_system()
        start = Weights.of(genes, {})
        if self.builds and (problems := self.builds.probe(command, start)):
            return problems
        self.find(command[0], self.builds.of(start) if self.builds else None)
        return []

    def running(self, seat: int, command: Sequence[str], weights: Weights | None = None) -> tuple[Subprocess, bool]:
        """Return the seat's program, and whether it has only just started. A game fills its seats in order."""
        build = self.builds.of(weights) if self.builds else None
        for holder in sorted(other for other in self._running if other == seat or (build and other > seat)):
            if self._running[holder].serves(command, build):  # The players of a pair change seats.
                seats = {seat: holder, holder: seat}
                self._running = {seats.get(other, other): running for other, running in self._running.items()}
                return self._running[seat].program, False
        if seat in self._running:
            self._running.pop(seat).program.close()
        program = Subprocess(self.checked(command, build), build.folder if build else self._folder)
        self._running[seat] = _Running(program, tuple(command[1:]), build)
        return program, True

    def checked(self, command: Sequence[str], build: Entry | None = None) -> list[str]:
        """Return a command with its program's path. Raises ProgramFault if its code has changed since it first ran."""
        command = [self.find(command[0], build), *command[1:]]
        code = () if build else (Path(command[0]), *filter(is_script, named_files(command[1:], self._folder)))
        if code not in self._digests:
            self._digests[code] = {file: file_digest(file) for file in with_imports(code)}
        for file, digest in self._digests[code].items():
            if file_digest(file) != digest:
                raise ProgramFault(f"{file.name} has changed since the games began. Undo the change")
        return command

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].program.close()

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


def _check_system() -> None:
    if os.name != "posix":
        raise SettingError(("game",), "external programs need Linux or macOS. On Windows, use WSL.")
