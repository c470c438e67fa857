"""The default genetic algorithm: a population of twins, bred from a model of all the games so far.

It is an estimation-of-distribution algorithm, and its model is a local quadratic regression, as in Coulom's CLOP.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from engine.genes import Vector
from evolve.jobs.stage import Stage
from evolve.optimizers.base import TRAIT, State, polyak_average, traits_in, twins_leads
from evolve.optimizers.genome import Genome
from evolve.optimizers.model.choices import Choices
from evolve.optimizers.model.scale import ScaleTrial
from evolve.optimizers.model.surface import Findings, Noise, Surface
from evolve.optimizers.population import Individual

_RECENCY = 0.3  # A game from the fraction t of the run so far has the weight t to this power.
_NOISE_FADE = 0.8
_PATIENCE = 20  # Pairs that all tie, before the search widens.


class GeneticAlgorithm:
    def __init__(self, stage: Stage, genome: Genome, learnt_slots: NDArray[np.bool_] | None = None) -> None:
        """Lessons alone move the `learnt_slots`, in which all the individuals are alike."""
        self._genome, self._pairs = genome, stage.settings.optimizer.population // 2
        self._is_exact, self._saturates = stage.is_solo and stage.game.exact, stage.game.seats > 1
        self._rounds = 1 if stage.game.exact else stage.settings.tournament.rounds
        rewards = stage.settings.rewards
        self._is_zero_sum = math.isclose(rewards.win + rewards.loss, 2 * rewards.draw)
        self._learns = np.zeros(genome.size, np.bool_) if learnt_slots is None else learnt_slots
        self._is_pooled = bool(stage.learning and stage.learning.is_pooled)  # Then each fit has all the games in it.
        self._threads = ThreadpoolController()  # Results change with the number of BLAS threads.
        self.state, self._twins = {}, np.zeros(0)

    @property
    def state(self) -> State:
        parts = ((name, model.state) for name, (_, model) in self._models.items())
        return self._own | {f"{key}.{name}": value for name, state in parts for key, value in state.items()}

    @state.setter
    def state(self, state: State) -> None:
        def part(name: str) -> State:
            return {key.removesuffix(f".{name}"): value for key, value in state.items() if key.endswith(f".{name}")}

        genome = self._genome
        self._models: dict[str, tuple[NDArray[np.int64], Surface | Choices]] = {}
        if len(slots := np.flatnonzero(~self._learns & ~genome.is_choice)):
            surface = Surface(genome.low[slots], genome.high[slots], genome.grain[slots], part("surface"))
            self._models["surface"] = slots, surface
        counts = (genome.high - genome.low + 1).astype(np.int64) * genome.is_choice
        for count in np.unique(counts[genome.is_choice]).tolist():
            slots, name = np.flatnonzero(counts == count), f"choices_of_{count}"
            self._models[name] = slots, Choices(-genome.low[slots].astype(np.int64), count, part(name))
        self._own = {key: value for key, value in state.items() if key.rpartition(".")[2] not in self._models}
        self._scale = ScaleTrial(genome, -math.inf if self._learns.any() else float(state.get("games.scale", 0)))
        self._lift_bounds()

    def ask(self, generation: int, rng: np.random.Generator) -> list[Individual]:
        """The model's pairs come first. Any that try the scale follow them, and the elite's pair is the last."""
        traits = traits_in(self._own)
        learnt = self._own.get("learnt", np.zeros(self._genome.size))
        if not self._models:
            return [Individual(learnt, traits) for _ in range(2 * self._pairs)]
        self._twins = twins = np.tile(learnt, (2, self._pairs, 1))
        with self._threads.limit(limits=1):
            for slots, model in self._models.values():
                twins[..., slots] = model.breed(self._pairs, generation * self._pairs, rng)
        twins, (_, trials) = self._scale.fitted(twins), self._parts()
        twins[:, trials] = self._scale.twins(twins[0, trials])
        if self._keeps_elite:
            twins[:, -1] = self._own.get("games.elite", learnt), self.mean()
        return [Individual(genome, traits) for genome in twins.reshape(2 * self._pairs, -1)]

    def rivals(self) -> list[tuple[int, int]]:
        """Twins meet each other. That can't show who draws less, so where this matters they meet another pair."""
        pairs, modelled = self._pairs, self._parts()[0].stop
        crossed = 0 if self._is_zero_sum else modelled - modelled % 2
        across = [(first + side, first + side + 1) for first in range(0, crossed, 2) for side in (0, pairs)]
        return across + [(first, first + pairs) for first in range(crossed, pairs)]

    def tell(self, generation: int, population: Sequence[Individual]) -> None:
        own, fitness = self._own, np.array([individual.fitness.values for individual in population])
        if self._learns.any():
            own["learnt"] = np.where(self._learns, population[0].genome, 0)
            own["average"] = polyak_average(None if self._is_pooled else own.get("average"), own["learnt"], generation)
            own |= {TRAIT + name: value for name, value in population[0].traits.items()}
        if self._keeps_elite:
            own["games.elite"] = max(reversed(population), key=lambda individual: individual.fitness).genome
        all_leads, (modelled, trials) = twins_leads(fitness), self._parts()
        leads, noise = self._weigh(all_leads[modelled])
        if not noise and (surface := self._surface) and generation * self._pairs >= _PATIENCE:
            surface.widen()
        if not self._models or not noise:
            return
        self._scale.note(all_leads[trials], all_leads[modelled])
        own["games.scale"] = np.array(self._scale.evidence)
        self._lift_bounds()
        with self._threads.limit(limits=1):
            parts = [(model, self._twins[:, modelled, slots]) for slots, model in self._models.values()]
            explained = [model.explained(twins) if isinstance(model, Choices) else 0 for model, twins in parts]
            for (model, twins), own_part in zip(parts, explained, strict=True):
                model.learn(twins, leads - sum(explained) + own_part, noise, generation * self._pairs)

    def mean(self) -> Vector:
        """Return the weights that the games point to. Those that learn are an average over the latest lessons."""
        return self.findings().best

    def findings(self) -> Findings:
        found = Findings(
            self._own.get("average", np.zeros(self._genome.size)).copy(), *np.zeros((2, self._genome.size))
        )
        for slots, model in self._models.values():
            found.best[slots], found.doubt[slots], found.curvature[slots] = model.findings()
        if self._scale.is_proven:
            return Findings(
                self._scale.fitted(found.best), found.doubt / self._scale.excess(found.best), found.curvature
            )
        return found

    @property
    def noise(self) -> float:
        """The standard deviation of the gap in fitness that one round has lately given between twins."""
        return math.sqrt(self._own.get("games.noise", np.zeros(2))[1] * self._rounds)

    @property
    def _keeps_elite(self) -> bool:
        """Exact fitness has no luck in it, so the best individual survives, beside the model's choice."""
        return self._is_exact and self._pairs > 1 and not self._learns.any()

    @property
    def _surface(self) -> Surface | None:
        return next((model for _, model in self._models.values() if isinstance(model, Surface)), None)

    def _parts(self) -> tuple[slice, slice]:
        """Return the pairs that the model learns from, and those that try the scale."""
        free = self._pairs - self._keeps_elite
        modelled = free - self._scale.pairs(free)
        return slice(modelled), slice(modelled, free)

    def _lift_bounds(self) -> None:
        if self._scale.is_proven and (surface := self._surface):
            surface.free_scale(*self._scale.bounds(), self._scale.starts_at_zero)

    def _weigh(self, leads: Vector) -> tuple[Vector, Noise | None]:
        """Scores may grow a thousandfold, so leads are measured in the largest typical lead so far."""
        unit, variance, recent, generations, weights, squares = self._own.get("games.noise", np.zeros(6)).tolist()
        recent, generations = _NOISE_FADE * recent + 1, generations + 1
        variance += (float(np.mean(leads**2)) - variance) / recent
        unit, fade = max(unit, math.sqrt(variance)), (1 - 1 / generations) ** _RECENCY
        weights, squares = fade * weights + 1, fade**2 * squares + 1
        self._own["games.noise"] = np.array([unit, variance, recent, generations, weights, squares])
        if not unit:  # No game has told any two twins apart.
            return leads, None
        pairs, variance = int(generations) * len(leads) * self._rounds, max(variance / unit**2, 1e-12)
        return leads / unit, Noise(variance, self._rounds, pairs, fade, weights / squares, self._saturates)
