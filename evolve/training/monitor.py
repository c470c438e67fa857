"""Measuring a stage's progress, on seeds that training never uses."""

from engine.game import Player
from evolve.games.loading import figures_of
from evolve.jobs.job import Stage
from evolve.stats.elo import Estimate
from evolve.stats.seeds import Seeds
from evolve.training.evaluator import Anchor, Evaluator, Measurement, Metric
from evolve.training.roster import Roster
from evolve.training.state import PastChampion, StageState


def is_measured(generation: int, every: int) -> bool:
    """Progress is fastest at first, so generations 1, 2, 4 and so on are measured too, up to `every`."""
    return generation % every == 0 or (generation < every and generation.bit_count() == 1)


class ProgressMonitor:
    def __init__(self, stage: Stage, state: StageState, roster: Roster, evaluator: Evaluator) -> None:
        self._stage, self._state, self._roster, self._evaluator = stage, state, roster, evaluator

    def measure(self, leader: Player, seeds: Seeds) -> Measurement | None:
        """Measure a generation's leader if that is due, and enter it in the hall of fame."""
        state, settings, roster = self._state, self._stage.settings, self._roster
        if not is_measured(seeds.generation, settings.yardsticks.every):
            return None
        assert leader.weights is not None
        snapshot = roster.start if state.anchor is None else roster.player(state.anchor, "a snapshot")
        anchor = Anchor(snapshot, state.anchor_elo)
        measurement = self._evaluator.measure(leader, anchor, roster.yardsticks(), seeds)
        measurement.metrics.extend(
            Metric(name, unit, Estimate(*[float(value)] * 3))
            for name, value, unit in figures_of(self._stage.game, leader)
        )
        if measurement.anchor is not anchor:
            state.anchor, state.anchor_elo = leader.weights.vector, measurement.anchor.elo
        most = max(settings.tournament.past_champions, settings.playoff.past_champions)
        state.hall_of_fame = [PastChampion(seeds.generation, leader.weights.vector), *state.hall_of_fame][:most]
        return measurement
