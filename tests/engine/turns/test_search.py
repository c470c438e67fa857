import functools
import math

import numpy as np
import pytest

from engine.game import Player, Setup, Weights
from engine.turns.game import search_for
from tests.support.turn_games import Coins, Noughts, breakthrough, minimax, random_player, random_positions


def test_at_full_depth_it_agrees_with_minimax_in_every_position_of_tic_tac_toe():
    game, unfinished = Noughts(Setup({"depth": 9})), []
    game.scores = functools.cache(game.scores)

    @functools.cache
    def solved(board):
        if (scores := game.scores(board)) is not None:
            return scores[0] - scores[1]
        unfinished.append(board)
        return (min if game.to_move(board) else max)(solved(game.after(board, move)) for move in game.moves(board))

    assert solved(game.start()) == 0
    assert len(unfinished) == 4520
    player = random_player(game)
    for board in unfinished:
        assert search_for(game, 0, player).value(board, 9)[0] == solved(board)
        assert solved(game.after(board, game.best_move(board, player))) == solved(board)


@pytest.mark.parametrize(
    ("game", "depth"), [*((Coins(Setup()), d) for d in (1, 2, 3, 6)), (Noughts(Setup()), 3), (breakthrough(), 2)]
)
def test_it_plays_the_first_of_minimax_s_best_moves_through_extra_turns_and_passes(game, depth):
    whole = random_player(game).weights
    player = Player(Weights(whole.layout, np.rint(whole.vector)), options={"depth": depth})  # So that there are ties.

    def naive_sum(state, seat):
        features = game.features(state, seat).items()
        return sum(
            amount * (player[key] if isinstance(key, str) else player[key[0]][key[1:]]) for key, amount in features
        )

    for state, _ in random_positions(game, 24):
        seat, moves = game.to_move(state), game.moves(state)
        evaluate = functools.partial(naive_sum, seat=seat)
        values = [minimax(game, game.after(state, move), seat, depth - 1, evaluate) for move in moves]
        assert game.best_move(state, player) == moves[values.index(max(values))]
        assert game.evaluate(state, seat, player) == evaluate(state)


@pytest.mark.parametrize("value", [1e300, -1e300, math.inf, -math.inf])
def test_a_finished_game_outranks_any_evaluation(value):
    class Extreme(Noughts):
        def evaluate(self, state, seat, player):
            return value

    game = Extreme(Setup())
    assert game.best_move("OO....XX.", random_player(game, depth=1)) == (2, 2)
    assert game.best_move("X....XOO.", random_player(game, depth=2)) == (2, 2)


def test_a_move_may_be_an_array():
    class Arrays(Noughts):
        def moves(self, board):
            return np.array(super().moves(board))

    game, plain = Arrays(Setup({"depth": 3})), Noughts(Setup({"depth": 3}))
    for board, _ in random_positions(plain, 12):
        assert tuple(game.best_move(board, random_player(game))) == plain.best_move(board, random_player(game))
