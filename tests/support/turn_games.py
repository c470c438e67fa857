"""Small games for the tests of TurnGame, and plain minimax to judge its search."""

from pathlib import Path
from random import Random

import numpy as np

from engine.game import Gene, Player, Setup, Table, TurnGame, Weights
from engine.user_code import import_source

EXAMPLES = Path(__file__).parents[2] / "examples"
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Noughts(TurnGame):
    genes = [Table("squares", (3, 3), -10, 10), Gene("pairs", -10, 10)]

    def start(self):
        return "." * 9

    def to_move(self, board):
        return 1 - board.count(".") % 2

    def moves(self, board):
        return [divmod(square, 3) for square in range(9) if board[square] == "."]

    def after(self, board, move):
        square = 3 * move[0] + move[1]
        return board[:square] + "XO"[self.to_move(board)] + board[square + 1 :]

    def scores(self, board):
        lines = [board[a] + board[b] + board[c] for a, b, c in LINES]
        won = ["XXX" in lines, "OOO" in lines]
        return won if any(won) or "." not in board else None

    def features(self, board, seat):
        mark = "XO"[seat]
        pairs = sum(sorted(board[square] for square in line) == [".", mark, mark] for line in LINES)
        return {"pairs": pairs} | {("squares", *divmod(at, 3)): 1 for at in range(9) if board[at] == mark}

    def show(self, board):
        return "\n".join(board[row : row + 3] for row in (0, 3, 6))


class Coins(TurnGame):
    """Take a coin from either end of a row. An even coin earns another turn, and each seat may pass once."""

    genes = [Gene("lead", -5, 5, default=1), Gene("passes", -5, 5)]
    options = {"coins": 9, "opening_moves": 2}

    def start(self):
        return tuple(Random(1).choices(range(1, 10), k=self.options["coins"])), (0, 0), (1, 1), 0

    def to_move(self, state):
        return state[3]

    def moves(self, state):
        return ["left", "right", *[None] * state[2][state[3]]]

    def after(self, state, move):
        row, taken, passes, seat = state
        if move is None:
            return row, taken, (passes[0], 0) if seat else (0, passes[1]), 1 - seat
        coin, row = (row[0], row[1:]) if move == "left" else (row[-1], row[:-1])
        return row, (taken[0] + coin * (1 - seat), taken[1] + coin * seat), passes, seat ^ coin % 2

    def scores(self, state):
        return None if state[0] else state[1]

    def features(self, state, seat):
        return {"lead": state[1][seat] - state[1][1 - seat], "passes": state[2][seat]}


def breakthrough(**options):
    return import_source("breakthrough.py", EXAMPLES / "breakthrough").Breakthrough(Setup(options))


def random_player(game, seed=0, scale=1.0, **options):
    weights = Weights.of(game.genes, {})
    vector = scale * np.random.default_rng(seed).uniform(-5, 5, len(weights.vector))
    return Player(Weights(weights.layout, vector), options=options)


def random_positions(game, count, seed=0):
    """Yield unfinished states of random games, each with the names of the moves before it."""
    rng, state, names = Random(seed), game.start(), []
    for _ in range(count):
        yield state, names
        move = rng.choice(game.moves(state))
        state, names = game.after(state, move), [*names, game.move_name(move)]
        if game.scores(state) is not None:
            state, names = game.start(), []


def minimax(game, state, seat, depth, evaluate):
    """One number, with no pruning. A point of margin outweighs any haste, and haste any evaluation."""
    scores = game.scores(state)
    if scores is not None:
        margin = scores[seat] - scores[1 - seat]
        return margin * 1e9 + np.sign(margin) * depth * 1e6
    if depth == 0:
        return evaluate(state)
    values = [minimax(game, game.after(state, move), seat, depth - 1, evaluate) for move in game.moves(state)]
    return max(values) if game.to_move(state) == seat else min(values)


class Nim(TurnGame):
    """Leaving a multiple of four wins. The options scale its features and its genes."""

    options = {"amount": 1, "heap_amount": 1, "range": 10, "kind": "real", "default": 0, "opening_moves": 6}

    def __init__(self, setup):
        super().__init__(setup)
        limit = self.options["range"]
        alike = {"low": -limit, "high": limit, "kind": self.options["kind"], "default": self.options["default"]}
        self.genes = [Table("leaves", 4, **alike), Gene("heap", **alike)]

    def start(self):
        return 30, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return [take for take in (1, 2, 3) if take <= state[0]]

    def after(self, state, take):
        return state[0] - take, 1 - state[1]

    def scores(self, state):
        return None if state[0] else [state[1], 1 - state[1]]

    def features(self, state, seat):
        amount = self.options["amount"] * (-1 if state[1] == seat else 1)
        return {("leaves", state[0] % 4): amount, "heap": state[0] * self.options["heap_amount"]}
