"""Measuring a stage's progress, on seeds that training never uses."""

import math
from dataclasses import replace

from engine.game import Player
from evolve.games.figures import figures_of
from evolve.jobs.stage import Stage
from evolve.stats.elo import Estimate
from evolve.stats.pairs import Play
from evolve.stats.ratings import fit_ratings
from evolve.stats.seeds import Seeds
from evolve.training.curve_games import CurveGames, max_curve_games
from evolve.training.evaluator import Evaluator, Measurement, Metric
from evolve.training.evolution import Generation
from evolve.training.roster import Roster
from evolve.training.snapshots import START_SNAPSHOT, SnapshotStore, spacing, thinned
from evolve.training.state import PastChampion, StageState


def is_measured(generation: int, every: int) -> bool:
    """Progress is fastest at first, so generations 1, 2, 4 and so on are measured too, up to `every`."""
    return generation % every == 0 or (generation < every and generation.bit_count() == 1)


def measuring_games(stage: Stage, generations: int) -> int:
    """Return the most pairings that measuring may take over a stage's first generations."""
    settings, panel = stage.settings.yardsticks, 2 + len(stage.yardsticks)
    early = max(min(settings.every, generations) - 1, 0).bit_length()
    measurements = math.ceil(generations / settings.every) + early
    usual = measurements * int(stage.panel_pairings(settings.pairs))
    so_far = usual + generations * stage.generation_pairings()
    return usual + (0 if stage.is_solo else max_curve_games(stage.settings, so_far, measurements, panel))


class ProgressMonitor:
    def __init__(
        self, stage: Stage, state: StageState, roster: Roster, evaluator: Evaluator, store: SnapshotStore, play: Play
    ) -> None:
        self._stage, self._state, self._roster, self._evaluator, self._store = stage, state, roster, evaluator, store
        self._curve_games = CurveGames(stage, state.progress, roster, store, play)
        assert roster.start.weights is not None
        store.add(START_SNAPSHOT, roster.start.weights)

    def measure(self, generation: Generation, seeds: Seeds) -> Measurement | None:
        """Measure a generation if that is due, and enter its incumbent in the hall of fame."""
        record, incumbent = self._state.progress, generation.incumbent
        record.usual_games += generation.standings.games
        if not is_measured(generation.number, self._stage.settings.yardsticks.every):
            return None
        panel = [self._roster.start, *self._roster.yardsticks()]
        measurement = self._evaluator.measure(incumbent, panel, seeds)
        record.usual_games += measurement.games
        is_snapshot = self._remember(incumbent, generation.number)
        if not self._stage.is_solo:
            measurement += self._curve_games.play_panel(generation.ranked, panel, seeds)
            measurement = self._rated(measurement, seeds) if is_snapshot else replace(measurement, matches=[])
        record.measurements += 1
        measurement.metrics.extend(
            Metric(name, unit, Estimate(*[float(value)] * 3))
            for name, value, unit in figures_of(self._stage.game, incumbent)
        )
        return measurement

    def _remember(self, incumbent: Player, generation: int) -> bool:
        """Return whether the incumbent is also kept as a snapshot."""
        state, record, settings = self._state, self._state.progress, self._stage.settings
        assert incumbent.weights is not None
        most = max(settings.tournament.past_champions, settings.playoff.past_champions)
        state.hall_of_fame = [PastChampion(generation, incumbent.weights.vector), *state.hall_of_fame][:most]
        if record.measurements % spacing(record.measurements):
            return False
        record.kept = thinned([*record.kept, generation], len(incumbent.weights.vector))
        self._store.add(generation, incumbent.weights)
        return True

    def _rated(self, measurement: Measurement, seeds: Seeds) -> Measurement:
        measurement += self._curve_games.play_snapshots(seeds)
        self._state.progress.matches += measurement.matches
        return replace(measurement, elo=fit_ratings(self._state.progress.matches, START_SNAPSHOT).of(seeds.generation))
