"""The errors of games that fail."""

import os

from engine.external.processes import ProgramFault
from engine.game import Pairing
from engine.user_code import error_line
from evolve.errors import RunError

TRAINER_FOLDER = os.path.dirname(os.path.dirname(__file__))
ATTEMPTS = 3  # At a game that fails.


class GameFailed(RunError):
    def __init__(self, pairing: Pairing, error: str) -> None:
        players = " and ".join(player.name for player in pairing.players)
        whose = f"between {players}" if len(pairing.players) > 1 else f"played by {players}"
        super().__init__(f"the game with seed {pairing.seed}, {whose}, failed {ATTEMPTS} times: {error}")
        self.pairing, self.cause = pairing, error


def describe_error(error: BaseException) -> str:
    """Put a game's error in a line, with the last place in the user's own code that it passed through."""
    return str(error) if isinstance(error, ProgramFault) else error_line(error, TRAINER_FOLDER)
