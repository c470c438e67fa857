"""The genetic algorithm of a job that names its operators: DEAP's selection and variation, on whole arrays."""

import itertools
import math
import random
from collections.abc import Sequence

import numpy as np
from deap import algorithms, base, tools
from numpy.typing import NDArray

from engine.genes import Vector
from evolve.jobs.schema import ClassicSettings
from evolve.optimizers.base import TRAIT, State, decay, traits_in
from evolve.optimizers.genome import Genome
from evolve.optimizers.population import Individual, individuals


class ClassicGa:
    def __init__(
        self, settings: ClassicSettings, genome: Genome, learnt_slots: NDArray[np.bool_] | None = None
    ) -> None:
        """Noise only harms weights that learn, so mutation leaves the `learnt_slots` alone."""
        self._settings, self._genome = settings, genome
        self._mutable = np.ones(genome.size, np.bool_) if learnt_slots is None else ~learnt_slots
        self._mutable_groups = np.unique(genome.groups[self._mutable])
        self.state: State = {}

    def ask(self, generation: int, rng: np.random.Generator) -> list[Individual]:
        settings = self._settings
        if not self.state:
            return [self._founder(rng) for _ in range(settings.population)]
        parents = individuals(self.state["genomes"])
        traits = traits_in(self.state)
        for place, (parent, values) in enumerate(zip(parents, self.state["fitness"].tolist(), strict=True)):
            parent.fitness.values, parent.traits = values, {name: rows[place] for name, rows in traits.items()}
        if settings.selection.kind == "elites":
            parents.reverse()  # A child displaces a parent that it equals, so that unused genes can drift.
        toolbox = base.Toolbox()
        toolbox.register("clone", lambda parent: Individual(parent.genome, parent.traits))
        toolbox.register("mate", self._mate, rng=rng)
        sigma = settings.mutation.sigma * decay(generation, settings.mutation.half_life)
        toolbox.register("mutate", self._mutate, sigma=sigma, rng=rng)
        chosen = self._select(parents, settings.population - settings.elites)
        children = algorithms.varAnd(chosen, toolbox, settings.crossover.probability, settings.mutation.probability)
        # An elite keeps its genes but not its fitness, which it earned against other opponents.
        return [*map(toolbox.clone, tools.selBest(parents, settings.elites)), *children]

    def rivals(self) -> None:
        return None

    def tell(self, generation: int, population: Sequence[Individual]) -> None:
        self.state = {
            "genomes": np.array([individual.genome for individual in population]),
            "fitness": np.array([individual.fitness.values for individual in population]),
        }
        for name, example in population[-1].traits.items():  # An elite may be older than a trait.
            self.state[TRAIT + name] = np.array([individual.traits.get(name, example) for individual in population])

    def mean(self) -> Vector:
        return self._genome.mean(self.state["genomes"])

    def _founder(self, rng: np.random.Generator) -> Individual:
        start = np.zeros(self._genome.size)
        if not len(self._mutable_groups):
            return Individual(start)
        is_near = self._settings.founders == "near_start"
        drawn = self._perturb(start, self._settings.spread, rng) if is_near else self._anywhere(rng)
        return Individual(np.where(self._mutable, drawn, start))

    def _select(self, parents: list[Individual], count: int) -> list[Individual]:
        selection = self._settings.selection
        if selection.kind == "tournament":
            return list(tools.selTournament(parents, count, selection.size))
        if selection.kind == "elites":
            chosen = list(itertools.islice(itertools.cycle(tools.selBest(parents, self._settings.elites)), count))
            return random.sample(chosen, count)  # Neighbours mate.
        return list(tools.selRandom(tools.selBest(parents, math.ceil(selection.share * len(parents))), count))

    def _mate(self, first: Individual, second: Individual, rng: np.random.Generator) -> tuple[Individual, Individual]:
        if self._settings.crossover.kind != "none":
            first.traits = second.traits = {
                name: (first.traits[name] + second.traits[name]) / 2 for name in first.traits
            }
        if (
            self._settings.crossover.kind == "mean" and not self._genome.is_choice.any()
        ):  # The same, in a third of the time.
            first.genome = second.genome = self._genome.clip((first.genome + second.genome) / 2)
            return first, second
        shares = self._shares(rng)
        if self._genome.is_choice.any():  # A choice can't be mixed, so it comes whole from one parent.
            tossed = rng.integers(2, size=self._genome.group_count)[self._genome.groups]
            shares = np.where(self._genome.is_choice & (shares % 1 != 0), tossed, shares)
        first.genome, second.genome = (
            self._genome.clip((1 - shares) * first.genome + shares * second.genome),
            self._genome.clip((1 - shares) * second.genome + shares * first.genome),
        )
        return first, second

    def _shares(self, rng: np.random.Generator) -> Vector:
        """Return how much of each gene a child takes from its other parent. A group has one share."""
        crossover, groups = self._settings.crossover, self._genome.group_count
        shares = np.full(groups, 0.5 if crossover.kind == "mean" else 0.0)
        if crossover.kind == "blend":
            shares = rng.uniform(-crossover.alpha, 1 + crossover.alpha, groups)
        elif crossover.kind == "uniform":
            shares = rng.integers(2, size=groups).astype(np.float64)
        elif crossover.kind == "two_point" and groups > 1:
            shares = tools.cxTwoPoint(np.zeros(groups), np.ones(groups))[0]
        return np.take(shares, self._genome.groups)

    def _mutate(self, child: Individual, sigma: float, rng: np.random.Generator) -> tuple[Individual]:
        mutation, genome = self._settings.mutation, self._genome
        if not len(groups := self._mutable_groups):
            return (child,)
        is_gaussian = mutation.kind == "gaussian"
        changed = self._perturb(child.genome, sigma, rng) if is_gaussian else self._elsewhere(child.genome, rng)
        if mutation.count:
            picked = np.zeros(genome.group_count, dtype=np.bool_)
            picked[groups[random.sample(range(len(groups)), min(mutation.count, len(groups)))]] = True
            changed = np.where(picked[genome.groups], changed, child.genome)
        if mutation.rate < 1:
            changed = np.where(rng.random(genome.size) < mutation.rate, changed, child.genome)
        child.genome = np.where(self._mutable, changed, child.genome)
        return (child,)

    def _perturb(self, genome: Vector, sigma: float, rng: np.random.Generator) -> Vector:
        """Add Gaussian noise. Where that would move a choice, draw it afresh, since choices have no order."""
        noise = sigma * rng.standard_normal(len(genome))
        moved = genome + noise
        if self._genome.is_choice.any():
            moved = np.where(self._genome.is_choice, np.where(abs(noise) > 0.5, self._anywhere(rng), genome), moved)
        return self._genome.clip(moved)

    def _elsewhere(self, now: Vector, rng: np.random.Generator) -> Vector:
        """Draw every gene afresh. A choice gets another value, if it has one."""
        genome = self._genome
        drawn = genome.low + (genome.high - genome.low) * rng.random(genome.size)
        choices = np.minimum(np.floor(drawn) + (np.floor(drawn) >= now), genome.high)
        return np.where(genome.is_choice, choices, drawn)

    def _anywhere(self, rng: np.random.Generator) -> Vector:
        genome = self._genome
        drawn = rng.uniform(genome.low, genome.high + genome.is_choice)
        return np.where(genome.is_choice, np.floor(drawn), drawn)
