"""A referee's side of GTP, for any game."""

from engine.errors import shown
from engine.external.pipes import Subprocess
from engine.game import Program


def engine_seed(seed: int) -> int:
    """Return a game's seed as `{seed}` gives it to an engine, which keeps it in an int and may take 0 for none."""
    return (seed >> 4) % (2**31 - 1) + 1


def start_engine(program: Program, seed: int) -> Subprocess:
    """Start a program for one game, with that game's seed in place of `{seed}`."""
    return Subprocess([word.replace("{seed}", str(engine_seed(seed))) for word in program.command], program.folder)


class GtpClient:
    """Asks a running engine, and allows it so many seconds an answer. A breach of the protocol raises ProgramFault."""

    def __init__(self, program: Subprocess, seconds: float) -> None:
        self._program, self._seconds = program, seconds

    def ask(self, command: str, may_fail: bool = False) -> str:
        """Return the answer. If the command may fail and does, that is empty."""
        self._program.expect_silence()
        self._program.say(command, self._seconds)
        while not (first := self._program.hear()):
            pass
        if not first.startswith(("=", "?")):
            raise self._program.fault(f"answered {shown(command)} with {shown(first)}, which is not GTP")
        answer = "\n".join([first[1:], *iter(self._program.hear, "")]).strip()
        if first.startswith("?") and not may_fail:
            raise self._program.fault(f"refused {shown(command)}: {shown(answer)}")
        return answer if first.startswith("=") else ""
