"""One playout by the policy, from a leaf of the tree to the end of the game."""

from ctypes import Structure, c_int16, c_uint16
from typing import Annotated

from engine.go.playouts.candidates import LocalReplies
from engine.go.playouts.odds import Policy
from engine.go.playouts.policy import draw_move
from engine.go.playouts.stakes import find_stakes, has_stakes
from engine.go.rules.board import (
    BLACK,
    EMPTY,
    FIRST_POINT,
    MAX_SIZE,
    PASS,
    POINTS,
    SIDE_BITS,
    WHITE,
    Board,
    PointBytes,
    matching,
)
from engine.go.rules.moves import play
from engine.go.rules.random_play import move_cap
from engine.kernels.jit import kernel, struct
from engine.kernels.rng import Rng

KNOWN_MOVES = 2  # A record of moves begins with the two that led to the root, or passes.
MAX_DEPTH = 64


# For each colour and each move of its enemy's, the reply that won last time, or PASS.
LastGoodReplies = Annotated[list[list[int]], c_uint16 * POINTS * 2]


@struct
class Playout(Structure):
    board: Board
    rng: Rng
    move_count: int
    moves: Annotated[list[int], c_int16 * (4 * MAX_SIZE * MAX_SIZE)]
    owner: PointBytes  # At the end: 1 where Black's, -1 where White's.
    black_lead: int
    local_replies: LocalReplies


@kernel
def record_move(playout: Playout, point: int) -> None:
    play(playout.board, point)
    playout.moves[playout.move_count] = point
    playout.move_count += 1


@kernel
def play_out(playout: Playout, black: Policy, white: Policy, replies: LastGoodReplies) -> None:
    """Play on until two more passes in a row, and count."""
    board, passes = playout.board, 0
    if has_stakes(black) | has_stakes(white):
        find_stakes(playout.local_replies.stakes, board)
    for _ in range(move_cap(board)):
        last, own_last = playout.moves[playout.move_count - 1], playout.moves[playout.move_count - 2]
        policy, reply = black if board.to_move == BLACK else white, replies[board.to_move - BLACK][last]
        point = draw_move(playout.local_replies, policy, board, playout.rng, last, own_last, reply)
        record_move(playout, point)
        passes = passes + 1 if point == PASS else 0
        if passes == 2:
            break
    playout.black_lead = find_owners(playout.owner, board)


@kernel
def find_owners(owner: PointBytes, board: Board) -> int:
    """Return Black's lead. Only eyes and a seki's liberties are still empty, so a point's sides tell whose it is."""
    lead = 0
    for point in range(FIRST_POINT, board.end):
        stone, shape = board.stone[point], board.shape[point]
        beside = (matching(shape, BLACK) & SIDE_BITS != 0) - (matching(shape, WHITE) & SIDE_BITS != 0)
        owner[point] = (stone == BLACK) - (stone == WHITE) + (stone == EMPTY) * beside
        lead += owner[point]
    return lead


@kernel
def update_replies(replies: LastGoodReplies, playout: Playout, first_mover: int, winner: int) -> None:
    """Last-good-reply with forgetting (LGRF-1): remember the winner's replies, and forget the loser's."""
    moves = playout.moves
    for number in range(KNOWN_MOVES, playout.move_count):
        side = (first_mover - BLACK + number) & 1
        known, move, last = replies[side], moves[number], moves[number - 1]
        known[last] = move if side == winner - BLACK else known[last] * (known[last] != move)
