"""The errors of work that began and could not finish."""

from engine.game import Pairing

ATTEMPTS = 3  # At a game that fails.


class RunError(RuntimeError):
    """The commands print the message and exit 1. What was finished is kept."""


class GameFailed(RunError):
    def __init__(self, pairing: Pairing, error: str) -> None:
        players = " and ".join(player.name for player in pairing.players)
        super().__init__(f"the game with seed {pairing.seed}, between {players}, failed {ATTEMPTS} times: {error}")
        self.pairing = pairing
