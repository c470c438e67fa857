"""The bitboard rules, against perft and the naive rules."""

from random import Random

import pytest

from engine.errors import InputError
from engine.kernels.bits import first_bit, shift_up, squares_of, without_first
from engine.kernels.jit import compiled, kernel, recursive
from engine.othello.board import Board, read_board
from engine.othello.rules import flips, legal_moves
from tests.support import naive_othello
from tests.support.othello import random_positions

PERFT = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284]  # A pass counts as a ply.


@recursive
def leaves(player, opponent, depth):
    moves = legal_moves(player, opponent)
    if depth == 0 or not (moves or legal_moves(opponent, player)):
        return 1
    total = 0 if moves else leaves(opponent, player, depth - 1)
    while moves:
        square, moves = first_bit(moves), without_first(moves)
        flipped = flips(player, opponent, square)
        total += leaves(opponent ^ flipped, player | flipped | shift_up(1, square), depth - 1)
    return total


@kernel
def perft(player, opponent, depth):
    return leaves(player, opponent, depth)


def test_perft():
    assert [compiled(perft)(*Board()[:2], depth) for depth in range(1, 11)] == PERFT


def test_moves_flips_and_scores_are_those_of_the_naive_rules():
    rng = Random(1)
    scattered = [("".join(rng.choices("XO-", (2, 5, 2), k=64)), "X") for _ in range(150)]  # With long lines to turn.
    for marks, side in [*random_positions()[::3], *scattered]:
        board, legal = read_board(f"{marks} {side}"), naive_othello.moves(marks, side)
        assert board.legal_squares() == legal == [square for square in range(64) if board.is_legal(square)]
        assert board.black_lead == naive_othello.lead(marks, "X")
        for square in legal:
            assert squares_of(flips(*board[:2], square)) == sorted(naive_othello.turned(marks, side, square))
            assert str(board.after(square)) == f"{naive_othello.after(marks, side, square)} {naive_othello.OTHER[side]}"


@pytest.mark.parametrize(
    "text",
    [
        f"{naive_othello.START} X",
        f" {naive_othello.START.lower().replace('-', '.')}\tx ",
        f"{naive_othello.START.replace('X', '*')}*; f5:+0; as OBF files have it",
    ],
)
def test_a_board_as_people_write_it(text):
    assert read_board(text) == Board()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (naive_othello.START, "64 characters, and should be 65"),
        (f"{naive_othello.START} -", "side to move is missing"),
        (f"{naive_othello.START} B", "'B' is not a square"),
    ],
)
def test_a_bad_board_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_board(text)
