from collections import Counter

import numpy as np
import pytest

from engine.game import Player, Results
from engine.genes import Gene, Weights
from evolve.jobs.gene_rules import ConfiguredGene
from evolve.jobs.schema import GaSettings, Rewards, TournamentSettings, TwinsSettings, validate
from evolve.optimizers import make_optimizer
from evolve.optimizers.genome import Genome
from evolve.optimizers.population import seeded
from evolve.stats.seeds import Seeds, Use
from evolve.training.tournament import GamePair, play_pairs, schedule
from tests.support.toy_game import Darts


def genome_of(genes):
    return Genome([ConfiguredGene(gene) for gene in genes], Weights.of(genes, {}))


def test_a_round_robin_meets_everyone_once_a_round():
    game_pairs = schedule(TournamentSettings(pairing="round_robin", rounds=2), 5, 0, None, Seeds(1))
    assert Counter(game_pair[:2] for game_pair in game_pairs) == {(a, b): 2 for a in range(5) for b in range(a + 1, 5)}
    assert len({game_pair.seed for game_pair in game_pairs}) == 20


@pytest.mark.parametrize("population", [2, 7, 8])
def test_sampled_pairings_leave_nobody_out_and_outsiders_meet_all_on_one_opening(population):
    game_pairs = schedule(TournamentSettings(rounds=3), population, 1, None, Seeds(1))
    own = Counter(player for game_pair in game_pairs if population not in game_pair[:2] for player in game_pair[:2])
    assert all(first != second for first, second, _ in game_pairs)
    assert all(own[player] >= 3 for player in range(population))
    assert sum(own.values()) == 3 * (population + population % 2)
    assert sorted(Counter(seed for _, second, seed in game_pairs if second == population).values()) == [population] * 3


def test_seeds_differ_by_every_part_of_their_place_and_longer_lists_start_alike():
    places = [(Seeds(1), Use.TRAINING), (Seeds(2), Use.TRAINING), (Seeds(1, 1), Use.TRAINING)]
    places += [(Seeds(1, 0, 1), Use.TRAINING), (Seeds(1), Use.VERDICT)]
    taken = [seed for seeds, use in places for seed in seeds.take(use, 100)]
    assert len(set(taken)) == 500
    assert max(taken) < 2**53
    assert Seeds(1).take(Use.TRAINING, 3) == taken[:3]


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
    assert standings(win=3, draw=1, loss=0).ranking() == [1, 0, 2, 3]
    assert standings(win=3, draw=1, loss=0, margin_tiebreak=False).ranking() == [0, 1, 2, 3]
    assert standings().draws == 2


def test_frozen_weights_are_always_values_that_the_genes_allow():
    genome = genome_of(Darts.genes)
    for point in np.random.default_rng(1).normal(0, 8, (300, genome.size)):
        weights = genome.freeze(point)
        assert [gene.problem(weights[gene.name]) for gene in Darts.genes] == [None] * 4


def next_generation(settings, genome):
    """Return a first generation, ranked by its order, and the second."""
    optimizer = make_optimizer(settings, genome)
    with seeded(1) as rng:
        parents = optimizer.ask(0, rng)
        for place, parent in enumerate(parents):
            parent.fitness.values = (-place, 0)
        optimizer.tell(0, parents)
        return parents, optimizer.ask(1, rng)


@pytest.mark.parametrize("crossover", ["uniform", "two_point"])
def test_crossover_keeps_a_group_together(crossover):
    genes = [Gene(f"g{number}", -9, 9, group=f"group {number % 5}") for number in range(20)]
    settings = validate(GaSettings, {"population": 20, "crossover": crossover, "mutation": {"probability": 0}})
    parents, children = next_generation(settings, genome_of(genes))
    groups = [{tuple(parent.genome[group::5]) for parent in parents} for group in range(5)]
    assert all(tuple(child.genome[group::5]) in groups[group] for child in children for group in range(5))
    assert {tuple(child.genome) for child in children} - {tuple(parent.genome) for parent in parents}


def test_elites_keep_their_genes_but_earn_their_fitness_again():
    parents, children = next_generation(validate(GaSettings, {"population": 9, "elites": 3}), genome_of(Darts.genes))
    assert [child.genome.tolist() for child in children[:3]] == [parent.genome.tolist() for parent in parents[:3]]
    assert len(children) == 9
    assert not any(child.fitness.valid for child in children)


def test_twins_learn_thousands_of_genes():
    genome = genome_of([Gene(f"g{number}", -50, 50, step=1) for number in range(3000)])
    twins = make_optimizer(validate(TwinsSettings, {"kind": "twins", "population": 128}), genome)
    uphill = np.random.default_rng(0).standard_normal(3000)
    with seeded(1) as rng:
        for generation in range(150):
            population = twins.ask(generation, rng)
            first, second = twins.rivals()[5]
            assert np.allclose(population[first].genome + population[second].genome, 2 * twins.mean())
            for individual in population:
                individual.fitness.values = (float(individual.genome @ uphill), 0)
            twins.tell(generation, population)
    assert np.corrcoef(twins.mean(), uphill)[0, 1] > 0.8
