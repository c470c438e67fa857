"""The errors of work that began and could not finish."""

import os
import sysconfig
import traceback

import engine
from engine.errors import InputError
from engine.external.processes import ProgramFault
from engine.game import Pairing

TRAINER_FOLDER = os.path.dirname(os.path.dirname(__file__))
ATTEMPTS = 3  # At a game that fails.


class RunError(RuntimeError):
    """The commands print the message and exit 1. What was finished is kept."""


class GameFailed(RunError):
    def __init__(self, pairing: Pairing, error: str) -> None:
        players = " and ".join(player.name for player in pairing.players)
        whose = f"between {players}" if len(pairing.players) > 1 else f"played by {players}"
        super().__init__(f"the game with seed {pairing.seed}, {whose}, failed {ATTEMPTS} times: {error}")
        self.pairing = pairing


def describe_error(error: BaseException) -> str:
    """Put a game's error in a line, with the last place in the user's own code that it passed through."""
    if isinstance(error, ProgramFault | InputError):
        return str(error)
    folders = [*engine.__path__, TRAINER_FOLDER, *map(sysconfig.get_path, ("stdlib", "purelib"))]
    libraries = ("<", *(os.path.join(folder, "") for folder in folders))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(libraries)]
    place = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in frames[-1:])
    return f"{type(error).__name__}: {error}{place}"
