import functools
import math

import numpy as np
import pytest

from engine.game import Player, Setup, Weights
from engine.turns.evaluation import search_for
from engine.turns.game import limits_of
from engine.turns.search import Limits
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


class Counted(Coins):
    """Counts the states that a search visits. The last may be made, and then not looked at."""

    made = 0

    def after(self, state, move):
        self.made += 1
        return super().after(state, move)


@pytest.mark.parametrize("nodes", [1, 2, 7, 40, 300])
def test_deepening_keeps_within_its_nodes_and_plays_a_best_move_of_the_depth_that_it_reached(nodes):
    game = Counted(Setup({"coins": 14, "nodes": nodes}))
    player = random_player(game)
    for state, _ in list(random_positions(game, 20)):
        seat, moves, game.made = game.to_move(state), game.moves(state), 0
        place, depth = search_for(game, seat, player).choose(state, moves, Limits(nodes=nodes))
        assert game.made <= nodes + 1
        assert game.best_move(state, player) == moves[place]
        evaluate = functools.partial(game.evaluate, seat=seat, player=player)

        def value(move, depth, state=state, seat=seat, evaluate=evaluate):
            return minimax(game, game.after(state, move), seat, depth - 1, evaluate)

        if depth > 1:  # It is no worse than one of the last whole step's best moves.
            best = max(value(move, depth - 1) for move in moves)
            assert value(moves[place], depth) >= min(value(m, depth) for m in moves if value(m, depth - 1) == best)


def test_deepening_ends_once_the_game_is_solved_and_plays_perfectly():
    game = Counted(Setup({"coins": 6, "nodes": 10**9}))
    for state, _ in list(random_positions(game, 20)):
        margins = {m: round(minimax(game, game.after(state, m), state[3], 20, None) / 1e9) for m in game.moves(state)}
        game.made = 0
        assert margins[game.best_move(state, random_player(game))] == max(margins.values())
        assert game.made < 1000


def test_what_one_step_learnt_makes_the_next_cheaper_than_a_search_from_nothing():
    game = Counted(Setup({"coins": 40}))
    counts = []
    for limits in ({"depth": 11}, {"depth": 11, "nodes": 10**9}, {"depth": 10, "nodes": 10**9}):
        game.made = 0
        for state, _ in random_positions(game, 8):
            game.best_move(state, random_player(game, **limits))
        counts.append(game.made)
    assert counts[1] - counts[2] < 0.8 * counts[0]


def test_a_player_s_own_limit_replaces_the_game_s_and_a_game_s_own_nodes_limit_nothing():
    plain = Player()
    assert limits_of(Coins(Setup({"nodes": 50})), plain) == Limits(nodes=50)
    assert limits_of(Coins(Setup({"nodes": 50, "depth": 3})), plain) == Limits(3, 50)
    assert limits_of(Coins(Setup({"nodes": 50})), Player(options={"depth": 3})) == Limits(3)
    assert "nodes" not in Coins(Setup()).options  # Stored games are named by the options.
    graph = type("Graph", (Coins,), {"options": {**Coins.options, "nodes": 12}})
    assert limits_of(graph(Setup({"nodes": 5})), plain) == Limits(2)
