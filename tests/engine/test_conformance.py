import random

import pytest

from engine.conformance import check_game
from engine.game import Game, Gene, Setup


@pytest.mark.parametrize(
    ("members", "fault"),
    [
        ({"genes": [Gene("size", 1, 9)]}, "'size' with a bad default"),
        ({"seats": 5}, "5 seats"),
        ({"play_one": lambda game, players, rng: [1]}, "returned 1 score for 2 seats"),
        ({"play_one": lambda game, players, rng: 1.0}, "a list of scores"),
        ({"play_one": lambda game, players, rng: [random.random(), 0]}, "doesn't repeat"),
        ({"fixed_players": ["blind"]}, "blind has no weights"),
        ({"play_one": Game.play_one}, "needs a play_one"),
    ],
)
def test_the_conformance_check_names_each_fault(members, fault):
    sound = {"genes": [Gene("size", 0, 9)], "play_one": lambda game, players, rng: [own["size"] for own in players]}
    assert check_game(type("Mine", (Game,), sound)(Setup())) == []
    (found,) = check_game(type("Mine", (Game,), sound | members)(Setup()))
    assert fault in found
