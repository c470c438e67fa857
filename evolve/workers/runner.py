"""Plays batches of games on a pool: shares them out, keeps what finishes, and replays what a dead worker lost.

A result depends on its pairing alone, so how a batch is cut and who plays it can't change the outcome.
"""

import logging
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from engine.game import Pairing, Player, Results
from evolve.errors import RunError
from evolve.games.errors import ATTEMPTS, GameFailed
from evolve.games.loading import GameSpec
from evolve.workers.batches import Pool
from evolve.workers.journal import GameKeys, Journal
from evolve.workers.playing import PlayGames, Report, Row, players_by_id, results_of
from evolve.workers.processes import WorkerDied
from evolve.workers.worker import Task, TaskFailed

_log = logging.getLogger(__name__)

# A short task wastes time in transit. A long one leaves other workers idle, and is lost in a crash.
_SHORTEST_TASK, _LONGEST_TASK = 0.003, 2.0
_PROGRAMS_TASK, _TIMED_A_GAME = 0.5, 4  # Its seconds, and the games already timed for each of its own.
_SEARCH_PARTS = 8
_MANY_ON_TIME = 0.02  # Of the games.


class GameListener(Protocol):
    """Hears of a batch's games as they end, in whatever order."""

    def games_ended(self, pairings: Sequence[Pairing], results: Results) -> None: ...

    def game_failed(self, failure: GameFailed) -> None:
        """Return to give up the game and go on, or raise."""


def _programs(players: Iterable[Player]) -> set[str]:
    return {player.name for player in players if player.program}


@dataclass
class _Batch:
    spec: GameSpec
    pairings: Sequence[Pairing]
    rows: dict[int, Row]
    transcribe: bool
    listener: GameListener | None
    failures: dict[int, GameFailed] = field(default_factory=dict)
    underway: dict[int, list[int]] = field(default_factory=dict)  # Each task's games, under the first of them.

    @cached_property
    def players(self) -> list[Player]:
        return list(players_by_id(self.pairings).values())

    @cached_property
    def key_of(self) -> GameKeys:
        return GameKeys(self.spec)

    @cached_property
    def programs(self) -> set[str]:
        return _programs(self.players)

    def unplayed(self) -> list[int]:
        return [game for game in range(len(self.pairings)) if game not in self.rows and game not in self.failures]

    def add(self, rows: dict[int, Row]) -> None:
        self.rows |= rows
        if self.listener and rows:
            self.listener.games_ended([self.pairings[game] for game in rows], results_of(list(rows.values())))

    def fail(self, game: int, cause: str) -> None:
        self.failures[game] = failure = GameFailed(self.pairings[game], cause)
        if not self.listener:
            raise failure
        self.listener.game_failed(failure)


