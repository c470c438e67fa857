from collections import Counter

import pytest

from engine.game import Player, Results
from evolve.jobs.schema import Rewards, StageSettings, validate
from evolve.stats.seeds import Seeds
from evolve.training.tournament import GamePair, play_pairs, schedule


def stage(**tournament):
    return validate(StageSettings, {"optimizer": {"elites": 1}, "tournament": tournament})


def test_a_round_robin_meets_everyone_once_a_round():
    game_pairs = schedule(stage(pairing="round_robin", rounds=2), 5, 0, None, Seeds(1))
    assert Counter(game_pair[:2] for game_pair in game_pairs) == {(a, b): 2 for a in range(5) for b in range(a + 1, 5)}
    assert len({game_pair.seed for game_pair in game_pairs}) == 20


@pytest.mark.parametrize("population", [2, 7, 8])
def test_sampled_pairings_leave_nobody_out_and_outsiders_meet_all_on_one_opening(population):
    game_pairs = schedule(stage(rounds=3), population, 1, None, Seeds(1))
    own = Counter(player for game_pair in game_pairs if population not in game_pair[:2] for player in game_pair[:2])
    assert all(first != second for first, second, *_ in game_pairs)
    assert all(own[player] >= 3 for player in range(population))
    assert sum(own.values()) == 3 * (population + population % 2)
    assert (
        sorted(Counter(seed for _, second, seed, _ in game_pairs if second == population).values()) == [population] * 3
    )


def test_sampled_pairings_are_drawn_afresh_each_round_and_generation():
    def rounds(generation):
        game_pairs = schedule(stage(rounds=3), 16, 0, None, Seeds(1, 0, generation))
        return [frozenset(frozenset(pair[:2]) for pair in game_pairs[first : first + 8]) for first in (0, 8, 16)]

    assert len({*rounds(0), *rounds(1)}) == 6


def test_an_optimizers_rivals_replace_the_pairing():
    game_pairs = schedule(stage(rounds=3), 4, 0, [(0, 2), (1, 3)], Seeds(1))
    assert Counter(game_pair[:2] for game_pair in game_pairs) == {(0, 2): 3, (1, 3): 3}


def test_without_same_seeds_each_player_meets_an_outsider_on_openings_of_its_own():
    game_pairs = schedule(stage(pairing="none", rounds=3, same_seeds=False), 4, 1, None, Seeds(1))
    assert Counter(game_pair[:2] for game_pair in game_pairs) == {(player, 4): 3 for player in range(4)}
    assert len({game_pair.seed for game_pair in game_pairs}) == 12


def test_fitness_is_the_jobs_rewards_with_margin_only_to_break_ties():
    leads = {("a", "b"): 1, ("b", "a"): 50, ("c", "d"): 0, ("d", "c"): 0}

    def play(pairings):
        return Results.from_leads([leads[tuple(p.name for p in players)] for players, _ in pairings], [False] * 4)

    def standings(**rewards):
        return play_pairs(
            play, [Player(name=name) for name in "abcd"], [GamePair(0, 1, 1), GamePair(2, 3, 2)], Rewards(**rewards)
        )

    assert standings(loss=-7).fitness.tolist() == [[-3, -24.5], [-3, 24.5], [0, 0], [0, 0]]
    assert standings(loss=-7).ranking() == [2, 3, 1, 0]
    assert standings(win=3, draw=1, loss=0).fitness[:, 0].tolist() == [1.5, 1.5, 1, 1]
    assert standings(win=3, draw=1, loss=0).ranking() == [1, 0, 2, 3]
    assert standings(win=3, draw=1, loss=0, margin_tiebreak=False).ranking() == [0, 1, 2, 3]
    assert standings().draws == 2
