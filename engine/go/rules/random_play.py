"""The random player, and whole games of it against itself."""

from ctypes import Structure

from engine.go.rules.board import PASS, Board, swap_empties
from engine.go.rules.moves import Flood, black_lead, is_eye, is_legal, play
from engine.kernels.jit import kernel, struct
from engine.kernels.rng import Rng, random_below


@struct
class RandomPlayouts(Structure):
    board: Board
    rng: Rng
    flood: Flood
    moves: int  # In all playouts so far.


@kernel
def move_cap(board: Board) -> int:
    """Return the number of moves after which a game is scored as it stands."""
    return 3 * board.size * board.size


@kernel
def random_move(board: Board, rng: Rng) -> int:
    """Pick uniformly among the legal moves that fill no eye of the mover's, and pass if there is none."""
    for untried in range(board.empty_count, 0, -1):
        slot = random_below(rng, untried)
        point = board.empties[slot]
        if not is_eye(board, point, board.to_move) and is_legal(board, point):
            return point
        swap_empties(board, slot, untried - 1)
    return PASS


def play_random_playouts(playouts: RandomPlayouts, start: Board, count: int) -> int:
    """Play `count` random games from `start`, and return the sum of Black's leads."""
    total = 0
    board = playouts.board
    for _ in range(count):
        playouts.board = start
        moves = passes = 0
        while passes < 2 and moves < move_cap(board):
            point = random_move(board, playouts.rng)
            play(board, point)
            passes = passes + 1 if point == PASS else 0
            moves += 1
        playouts.moves += moves
        total += black_lead(board, playouts.flood)
    return total
