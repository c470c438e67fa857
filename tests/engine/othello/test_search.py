"""The search and the solver, against plain minimax on the naive rules."""

import functools

import pytest

from engine.othello.board import read_board
from engine.othello.options import Lookahead
from engine.othello.rules import PASS
from engine.othello.search.searcher import Searcher
from tests.support import naive_othello
from tests.support.othello import random_weights, value_of, with_empties

# Position 40 of the French Othello Federation's endgame tests. Black wins by 38, with a2 alone.
FFO_40 = "O--OOOOX-OOOOOOXOOXXOOOXOOXOOOXXOOOOOOXX---OOOOX----O--X-------- X"


@pytest.fixture(scope="module")
def search():
    searcher = Searcher()
    return lambda marks, side, *lookahead: searcher.search(
        read_board(f"{marks} {side}"), random_weights(), Lookahead(*lookahead)
    )


def check(result, marks, side, depth, evaluate):
    values = {
        square: -naive_othello.minimax(
            naive_othello.after(marks, side, square), naive_othello.OTHER[side], depth - 1, evaluate
        )
        for square in naive_othello.moves(marks, side)
    }
    assert result.value == values[result.square] == max(values.values())


@pytest.mark.parametrize(("depth", "empties", "count"), [(1, 30, 6), (2, 40, 2), (3, 10, 2), (4, 59, 1), (5, 6, 3)])
def test_alpha_beta_finds_the_minimax_value_and_move(search, depth, empties, count):
    for marks, side in with_empties(empties)[:count]:
        check(search(marks, side, depth), marks, side, depth, functools.cache(value_of))


@pytest.mark.parametrize(("empties", "count"), [(1, 12), (2, 12), (5, 12), (8, 2)])
def test_the_solver_finds_the_exact_lead_and_move(search, empties, count):
    for marks, side in with_empties(empties)[:count]:
        check(search(marks, side, 1, empties), marks, side, 64, naive_othello.lead)


def test_the_solver_agrees_with_a_search_to_the_end(search):
    for marks, side in with_empties(13)[:4]:
        solved, searched = search(marks, side, 1, 13), search(marks, side, 13, 12)
        assert (solved.is_solved, searched.is_solved) == (True, False)
        assert (searched.value + 128) % 256 - 128 == solved.value  # A win adds a multiple of 256.


def test_the_solver_on_a_published_position(search):
    board = read_board(FFO_40)
    for square in (8, 1, 2):  # The first moves of the perfect line, a2 b1 c1, leave it quick to solve.
        board = board.after(square).for_next_move()
    assert board.colour * search(*str(board).split(), 1, 20).value == 38


def test_a_result_does_not_depend_on_earlier_searches(search):
    positions = with_empties(30)[:4]
    forwards = [search(*position, 6) for position in positions]
    assert forwards == [search(*position, 6) for position in positions[::-1]][::-1]
    assert search(*positions[0], 6) == Searcher().search(
        read_board(" ".join(positions[0])), random_weights(), Lookahead(6)
    )


@pytest.mark.parametrize("lookahead", [(3, 0), (3, 60)])
def test_a_side_without_a_move_passes(search, lookahead):
    for marks in ("OX-" + "X" * 61, "X" * 64):
        assert search(marks, "X", *lookahead).square == PASS
