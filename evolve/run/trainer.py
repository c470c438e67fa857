"""A whole run: its stages in turn, with everything written to its folder as it goes."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine import __version__
from engine.files import write_atomically
from engine.game import Player
from engine.genes import Weights
from engine.weights import CHAMPION_FILE, weights_of_run
from evolve.errors import LearningDiverged
from evolve.games.errors import GameFailed
from evolve.jobs.job import Job
from evolve.jobs.resolve import ResolvedJob
from evolve.jobs.schema import StageSettings
from evolve.report.progress import Progress
from evolve.run.budget.costs import Prices
from evolve.run.budget.limits import as_asked, as_played, sizes_of
from evolve.run.budget.schedule import Clock, Schedule
from evolve.run.status_writer import StatusWriter
from evolve.store.checkpoint import Checkpoint, save_checkpoint
from evolve.store.csv_output import CsvOutput
from evolve.store.folder import FIRST_BEST_FILE, JOB_FILE, JOURNAL_FILE, LATEST_FILE, PLOT_FILE
from evolve.store.game_files import forget_written_files
from evolve.store.gene_columns import GeneColumns
from evolve.store.history import Entry, History, HistoryRow, MetricRow
from evolve.store.snapshots import SnapshotFolder
from evolve.store.weights_files import write_weights
from evolve.text.messages import noting_warnings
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
_CLOSING_PLOTS = 1.5  # The last plot, the summary and the exit take about as long as so many plots.


class Trainer:
    def __init__(self, job: Job, folder: Path, state: Checkpoint, pool: Pool, progress: Progress, clock: Clock) -> None:
        self._job, self._folder, self._state, self._progress, self._clock = job, folder, state, progress, clock
        self._journal, self._history = Journal(folder / JOURNAL_FILE), History(folder)
        self._csv, self._columns = CsvOutput(folder), GeneColumns(job.start)
        self._runner = GameRunner(pool, self._journal, on_games=self._games_finished)
        self._status = StatusWriter(folder, clock, self._runner)
        self._snapshots: SnapshotFolder | None = None
        self._unsaved: Player | None = None  # The incumbent, if it is newer than latest.json.
        self._next_save = self._saving_seconds = 0.0
        self._plotting_seconds: float | None = None

    def train(self, prices: Mapping[int, Prices]) -> None:
        """Carry the run on to its champion. Stages with a budget of time have `prices`. Raises RunError."""
        try:
            with noting_warnings(self._status.warned):
                self._train(prices)
        except Exception as error:
            self._status.failed(error)
            raise
        except BaseException:  # It was told to stop. A checkpoint can't be taken in the middle of a generation.
            if self._unsaved and self._unsaved.weights is not None:
                self._write(LATEST_FILE, self._unsaved.weights, self._unsaved.name)
            raise
        finally:
            self._status.write()

    def _train(self, prices: Mapping[int, Prices]) -> None:
        state = self._state
        start = dict(zip(self._columns.names, self._columns.values(self._job.start).tolist(), strict=True))
        self._history.rewind((state.stage, state.generation), start)
        self._csv.rewrite()
        if (state.stage, state.generation) == (0, 0):
            save_checkpoint(state, self._folder)
        try:
            champion = self._run_stage(prices.get(state.stage))
            while len(state.outcomes) < len(self._job.stages):
                self._write(f"stage-{state.stage}.json", champion, f"the champion of stage {state.stage}")
                (self._folder / CHAMPION_FILE).unlink(missing_ok=True)  # Of a run that once ended here.
                self._begin_next_stage(champion)
                champion = self._run_stage(prices.get(state.stage))
        except GameFailed as failure:
            self._keep_players(failure)
            raise
        except LearningDiverged as error:
            last = state.current.start if state.current.mean is None else state.current.mean
            self._write(LATEST_FILE, Weights(self._job.start.layout, last), "the last mean before learning diverged")
            self._save()
            error.add_note(f"It can `start:` from the last good weights, in {self._folder / LATEST_FILE}.")
            raise
        played = as_played(state.recipe, state.sizes)
        if state.sizes:
            text = ResolvedJob(self._job).to_yaml(played | {"asked": as_asked(state.recipe)})
            write_atomically(self._folder / JOB_FILE, text)
        self._write(CHAMPION_FILE, champion, "the champion", job=played)
        if weights_of_run(self._folder) != self._folder / CHAMPION_FILE:  # It had got further before it was cut short.
            self._write(LATEST_FILE, champion, "the champion")
        self._plot()
        self._save()

    def _run_stage(self, prices: Prices | None) -> Weights:
        state, job = self._state, self._job
        schedule = Schedule(job, state, self._clock, prices)
        stage = schedule.stage
        self._progress.stage_begins(job, stage, state.stage, state.generation)
        self._snapshots = SnapshotFolder(self._folder, state.stage, stage, state.current)
        training = StageTraining(stage, state.stage, job.settings.seed, state.current, self._runner, self._snapshots)
        if len(state.outcomes) > state.stage:  # The run had ended here.
            self._status.progressed(schedule, state.games, "playoff")
            return training.candidate(state.outcomes[state.stage]["champion"])
        self._note_sizes(stage.settings)
        self._status.progressed(schedule, state.games, at_once=True)
        self._play_generations(training, schedule)
        self._progress.playoff_begins(is_out_of_time=state.generation < stage.settings.generations)
        self._status.progressed(schedule, state.games, "playoff", at_once=True)
        champion, outcome = training.select_champion(playoff := schedule.playoff(), schedule.stage_seconds_left)
        state.outcomes.append(outcome)
        self._note_sizes(stage.settings.model_copy(update={"playoff": playoff}))
        return champion

    def _play_generations(self, training: StageTraining, schedule: Schedule) -> None:
        has_room, runner = schedule.has_room(), self._runner
        while has_room:
            began, seconds, games = time.monotonic(), runner.seconds, runner.games_played
            generation, measured = training.advance()
            self._record(generation, measured)
            self._unsaved = generation.incumbent
            measuring = measured.games if measured else 0
            if runner.games_played - games == generation.standings.games + measuring:  # None came from the journal.
                schedule.note(time.monotonic() - began, runner.seconds - seconds, measuring)
            self._status.progressed(schedule, self._state.games)
            self._progress.generation_ends(generation, measured, self._status.seconds_left)
            if schedule.is_timed and schedule.has_room():
                schedule.closing_seconds = self._closing_seconds()
            has_room = schedule.has_room()
            if time.monotonic() > self._next_save or not has_room:
                self._save_with_latest(generation.incumbent)
            del generation  # Or two populations would be in memory at once.

    def _closing_seconds(self) -> float:
        """Foresee the time that the stage's last files will take. The plot is drawn early once, to time it."""
        if self._state.stage == len(self._job.stages) - 1 and self._plotting_seconds is None:
            self._plot()
        return 2 * self._saving_seconds + _CLOSING_PLOTS * (self._plotting_seconds or 0)

    def _note_sizes(self, settings: StageSettings) -> None:
        state = self._state
        if state.sizes or settings.budget or self._job.settings.budget:
            state.sizes[str(state.stage)] = sizes_of(settings, state.generation)

    def _begin_next_stage(self, champion: Weights) -> None:
        state = self._state
        state.games += state.outcomes[-1]["playoff_games"]
        state.games_before_stage, state.seconds_before_stage = state.games, self._clock.seconds()
        state.stage, state.current = state.stage + 1, StageState(champion.vector)
        self._save_with_latest(Player(champion, name=f"the champion of stage {state.stage - 1}"))

    def _record(self, generation: Generation, measured: Measurement | None) -> None:
        state, rewards = self._state, generation.rewards
        each = self._job.stages[state.stage].game.games_a_pairing
        state.training_games += generation.standings.games * each
        state.games += (generation.standings.games + (measured.games if measured else 0)) * each
        place, state.seconds = (state.stage, generation.number), self._clock.seconds()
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
            MetricRow(name, unit, estimate.value, estimate.low, estimate.high, games * each, score)
            for name, unit, estimate, games, score in (measured.metrics if measured else ())
        ]
        readings += [
            MetricRow(name, unit, float(loss), float(loss), float(loss)) for name, loss, unit in generation.losses
        ]
        notes = {"matches": measured.matches} if measured and measured.matches else {}
        entry, genes = Entry(row, readings, notes), self._columns.values(generation.mean)
        self._history.append(entry, genes)
        self._csv.append(entry, genes)
        if place == (0, 0) and state.current.first_best is not None:
            self._write(FIRST_BEST_FILE, Weights(generation.mean.layout, state.current.first_best), FIRST_BEST)

    def _save_with_latest(self, incumbent: Player) -> None:
        assert incumbent.weights is not None
        began = time.monotonic()
        self._write(LATEST_FILE, incumbent.weights, incumbent.name)
        self._unsaved = None
        self._save()
        self._saving_seconds = time.monotonic() - began
        self._next_save = began + max(_CHECKPOINT_SECONDS, self._saving_seconds / _SAVING_SHARE)

    def _save(self) -> None:
        self._state.seconds = self._clock.seconds()
        self._history.sync()
        if self._snapshots:
            self._snapshots.save({"config": self._job.name, "seed": self._job.settings.seed, "job": self._state.recipe})
        forget_written_files(self._folder, self._job)
        save_checkpoint(self._state, self._folder)
        self._journal.clear()

    def _plot(self) -> None:
        from evolve.report.plot import plot_runs  # Slow to import.

        began = time.monotonic()
        plot_runs([self._folder], self._folder / PLOT_FILE)
        self._plotting_seconds = time.monotonic() - began

    def _games_finished(self, count: int) -> None:
        self._progress.games_finished(count)
        self._status.games_finished(count)

    def _keep_players(self, failure: GameFailed) -> None:
        """Write the players of a failed game, so that it can be repeated."""
        for seat, player in enumerate(failure.pairing.players, 1):
            if player.weights is not None:
                self._write(f"failed-seat-{seat}.json", player.weights, player.name)
                failure.add_note(f"The weights of seat {seat} are in {self._folder / f'failed-seat-{seat}.json'}.")

    def _write(self, name: str, weights: Weights, role: str, **changes: object) -> None:
        write_weights(self._folder / name, self._job.stages[0], weights, self._provenance(role) | changes)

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
