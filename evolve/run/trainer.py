"""A whole run: its stages in turn, with everything written to its folder as it goes."""

import time
from pathlib import Path
from typing import Any

from engine import __version__
from engine.game import Player
from engine.genes import Weights
from engine.weights import CHAMPION_FILE
from evolve.games.errors import GameFailed
from evolve.jobs.job import Job
from evolve.learning.teacher import LearningDiverged
from evolve.report.progress import Progress
from evolve.store.checkpoint import Checkpoint, save_checkpoint
from evolve.store.csv_output import CsvOutput
from evolve.store.folder import FIRST_BEST_FILE, JOURNAL_FILE, LATEST_FILE, PLOT_FILE
from evolve.store.gene_columns import GeneColumns
from evolve.store.history import Entry, History, HistoryRow, Reading
from evolve.store.snapshots import SnapshotFolder
from evolve.store.weights_files import write_weights
from evolve.training.evaluator import Measurement
from evolve.training.evolution import Generation
from evolve.training.roster import FIRST_BEST
from evolve.training.stage import StageTraining
from evolve.training.state import StageState
from evolve.workers.journal import Journal
from evolve.workers.pools import Pool
from evolve.workers.runner import GameRunner

_CHECKPOINT_SECONDS = 5.0  # The journal keeps the games in between.
_SAVING_SHARE = 0.05  # Of the time, at most, which matters with large tables.


