"""Running the programs of one refereed game, none of which outlives it."""

import os
import re
import shlex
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
        self._scripts: dict[bytes, str] = {}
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
        if bot.folder == referee.folder and all(map(_PLAIN_WORD.fullmatch, bot.command)):
            return " ".join(bot.command)
        text = os.fsencode(f"cd {shlex.quote(str(bot.folder))} && exec {shlex.join(bot.command)}\n")
        if text not in self._scripts:
            folder = None if _PLAIN_WORD.fullmatch(tempfile.gettempdir()) else "/tmp"
            script = self._stack.enter_context(tempfile.NamedTemporaryFile(buffering=0, suffix=".sh", dir=folder))  # noqa: SIM115
            script.write(text)
            self._scripts[text] = script.name
        return f"/bin/sh {self._scripts[text]}"

    def _tell_sweeper(self, groups: Sequence[int]) -> None:
        os.pwrite(self._note, " ".join(map(str, groups)).encode().ljust(sweeper.NOTE_BYTES), 0)

    def _end(self) -> None:
        sweeper.kill_groups(self._groups)
        self._tell_sweeper(())
        for program in self._programs:
            program.close()
