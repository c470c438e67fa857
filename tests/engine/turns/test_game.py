import numpy as np
import pytest

from engine.conformance import check_game
from engine.errors import InputError
from engine.game import Pairing, Player, SettingError, Setup, TurnGame, Weights
from tests.support.turn_games import Coins, Noughts, breakthrough, random_player

RANDOM = Player(fixed="random")


def moves_of(game, players, seeds):
    return [record.text.splitlines() for record in game.record([Pairing(players, seed) for seed in seeds]).records]


@pytest.mark.parametrize("game", [Noughts(Setup()), Coins(Setup())], ids=lambda game: game.name)
def test_it_is_a_game_like_any_other(game):
    assert check_game(game) == []


def test_the_seed_alone_picks_the_opening():
    game = breakthrough(depth=1, opening_moves=3)
    ours, theirs = (moves_of(game, (random_player(game, n), RANDOM), range(10)) for n in (1, 2))
    assert [moves[:3] for moves in ours] == [moves[:3] for moves in theirs]
    assert len({tuple(moves[:3]) for moves in ours}) == 10
    assert ours != theirs


def test_an_opening_never_ends_the_game():
    game = Noughts(Setup({"opening_moves": 50}))
    assert min(map(len, moves_of(game, (RANDOM, RANDOM), range(30)))) >= 8


def test_an_endless_game_is_a_capped_draw():
    class Endless(Coins):
        def after(self, state, move):
            return (*state[:3], 1 - state[3])

    game = Endless(Setup({"max_moves": 30}))
    results = game.record([Pairing((random_player(game), RANDOM), 1)])
    assert (results.capped.tolist(), results.odds[0, 0].tolist()) == ([True], [0, 1, 0])
    assert len(results.records[0].text.splitlines()) == 30


def test_a_player_may_have_its_own_depth_and_seeded_ties():
    game = Noughts(Setup({"opening_moves": 0}))
    zero = Weights.of(game.genes, {})
    plain, perfect = Player(zero), Player(zero, options={"depth": 6, "ties": "seeded"})
    assert len({tuple(moves) for moves in moves_of(game, (plain, plain), range(4))}) == 1
    results = game.record([Pairing((perfect, plain), seed) for seed in range(6)])
    assert len({record.text for record in results.records}) > 3
    assert results.margins[:, 0].min() >= 0 < results.margins[:, 0].max()


def test_a_game_adds_its_own_options_and_fixed_players():
    class Lefty(Coins):
        fixed_players = ("lefty",)

        def fixed_move(self, state, name, rng):
            return "left"

    game = Lefty(Setup({"coins": 3, "opening_moves": 0}))
    assert (game.fixed_players, game.options["depth"]) == (("random", "lefty"), 2)
    assert moves_of(game, (Player(fixed="lefty"),) * 2, [1]) == [["left"] * 3]


def test_a_fixed_player_s_move_needs_no_equality_but_must_be_legal():
    class Arrays(Coins):
        fixed_players = ("0", "7")

        def moves(self, state):
            return list(np.eye(2, dtype=int))

        def after(self, state, move):
            return super().after(state, "left" if move[0] else "right")

        def fixed_move(self, state, name, rng):
            return np.array([int(name), 1])

    game = Arrays(Setup({"coins": 2, "opening_moves": 0}))
    assert game.record([Pairing((Player(fixed="0"),) * 2, 1)]).records[0].text == "[0 1]\n" * 2
    with pytest.raises(InputError, match=r"fixed_move returned .*7 1.*not legal"):
        game.play([Pairing((Player(fixed="7"),) * 2, 1)])


@pytest.mark.parametrize(
    "options", [{"depth": 0}, {"depth": 1.5}, {"depth": "deep"}, {"deep": 2}, {"nodes": 0}, {"ties": "last"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(SettingError):
        Coins(Setup(options))
    with pytest.raises(SettingError):
        Coins(Setup()).check_player(random_player(Coins, **options))


def test_missing_methods_are_named():
    class Half(TurnGame):
        start, to_move, moves = Coins.start, Coins.to_move, Coins.moves

    with pytest.raises(InputError, match=r"Half must also define after, scores, features \(or evaluate\)"):
        Half(Setup())


@pytest.mark.parametrize("depth", [1, 2])
def test_examples_are_the_features_of_the_games_that_were_played(depth):
    game = Coins(Setup({"depth": depth}))
    player, pairings = random_player(game), [Pairing((RANDOM, RANDOM), seed) for seed in range(5)]
    sums, results = [], []
    for names in moves_of(game, (RANDOM, RANDOM), range(5)):
        states = [game.start()]
        for name in names:
            states.append(game.after(states[-1], None if name == "None" else name))
        for seat in (0, 1):
            turns = [turn for turn in range(2 - depth, len(names) - depth) if game.to_move(states[turn]) == seat]
            sums += [game.evaluate(states[turn + depth], seat, player) for turn in turns]
            results += [np.sign(states[-1][1][seat] - states[-1][1][1 - seat])] * bool(turns)
    (examples,) = game.examples(game.transcribe(pairings).transcripts, player.weights)
    features = examples.features
    terms = np.split(player.weights.vector[features.cells] * features.values, features.starts[1:-1])
    assert [row.sum() for row in terms] == pytest.approx(sums)
    assert examples.results.tolist() == results


def test_a_game_with_its_own_evaluate_cannot_learn():
    class Judged(Coins):
        def evaluate(self, state, seat, player):
            return player["lead"] * state[1][seat]

    with pytest.raises(SettingError, match="can't learn"):
        Judged(Setup()).learning_plan(Judged.genes)
