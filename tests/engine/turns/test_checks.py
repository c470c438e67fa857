import random

import numpy as np
import pytest

from engine.conformance import check_game
from engine.game import Gene, Setup, TurnGame
from engine.turns import checks
from tests.support.turn_games import Noughts

PLAIN = Noughts(Setup())


class Listed(Noughts):
    def start(self):
        return list("." * 9)

    def after(self, board, move):
        return list(PLAIN.after("".join(board), move))

    def show(self, board):
        return PLAIN.show("".join(board))


@pytest.fixture(autouse=True)
def few_positions(monkeypatch):
    monkeypatch.setattr(checks, "_POSITIONS", 50)
    monkeypatch.setattr(checks, "_POSITIONS_FOR_RARE_FEATURES", 300)


def problems_with(base=Listed, **members):
    return check_game(type("Faulty", (base,), members)(Setup()))


def marks_in_place(game, board, move):
    board[3 * move[0] + move[1]] = "XO"[game.to_move(board)]
    return board


def reverses_in_place(game, board, seat):
    board.reverse()
    return {}


@pytest.mark.parametrize(
    ("method", "faulty", "finding"),
    [
        ("after", marks_in_place, "changed its state in place, for the move ("),
        ("features", reverses_in_place, "changed its state in place."),
        ("after", lambda game, board, move: None, "Return the new state"),
        ("moves", lambda game, board: set(PLAIN.moves(board)), "returned a set"),
        ("moves", lambda game, board: random.sample(PLAIN.moves(board), board.count(".")), "two different results"),
        ("moves", lambda game, board: PLAIN.moves(board) * (board.count(".") > 6), "returned none"),
        ("moves", lambda game, board: PLAIN.moves(board) * 2, "two moves named '(0, 0)'"),
        ("moves", lambda game, board: board[9], "failed: IndexError: list index out of range ("),
        ("features", lambda game, board, seat: {"pair": 1}, "is no gene. Did you mean 'pairs'?"),
        ("features", lambda game, board, seat: {("squares", board.count("X"), 0): 1}, "('squares', 3, 0), which lies"),
        ("features", lambda game, board, seat: {("squares", -1, 0): 1}, "outside its table"),
        ("features", lambda game, board, seat: {("squares", 4): 1}, "Write it as ('squares', 0, 0)"),
        ("features", lambda game, board, seat: {"pairs": float("nan")}, "Give a finite number"),
        ("features", lambda game, board, seat: [1, 2], "Return a dict"),
        ("evaluate", lambda game, board, seat, player: None, "Give a finite number"),
        ("to_move", lambda game, board: 1 + PLAIN.to_move(board), "returned 2"),
        ("scores", lambda game, board: PLAIN.scores(board) and 1, "a number for each of the two seats"),
        ("scores", lambda game, board: [0, 0], "over before its first move"),
        ("move_name", lambda game, move: "", "no player could type"),
        ("show", lambda game, board: None, "Return a string"),
    ],
)
def test_a_mistake_is_found_with_its_method_and_position(method, faulty, finding):
    (problem,) = problems_with(**{method: faulty})
    assert problem.startswith(f"{method} ")
    assert finding in problem
    assert "The position is " in problem


def test_the_position_is_given_by_its_moves_and_its_board():
    (problem,) = problems_with(moves=lambda game, board: PLAIN.moves(board)[:1] * (board[2] == "."))
    assert problem.endswith("after the moves (0, 0) (0, 1) (0, 2):\n    XOX\n    ...\n    ...")


def test_features_that_never_vary_are_named_unless_they_are_frozen():
    genes = [*Noughts.genes, Gene("constant", 0, 1), Gene("unused", 0, 1), Gene("off", 0, 1, frozen=True)]
    (problem,) = problems_with(genes=genes, features=lambda game, *both: PLAIN.features(*both) | {"constant": 1})
    assert problem.startswith("features never varies for constant, unused:")


class Board:
    def __init__(self, text):
        self.marks = np.array(list(text))


class Boxed(Noughts):
    """Its state has no `==`, and holds an array."""

    def start(self):
        return Board(PLAIN.start())

    def after(self, board, move):
        return Board(PLAIN.after("".join(board.marks), move))

    def to_move(self, board):
        return PLAIN.to_move("".join(board.marks))

    def moves(self, board):
        return PLAIN.moves("".join(board.marks))

    def scores(self, board):
        return PLAIN.scores("".join(board.marks))

    def features(self, board, seat):
        return PLAIN.features("".join(board.marks), seat)

    show = TurnGame.show


def test_any_kind_of_state_is_watched():
    def shares_the_array(game, board, move):
        following = Board("")
        following.marks = board.marks
        following.marks[3 * move[0] + move[1]] = "X"
        return following

    assert problems_with(Listed) == problems_with(Boxed) == []
    assert "changed its state in place" in problems_with(Boxed, after=shares_the_array)[0]


def test_a_state_that_cannot_be_pickled_is_watched_too():
    class Local(Board):
        def __init__(self, text):
            super().__init__(text)
            self.rule = lambda: None

    def after(game, board, move):
        return Local(PLAIN.after("".join(board.marks), move))

    def after_in_place(game, board, move):
        board.marks = after(game, board, move).marks
        return board

    assert problems_with(Boxed, start=lambda game: Local(PLAIN.start()), after=after) == []
    (problem,) = problems_with(Boxed, start=lambda game: Local(PLAIN.start()), after=after_in_place)
    assert "after changed its state in place" in problem
