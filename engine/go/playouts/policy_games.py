"""Games that two playout policies finish, from where the static players have got to. They are very cheap."""

from ctypes import Structure

from engine.go.playouts.odds import Policy
from engine.go.playouts.playout import KNOWN_MOVES, LastGoodReplies, Playout, play_out
from engine.go.rules.board import PASS
from engine.go.rules.state import GameState
from engine.kernels.jit import struct
from engine.kernels.rng import seed_rng


@struct
class PolicyGames(Structure):
    """Set `komi` and `games`; the rest is results and working space."""

    komi: float
    games: int
    black_wins: int
    white_wins: int
    total_lead: float
    playout: Playout
    no_replies: LastGoodReplies


def play_policy_games(policy_games: PolicyGames, state: GameState, black: Policy, white: Policy, seed: int) -> None:
    """Play a paused game out, again and again."""
    playout = policy_games.playout
    seed_rng(playout.rng, seed)
    for back in range(1, KNOWN_MOVES + 1):
        playout.moves[KNOWN_MOVES - back] = state.moves[state.move_count - back] if back <= state.move_count else PASS
    policy_games.black_wins = policy_games.white_wins = 0
    policy_games.total_lead = 0.0
    for _ in range(policy_games.games):
        playout.board, playout.move_count = state.board, KNOWN_MOVES
        play_out(playout, black, white, policy_games.no_replies)
        policy_games.black_wins += playout.black_lead > policy_games.komi
        policy_games.white_wins += playout.black_lead < policy_games.komi
        policy_games.total_lead += playout.black_lead - policy_games.komi
