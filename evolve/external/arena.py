"""Running the programs of one refereed game, none of which outlives it."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from engine.external.pipes import Subprocess
from engine.external.processes import start_program
from evolve.external import orphans, sweeper

_PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+", re.ASCII)  # Whoever splits a command line reads these alike.
_GROUPS_BYTES = 64


class Launch(NamedTuple):
    command: Sequence[str]
    folder: Path


class Arena:
    """One sweeper guards all its games, since starting Python takes longer than a quick game does."""

    def __init__(self) -> None:
        temporary = tempfile.gettempdir()
        self.folder = tempfile.mkdtemp(
            prefix="yenilmez-", dir=temporary if _PLAIN_WORD.fullmatch(temporary) else "/tmp"
        )
        self.variables = {**os.environb, sweeper.MARK.encode(): self.folder.encode()}
        with ExitStack() as stack:
            self._groups = stack.enter_context(open(f"{self.folder}/{sweeper.GROUPS}", "wb")).fileno()
            command, nothing = [sys.executable, "-I", "-S", sweeper.__file__, self.folder], subprocess.DEVNULL
            stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nothing, stderr=nothing, process_group=0)
            )
            weakref.finalize(self, stack.pop_all().close)

    @contextmanager
    def game(self, hears_bots: bool) -> Iterator["Bout"]:
        """What bots log is heard only if it is asked for, since it can take most of a game's time."""
        with ExitStack() as stack:
            if orphans.can_adopt():
                stack.enter_context(orphans.adopting())
            else:
                stack.callback(sweeper.kill_marked, self.folder)
            yield Bout(self, stack, hears_bots)

    def tell_sweeper(self, groups: Sequence[int]) -> None:
        """It reads a file, since a pipe would wake it for every game."""
        os.pwrite(self._groups, " ".join(map(str, groups)).encode().ljust(_GROUPS_BYTES), 0)


class Bout:
    def __init__(self, arena: Arena, stack: ExitStack, hears_bots: bool) -> None:
        self._arena, self._stack, self._hears_bots = arena, stack, hears_bots
        self._groups: list[int] = []
        self._programs: list[Subprocess] = []
        self._scripts: dict[str, str] = {}  # The path of each text.
        stack.callback(self._end)

    def start(self, launch: Launch, errors: int = subprocess.PIPE) -> Subprocess:
        """Raises ProgramFault."""
        process = start_program(*launch, group=0, env=self._arena.variables, stderr=errors)
        self._groups.append(process.pid)
        self._arena.tell_sweeper(self._groups)
        self._programs.append(Subprocess(*launch, process))
        return self._programs[-1]

    def start_bot(self, launch: Launch) -> Subprocess:
        return self.start(launch, subprocess.PIPE if self._hears_bots else subprocess.DEVNULL)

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
        text = f"cd {shlex.quote(str(bot.folder))} && exec {shlex.join(bot.command)}\n"
        if text not in self._scripts:
            self._scripts[text] = path = f"{self._arena.folder}/bot-{len(self._scripts)}.sh"
            with open(path, "wb", buffering=0) as script:
                script.write(os.fsencode(text))
            self._stack.callback(os.unlink, path)
        return f"/bin/sh {self._scripts[text]}"

    def _end(self) -> None:
        sweeper.kill_groups(self._groups)
        self._arena.tell_sweeper(())
        for program in self._programs:
            program.close()
