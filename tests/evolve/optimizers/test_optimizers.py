from types import SimpleNamespace

import numpy as np
import pytest

from engine.genes import Gene, Weights
from evolve.jobs.genes.rules import ConfiguredGene
from evolve.jobs.job import load_job
from evolve.jobs.schema import OPTIMIZER_KINDS, BaseOptimizerSettings, ClassicSettings, TwinsSettings, validate
from evolve.optimizers import make_optimizer
from evolve.optimizers.classic import ClassicGa
from evolve.optimizers.genome import Genome
from evolve.optimizers.population import seeded
from evolve.optimizers.twins import Twins
from tests.support.runs import champion
from tests.support.toy_game import TARGET, Darts

OPTIMIZERS = list(OPTIMIZER_KINDS)

GA_VARIANTS = [
    "selection: truncation",
    "selection: tournament, crossover: blend",
    "crossover: uniform, mutation: {rate: 0.5}",
    "crossover: two_point, elites: 4",
    "crossover: none, mutation: {kind: reset, rate: 0.3}, elites: 6",
]


@pytest.mark.parametrize("optimizer", [*(f"kind: {kind}" for kind in OPTIMIZERS), *GA_VARIANTS])
def test_evolution_finds_the_known_optimum(evolve, toy_job, tmp_path, optimizer):
    job = toy_job(f"optimizer: {{population: 32, {optimizer}}}", "generations: 50", "yardsticks: {every: 25}")
    printed = evolve("run", job, "--jobs", 1)
    assert champion(tmp_path / "runs/toy")["weights"] == pytest.approx(
        TARGET, abs=1 if optimizer in GA_VARIANTS[1:] else 0.6
    )
    assert "Its gain over the start" in printed.out
    assert "evolve export runs/toy" in printed.out
    assert all(word in printed.err for word in ("generation 25/49", "games/s", "left", "Elo over the start", "blind"))


def genome_of(genes):
    return Genome([ConfiguredGene(gene) for gene in genes], Weights.of(genes, {}))


def test_frozen_weights_are_always_values_that_the_genes_allow():
    genome = genome_of(Darts.genes)
    for point in np.random.default_rng(1).normal(0, 8, (300, genome.size)):
        weights = genome.freeze(point)
        assert [gene.problem(weights[gene.name]) for gene in Darts.genes] == [None] * 4


def next_generation(settings, genome):
    """Return a first generation, ranked by its order, and the second."""
    optimizer = ClassicGa(settings, genome)
    with seeded(1) as rng:
        parents = optimizer.ask(0, rng)
        for place, parent in enumerate(parents):
            parent.fitness.values = (-place, 0)
        optimizer.tell(0, parents)
        return parents, optimizer.ask(1, rng)


@pytest.mark.parametrize("crossover", ["uniform", "two_point"])
def test_crossover_keeps_a_group_together(crossover):
    genes = [Gene(f"g{number}", -9, 9, group=f"group {number % 5}") for number in range(20)]
    settings = validate(ClassicSettings, {"population": 20, "crossover": crossover, "mutation": {"probability": 0}})
    parents, children = next_generation(settings, genome_of(genes))
    groups = [{tuple(parent.genome[group::5]) for parent in parents} for group in range(5)]
    assert all(tuple(child.genome[group::5]) in groups[group] for child in children for group in range(5))
    assert {tuple(child.genome) for child in children} - {tuple(parent.genome) for parent in parents}


@pytest.mark.parametrize("crossover", ["uniform", "two_point", "blend"])
def test_two_children_share_out_what_their_parents_had(crossover):
    keys = {"population": 20, "elites": 0, "crossover": crossover, "mutation": {"probability": 0}}
    genes = [Gene(f"g{number}", -99, 99, step=1) for number in range(12)]
    parents, children = next_generation(validate(ClassicSettings, keys), genome_of(genes))
    sums = [first.genome + second.genome for first in parents for second in parents]
    for first, second in zip(children[0::2], children[1::2], strict=True):
        assert any(np.allclose(first.genome + second.genome, total) for total in sums)


def test_a_whole_gene_freezes_to_the_nearest_whole_number():
    genome = genome_of([Gene("count", -9, 9, kind="integer", step=1)])
    assert [genome.freeze(np.array([value]))["count"] for value in (-1.6, -0.4, 0.4, 0.6, 20)] == [-2, 0, 0, 1, 9]


def test_elites_keep_their_genes_but_earn_their_fitness_again():
    parents, children = next_generation(
        validate(ClassicSettings, {"population": 9, "elites": 3}), genome_of(Darts.genes)
    )
    assert [child.genome.tolist() for child in children[:3]] == [parent.genome.tolist() for parent in parents[:3]]
    assert len(children) == 9
    assert not any(child.fitness.valid for child in children)


def test_twins_learn_thousands_of_genes():
    genome = genome_of([Gene(f"g{number}", -50, 50, step=1) for number in range(3000)])
    twins = Twins(validate(TwinsSettings, {"kind": "twins", "population": 128}), genome)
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


@pytest.mark.parametrize("keys", [*(f"kind: {kind}" for kind in OPTIMIZERS), "elites: 1"])
def test_the_settings_say_whether_an_optimiser_picks_the_rivals(toy_job, keys):
    (stage,) = load_job(toy_job(f"optimizer: {{population: 4, {keys}}}")).stages
    assert stage.settings.optimizer.has_own_rivals == (
        make_optimizer(stage, genome_of(Darts.genes)).rivals() is not None
    )


def test_settings_without_an_optimiser_are_refused():
    class AnnealingSettings(BaseOptimizerSettings):
        population: int = 4

    with pytest.raises(AssertionError, match="AnnealingSettings"):
        make_optimizer(SimpleNamespace(settings=SimpleNamespace(optimizer=AnnealingSettings())), genome_of(Darts.genes))