@dataclass
class GameRunner:
    pool: Pool
    journal: Journal | None = None
    record: bool = False  # Ask games for their records.
    on_games: Callable[[int], None] = lambda count: None
    longest_task: float = _LONGEST_TASK
    games_played: int = 0
    seconds: float = 0  # That its batches of games have taken.
    retries: int = 0
    deaths: int = 0  # Of workers.
    _seconds_a_game: float = math.inf
    _timed: defaultdict[str, tuple[int, float]] = field(default_factory=lambda: defaultdict(lambda: (0, 0.0)))
    _on_time: int = 0
    _forfeits: Counter[str] = field(default_factory=Counter)

    def play(self, spec: GameSpec, pairings: Sequence[Pairing], transcribe: bool = False) -> Results:
        """Raises RunError if a game keeps failing."""
        began = time.monotonic()
        rows = self._play(_Batch(spec, pairings, {}, transcribe, None)).rows
        self.seconds += time.monotonic() - began
        return results_of([rows[game] for game in range(len(pairings))])

    def play_for(
        self, listener: GameListener, spec: GameSpec, pairings: Sequence[Pairing]
    ) -> tuple[Results, dict[int, GameFailed]]:
        """Return the results of the games that ended, in order, and by their numbers the others. Raises RunError."""
        batch = self._play(_Batch(spec, pairings, {}, False, listener))
        rows = [batch.rows[game] for game in sorted(batch.rows)]
        return results_of(rows) if rows else Results.from_leads([], []), batch.failures

    def _play(self, batch: _Batch) -> _Batch:
        known = self.journal.found if self.journal else {}
        keys = map(batch.key_of, batch.pairings) if known else ()  # Otherwise they wait until the workers are busy.
        batch.add({game: known[key] for game, key in enumerate(keys) if key in known})
        deaths = 0
        while unplayed := batch.unplayed():
            try:
                self._run(batch, self._shares(unplayed, batch.programs))
            except WorkerDied:
                deaths, self.deaths = deaths + 1, self.deaths + 1
                _log.warning(f"a worker died ({self.deaths} so far). Its games are played again.")
                for suspects in list(batch.underway.values()) if deaths > 1 else ():
                    self._play_suspects(batch, suspects)
        return batch

    def perform(self, what: str, tasks: Sequence[Task], shared: Sequence[object]) -> list[Any]:
        """Return the results of other tasks than games, which refer to the `shared` things. Raises RunError."""
        results: dict[int, Any] = {}
        for _ in range(ATTEMPTS):
            waiting = [(number, task) for number, task in enumerate(tasks) if number not in results]
            try:
                with closing(self.pool.run(waiting, [*shared, *(task.spec.passed for task in tasks)])) as finished:
                    results.update(finished)
                return [results[number] for number in range(len(tasks))]
            except WorkerDied as death:
                self.deaths += 1
                _log.warning(f"a worker died ({self.deaths} so far). Its {what} is done again.")
                cause = str(death)
            except TaskFailed as failure:
                cause = str(failure)
        raise RunError(f"{what} failed {ATTEMPTS} times: {cause}")

    def _shares(self, games: list[int], programs: set[str]) -> Iterator[list[int]]:
        """Cut ever smaller shares, so that the workers finish together."""
        done = 0
        while done < len(games):
            fair = (len(games) - done) / (1.5 * self.pool.size) if self.pool.size > 1 else math.inf
            wanted = max(fair, _SHORTEST_TASK / self._seconds_a_game)
            limits = [wanted, self.longest_task / self._seconds_a_game, *map(self._most_a_task, programs)]
            size = max(1, int(min(limits)))
            yield games[done : done + size]
            done += size

    def _most_a_task(self, program: str) -> float:
        """An external program's time says nothing of another's, and a few of its games say little."""
        games, seconds = self._timed[program]
        return min(games / _TIMED_A_GAME, games * _PROGRAMS_TASK / max(seconds, 1e-9))

    def _run(self, batch: _Batch, shares: Iterator[list[int]]) -> None:
        batch.underway = underway = {}

        def tasks() -> Iterator[tuple[int, Task]]:
            for share in shares:
                underway[share[0]] = share
                yield (
                    share[0],
                    PlayGames(batch.spec, [batch.pairings[game] for game in share], self.record, batch.transcribe),
                )

        shared = [batch.spec.passed, *(player.weights for player in batch.players)]
        with closing(self.pool.run(tasks(), shared)) as reports:
            for number, report in reports:
                self._accept(batch, underway.pop(number), report)

    def _accept(self, batch: _Batch, share: list[int], report: Report) -> None:
        rows = dict(zip(share, report.rows, strict=False))
        if self.journal and rows:
            self.journal.add({batch.key_of(batch.pairings[game]): row for game, row in rows.items()})
        batch.add(rows)
        if report.failure:
            return batch.fail(share[len(rows)], report.failure)
        self._count_losses_on_time(report.rows)
        self._count_forfeits(batch, rows)
        if report.retried_error:
            self.retries += 1
            if self.retries.bit_count() == 1:  # Ever more rarely.
                _log.warning(f"a game failed and was played again ({self.retries} so far): {report.retried_error}")
        self._seconds_a_game = max(report.seconds / len(share), 1e-9)
        for program in batch.programs and _programs(p for game in share for p in batch.pairings[game].players):
            games, seconds = self._timed[program]
            self._timed[program] = games + len(share), seconds + report.seconds
        self.games_played += len(share)
        self.on_games(len(share))

    def _count_losses_on_time(self, rows: Sequence[Row]) -> None:
        before = self._on_time
        self._on_time += sum(len(row) > 5 and row[5].get("out_of_time") is not None for row in rows)
        if self._on_time.bit_length() > before.bit_length():  # Ever more rarely.
            games = self.games_played + len(rows)
            message = f"an engine has run out of time in {self._on_time:,} of {games:,} games."
            if self._on_time > max(_MANY_ON_TIME * games, 1):
                message += " So many distort the result. Give a longer clock, a larger time_margin, or fewer --jobs."
            _log.warning(message)

    def _count_forfeits(self, batch: _Batch, rows: dict[int, Row]) -> None:
        lost = Counter[str]()
        for game, row in rows.items():
            if len(row) > 5 and any(counts := row[5].get("forfeits", ())):
                for player, count in zip(batch.pairings[game].players, counts, strict=True):
                    lost[player.name if player.program else "your bot"] += count
        for name, count in lost.items():
            before, self._forfeits[name] = self._forfeits[name], (games := self._forfeits[name] + count)
            if games.bit_length() > before.bit_length():  # Ever more rarely.
                _log.warning(f"games that {name} has lost by a crash, a timeout or an illegal move: {games:,} so far.")

    def _play_suspects(self, batch: _Batch, games: list[int]) -> None:
        """Play games with nothing else running, in ever smaller parts, until a death can be laid on one."""
        for _ in range(ATTEMPTS if len(games) == 1 else 1):
            try:
                return self._run(batch, iter([games]))
            except WorkerDied as death:
                cause = str(death)
        if len(games) == 1:
            return batch.fail(games[0], cause)
        size = math.ceil(len(games) / _SEARCH_PARTS)
        for first in range(0, len(games), size):
            self._play_suspects(batch, games[first : first + size])
