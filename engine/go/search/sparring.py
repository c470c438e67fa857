"""Games that two playout policies finish, from where the static players have got to. They are very cheap."""

from ctypes import Structure

from engine.go.board import PASS
from engine.go.search.rollout import KNOWN_MOVES, Replies, Rollout, roll_out
from engine.go.search.settings import Policy
from engine.go.selfplay import Bout
from engine.kernels.jit import struct
from engine.kernels.rng import seed_rng


@struct
class Sparring(Structure):
    """Set `komi` and `games`; the rest is results and working space."""

    komi: float
    games: int
    black_wins: int
    white_wins: int
    total_lead: float
    rollout: Rollout
    no_replies: Replies


def spar(sparring: Sparring, bout: Bout, black: Policy, white: Policy, seed: int) -> None:
    """Play a paused game out, again and again."""
    rollout = sparring.rollout
    seed_rng(rollout.rng, seed)
    for back in range(1, KNOWN_MOVES + 1):
        rollout.moves[KNOWN_MOVES - back] = bout.moves[bout.move_count - back] if back <= bout.move_count else PASS
    sparring.black_wins = sparring.white_wins = 0
    sparring.total_lead = 0.0
    for _ in range(sparring.games):
        rollout.board, rollout.move_count = bout.board, KNOWN_MOVES
        roll_out(rollout, black, white, sparring.no_replies)
        sparring.black_wins += rollout.black_lead > sparring.komi
        sparring.white_wins += rollout.black_lead < sparring.komi
        sparring.total_lead += rollout.black_lead - sparring.komi