class Trainer:
    def __init__(self, job: Job, folder: Path, state: Checkpoint, pool: Pool, progress: Progress) -> None:
        self._job, self._folder, self._state, self._progress = job, folder, state, progress
        self._journal, self._history = Journal(folder / JOURNAL_FILE), History(folder)
        self._csv, self._columns = CsvOutput(folder, progress.warn), GeneColumns(job.start)
        self._runner = GameRunner(pool, self._journal, on_games=progress.games_finished, on_warning=progress.warn)
        self._snapshots: SnapshotFolder | None = None
        self._clock, self._next_save = time.monotonic(), 0.0

    def train(self) -> None:
        """Carry the run on to its champion. Raises RunError."""
        state = self._state
        start = dict(zip(self._columns.names, self._columns.values(self._job.start).tolist(), strict=True))
        self._history.rewind((state.stage, state.generation), start)
        self._csv.rewrite()
        if (state.stage, state.generation) == (0, 0):
            save_checkpoint(state, self._folder)
        try:
            champion = self._run_stage()
            while len(state.outcomes) < len(self._job.stages):
                self._write(f"stage-{state.stage}.json", champion, f"the champion of stage {state.stage}")
                (self._folder / CHAMPION_FILE).unlink(missing_ok=True)  # Of a run that once ended here.
                self._begin_next_stage(champion)
                champion = self._run_stage()
        except GameFailed as failure:
            self._keep_players(failure)
            raise
        except LearningDiverged:
            last = state.current.start if state.current.mean is None else state.current.mean
            self._write(LATEST_FILE, Weights(self._job.start.layout, last), "the last mean before learning diverged")
            self._save()
            raise
        self._write(CHAMPION_FILE, champion, "the champion")
        self._plot()
        self._save()

    def _run_stage(self) -> Weights:
        state, stage = self._state, self._job.stages[self._state.stage]
        self._progress.stage_begins(self._job, state.stage, state.generation)
        seed = self._job.settings.seed
        self._snapshots = SnapshotFolder(self._folder, state.stage, stage, state.current, self._progress.warn)
        training = StageTraining(stage, state.stage, seed, state.current, self._runner, self._snapshots)
        while state.generation < stage.settings.generations:
            generation, measured = training.advance()
            self._record(generation, measured)
            self._progress.generation_ends(generation, measured)
            if time.monotonic() > self._next_save or state.generation == stage.settings.generations:
                self._save_with_latest(generation.leader)
        if len(state.outcomes) > state.stage:  # The run had ended here.
            return training.candidate(state.outcomes[state.stage]["champion"])
        self._progress.playoff_begins()
        champion, outcome = training.select_champion()
        state.outcomes.append(outcome)
        return champion

    def _begin_next_stage(self, champion: Weights) -> None:
        state = self._state
        state.games += state.outcomes[-1]["playoff_games"]
        state.stage, state.current = state.stage + 1, StageState(champion.vector)
        self._save_with_latest(Player(champion, name=f"the champion of stage {state.stage - 1}"))

    def _record(self, generation: Generation, measured: Measurement | None) -> None:
        state, rewards = self._state, generation.rewards
        each = self._job.stages[state.stage].game.games_a_pairing
        state.training_games += generation.standings.games * each
        state.games += (generation.standings.games + (measured.games if measured else 0)) * each
        place, now = (state.stage, generation.number), time.monotonic()
        state.seconds, self._clock = state.seconds + now - self._clock, now
        row = HistoryRow(
            *place,
            games=state.training_games,
            seconds=round(state.seconds, 2),
            best=float(rewards.max()),
            mean=round(float(rewards.mean()), 12) + 0.0,
            worst=float(rewards.min()),
            spread=float(rewards.std()),
            diversity=generation.diversity,
            draws=generation.standings.draws * each,
            capped=generation.standings.capped,
        )
        if measured and measured.elo:
            row = row._replace(elo=measured.elo.value, elo_low=measured.elo.low, elo_high=measured.elo.high)
        readings = [
            Reading(name, unit, estimate.value, estimate.low, estimate.high, games * each, score)
            for name, unit, estimate, games, score in (measured.metrics if measured else ())
        ]
        readings += [Reading(name, unit, *[float(value)] * 3, 0, None) for name, value, unit in generation.losses]
        notes = {"matches": measured.matches} if measured and measured.matches else {}
        entry, genes = Entry(row, readings, notes), self._columns.values(generation.mean)
        self._history.append(entry, genes)
        self._csv.append(entry, genes)
        if place == (0, 0) and state.current.first_best is not None:
            self._write(FIRST_BEST_FILE, Weights(generation.mean.layout, state.current.first_best), FIRST_BEST)

    def _save_with_latest(self, leader: Player) -> None:
        assert leader.weights is not None
        began = time.monotonic()
        self._write(LATEST_FILE, leader.weights, leader.name)
        self._save()
        self._next_save = began + max(_CHECKPOINT_SECONDS, (time.monotonic() - began) / _SAVING_SHARE)

    def _save(self) -> None:
        self._history.sync()
        if self._snapshots:
            self._snapshots.save({"config": self._job.name, "seed": self._job.settings.seed, "job": self._state.recipe})
        save_checkpoint(self._state, self._folder)
        self._journal.clear()

    def _plot(self) -> None:
        from evolve.report.plot import plot_runs  # Slow to import.

        plot_runs([self._folder], self._folder / PLOT_FILE, self._progress.warn)

    def _keep_players(self, failure: GameFailed) -> None:
        """Write the players of a failed game, so that it can be repeated."""
        for seat, player in enumerate(failure.pairing.players, 1):
            if player.weights is not None:
                self._write(f"failed-seat-{seat}.json", player.weights, player.name)
                failure.add_note(f"The weights of seat {seat} are in {self._folder / f'failed-seat-{seat}.json'}.")

    def _write(self, name: str, weights: Weights, role: str) -> None:
        write_weights(self._folder / name, self._job.stages[0], weights, self._provenance(role))

    def _provenance(self, role: str) -> dict[str, Any]:
        """Nothing here depends on the machine or the clock, so that equal runs write equal files."""
        job, state = self._job, self._state
        last_playoff = state.outcomes[-1]["playoff_games"] if len(state.outcomes) > state.stage else 0
        return {
            "role": role,
            "config": job.name,
            "seed": job.settings.seed,
            "games": state.games + last_playoff,
            "training_games": state.training_games,
            "trainer": f"yenilmez {__version__}",
            "game_version": state.game_version,
            "stages": state.outcomes,
            "job": state.recipe,
            "start": job.start_file.provenance if job.start_file else None,
        }
