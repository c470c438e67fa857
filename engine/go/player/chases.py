"""The moves that carry on a broken ladder. Playouts often fail to run from one, so a search would trust it."""

from engine.go.rules.board import NOWHERE, SIDES, Board, in_atari, opponent
from engine.go.rules.moves import is_legal
from engine.go.tactics.ladders import Ladder, atari_catches, two_liberties

# One atari may be a useful forcing move. A chase has so many stones in its prey, and so many moves to come.
_RUNNING_STONES, _LONG_CHASE = 3, 8


def vain_chases(board: Board) -> list[int]:
    """Return the legal moves that do nothing but carry on a long ladder that fails."""
    hunted = {chain for chain in board.chain[:] if board.stone[chain] == opponent(board.to_move)}
    runners = (chain for chain in hunted if board.chain_size[chain] >= _RUNNING_STONES and not in_atari(board, chain))
    return sorted(
        atari
        for prey in runners
        for atari, way_out in _ataris(board, prey)
        if is_legal(board, atari) and not _does_more(board, atari, prey) and _fails_late(board, prey, atari, way_out)
    )


def _ataris(board: Board, chain: int) -> list[tuple[int, int]]:
    """Return each atari on a chain that is in none yet, with the liberty that it leaves."""
    first, second = two_liberties(board, chain)
    return [] if first == NOWHERE else [(first, second), (second, first)]


def _does_more(board: Board, atari: int, prey: int) -> bool:
    """Does the move also capture, run from an atari, or give a second one?"""
    others = {board.chain[atari + step] for step in SIDES} - {prey, NOWHERE}
    return any(
        in_atari(board, chain) or (board.stone[chain] != board.to_move and _ataris(board, chain)) for chain in others
    )


def _fails_late(board: Board, prey: int, atari: int, way_out: int) -> bool:
    ladder = Ladder()
    ladder.boards[0] = board  # Reading leaves its last position here.
    is_caught = atari_catches(ladder, board, prey, atari, way_out)
    return not is_caught and board.empty_count - ladder.boards[0].empty_count >= _LONG_CHASE
