"""Running the programs of one refereed game, none of which outlives it."""

import os
import re
import subprocess
import sys
import tempfile
import uuid
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError, shown
from engine.external.pipes import Subprocess
from engine.external.processes import start_program
from evolve.external import sweeper

_PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+", re.ASCII)  # Whoever splits a command line reads these alike.


class Launch(NamedTuple):
    command: Sequence[str]
    folder: Path


class Arena:
    """One sweeper guards all its games, since starting Python takes longer than a quick game does."""

    def __init__(self) -> None:
        self._mark, self._variables = uuid.uuid4().hex, dict(os.environb)

    @contextmanager
    def game(self, hears_bots: bool) -> Iterator["Bout"]:
        """What bots log is heard only if it is asked for, since it can take most of a game's time."""
        with ExitStack() as stack:
            yield Bout(f"{self._mark}-{uuid.uuid4().hex}", self._variables, self._sweeper_input, stack, hears_bots)

    @cached_property
    def _sweeper_input(self) -> int:
        command, nothing = [sys.executable, "-I", "-S", sweeper.__file__, self._mark], subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nothing, stderr=nothing, process_group=0)
        weakref.finalize(self, process.communicate)
        assert process.stdin
        return process.stdin.fileno()


class Bout:
    def __init__(
        self, mark: str, variables: Mapping[bytes, bytes], sweeper_input: int, stack: ExitStack, hears_bots: bool
    ) -> None:
        self.start_bot = partial(self.start, errors=subprocess.PIPE if hears_bots else subprocess.DEVNULL)
        self._mark, self._sweeper_input, self._stack = mark, sweeper_input, stack
        self._variables = {**variables, sweeper.MARK.encode(): mark.encode()}
        self._groups: list[int] = []
        self._programs: list[Subprocess] = []
        stack.callback(self._end, sweeper.processes())

    def start(self, launch: Launch, errors: int = subprocess.PIPE) -> Subprocess:
        """Raises ProgramFault."""
        process = start_program(*launch, group=0, env=self._variables, stderr=errors)
        self._groups.append(process.pid)
        os.write(self._sweeper_input, b"%d\n" % process.pid)
        self._programs.append(Subprocess(*launch, process))
        return self._programs[-1]

    def command_line(self, bot: Launch, referee: Launch) -> str:
        """Return a line that starts a bot in its own folder, whether the referee splits it at spaces or as a shell."""
        words = list(bot.command) if bot.folder == referee.folder else ["env", "-C", str(bot.folder), *bot.command]
        return " ".join(self._plain(word, bot.folder) for word in words)

    def _plain(self, word: str, folder: Path) -> str:
        """A path with spaces or signs in it is reached through a link."""
        path = folder / word
        if not _PLAIN_WORD.fullmatch(word) and word and os.path.exists(path):
            links = self._stack.enter_context(tempfile.TemporaryDirectory())
            while _PLAIN_WORD.fullmatch(path.name) and not _PLAIN_WORD.fullmatch(str(path)):
                path = path.parent  # A program may look beside itself, as a virtual environment's Python does.
            link = Path(links, "link" + re.sub(r"[^.\w]", "", path.suffix, flags=re.ASCII))
            link.symlink_to(path)
            word = str(link / (folder / word).relative_to(path))
        if not _PLAIN_WORD.fullmatch(word):
            raise InputError(f"a referee can't pass {shown(word)} on as one argument. Start the bot from a script.")
        return word

    def _end(self, older: set[str]) -> None:
        sweeper.sweep(self._groups, self._mark, older)
        os.write(self._sweeper_input, b"".join(b"%d\n" % group for group in self._groups))
        for program in self._programs:
            program.close()
