"""Running the programs of one refereed game, none of which outlives it."""

import os
import re
import subprocess
import sys
import tempfile
import uuid
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError, shown
from engine.external.pipes import Subprocess
from engine.external.processes import start_program
from evolve.external import orphans, sweeper

_PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+", re.ASCII)  # Whoever splits a command line reads these alike.


class Launch(NamedTuple):
    command: Sequence[str]
    folder: Path


class Arena:
    """One sweeper guards all its games, since starting Python takes longer than a quick game does."""

    def __init__(self) -> None:
        self._mark = uuid.uuid4().hex
        self._variables = {**os.environb, sweeper.MARK.encode(): self._mark.encode()}

    @contextmanager
    def game(self, hears_bots: bool) -> Iterator["Bout"]:
        """What bots log is heard only if it is asked for, since it can take most of a game's time."""
        note = self._sweeper_note
        with ExitStack() as stack:
            if orphans.can_adopt():
                stack.enter_context(orphans.adopting())
            else:
                stack.callback(sweeper.kill_marked, self._mark)
            yield Bout(self._variables, note, stack, hears_bots)

    @cached_property
    def _sweeper_note(self) -> int:
        """A file that tells it which groups are running. A pipe would wake it for every game."""
        with ExitStack() as stack:
            note, nothing = stack.enter_context(tempfile.TemporaryFile()).fileno(), subprocess.DEVNULL
            command = [sys.executable, "-I", "-S", sweeper.__file__, self._mark, str(note)]
            stack.enter_context(
                subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=nothing, stderr=nothing, pass_fds=[note], process_group=0
                )
            )
            weakref.finalize(self, stack.pop_all().close)
        return note


class Bout:
    def __init__(self, variables: Mapping[bytes, bytes], note: int, stack: ExitStack, hears_bots: bool) -> None:
        self._variables, self._note, self._stack, self._hears_bots = variables, note, stack, hears_bots
        self._groups: list[int] = []
        self._programs: list[Subprocess] = []
        stack.callback(self._end)

    def start_bot(self, launch: Launch) -> Subprocess:
        return self.start(launch, subprocess.PIPE if self._hears_bots else subprocess.DEVNULL)

    def start(self, launch: Launch, errors: int = subprocess.PIPE) -> Subprocess:
        """Raises ProgramFault."""
        process = start_program(*launch, group=0, env=self._variables, stderr=errors)
        self._groups.append(process.pid)
        self._tell_sweeper(self._groups)
        self._programs.append(Subprocess(*launch, process))
        return self._programs[-1]

    def give_way(self) -> None:
        """Until the game ends, let a program write all that it has to say before this thread wakes to read it.

        On Linux each line would interrupt it. A program that starts later would inherit the policy.
        """
        if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                self._stack.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))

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

    def _tell_sweeper(self, groups: Sequence[int]) -> None:
        os.pwrite(self._note, " ".join(map(str, groups)).encode().ljust(sweeper.NOTE_BYTES), 0)

    def _end(self) -> None:
        sweeper.kill_groups(self._groups)
        self._tell_sweeper(())
        for program in self._programs:
            program.close()
