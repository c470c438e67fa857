"""Whole games between static or random players, played in compiled code."""

from ctypes import Structure

from engine.go.rules.board import BLACK
from engine.go.rules.moves import black_lead
from engine.go.rules.random_play import random_move
from engine.go.rules.state import WAITING, GameState, make_move, start_game
from engine.go.static.evaluator import Evaluator, static_move
from engine.go.static.score import StaticWeights
from engine.kernels.jit import struct


@struct
class Seat(Structure):
    is_random: bool
    weights: StaticWeights


def play_static_game(state: GameState, evaluator: Evaluator, black: Seat, white: Seat, seed: int) -> None:
    """Play a new game to its end, or its pause."""
    start_game(state, seed)
    board = state.board
    while state.ending == WAITING and not 0 < state.pause_after <= state.move_count:
        seat = black if board.to_move == BLACK else white
        make_move(
            state, random_move(board, state.rng) if seat.is_random else static_move(evaluator, board, seat.weights)
        )
    state.black_lead = black_lead(board, evaluator.analysis.flood)
