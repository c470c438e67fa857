"""One playout by the policy, from a leaf of the tree to the end of the game."""

from ctypes import Structure, c_int16, c_uint16
from typing import Annotated

from engine.go.board import (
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
from engine.go.playout import move_cap
from engine.go.rules import play
from engine.go.search.answers import Offers
from engine.go.search.policy import draw_move
from engine.go.search.settings import Policy
from engine.kernels.jit import kernel, struct
from engine.kernels.rng import Rng

KNOWN_MOVES = 2  # A record of moves begins with the two that led to the root, or passes.
MAX_DEPTH = 64


# For each colour and each move of its enemy's, the reply that won last time, or PASS.
Replies = Annotated[list[list[int]], c_uint16 * POINTS * 2]


@struct
class Rollout(Structure):
    board: Board
    rng: Rng
    move_count: int
    moves: Annotated[list[int], c_int16 * (4 * MAX_SIZE * MAX_SIZE)]
    owner: PointBytes  # At the end: 1 where Black's, -1 where White's.
    black_lead: int
    offers: Offers


@kernel
def record_move(rollout: Rollout, point: int) -> None:
    play(rollout.board, point)
    rollout.moves[rollout.move_count] = point
    rollout.move_count += 1


@kernel
def roll_out(rollout: Rollout, black: Policy, white: Policy, replies: Replies) -> None:
    """Play on until two more passes in a row, and count."""
    board, passes = rollout.board, 0
    for _ in range(move_cap(board)):
        last, own_last = rollout.moves[rollout.move_count - 1], rollout.moves[rollout.move_count - 2]
        policy, reply = black if board.to_move == BLACK else white, replies[board.to_move - BLACK][last]
        point = draw_move(rollout.offers, policy, board, rollout.rng, last, own_last, reply)
        record_move(rollout, point)
        passes = passes + 1 if point == PASS else 0
        if passes == 2:
            break
    _count_owners(rollout)


@kernel
def _count_owners(rollout: Rollout) -> None:
    """Only eyes and the liberties of a seki are still empty, so a point's sides tell whose it is."""
    board, lead = rollout.board, 0
    for point in range(FIRST_POINT, board.end):
        stone, shape = board.stone[point], board.shape[point]
        beside = (matching(shape, BLACK) & SIDE_BITS != 0) - (matching(shape, WHITE) & SIDE_BITS != 0)
        rollout.owner[point] = (stone == BLACK) - (stone == WHITE) + (stone == EMPTY) * beside
        lead += rollout.owner[point]
    rollout.black_lead = lead


@kernel
def learn_replies(replies: Replies, rollout: Rollout, first_mover: int, winner: int) -> None:
    """Remember each of the winner's replies, and forget those of the loser's that were remembered."""
    moves = rollout.moves
    for number in range(KNOWN_MOVES, rollout.move_count):
        side = (first_mover - BLACK + number) & 1
        own, move, last = replies[side], moves[number], moves[number - 1]
        own[last] = move if side == winner - BLACK else own[last] * (own[last] != move)
