"""Plays batches of games on a pool: shares them out, keeps what finishes, and replays what a dead worker lost.

A result depends on its pairing alone, so how a batch is cut and who plays it can't change the outcome.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from engine.game import Pairing, Results
from evolve.games.errors import ATTEMPTS, GameFailed, RunError
from evolve.games.loading import GameSpec
from evolve.workers.journal import Journal, game_keys
from evolve.workers.pools import Pool, WorkerDied
from evolve.workers.worker import Report, Row, Task, results_of

# A short task wastes time in transit. A long one leaves other workers idle, and is lost in a crash.
_SHORTEST_TASK, _LONGEST_TASK = 0.005, 2.0
_SEARCH_PARTS = 8


@dataclass
class _Batch:
    spec: GameSpec
    pairings: Sequence[Pairing]
    rows: dict[int, Row]
    underway: dict[int, list[int]] = field(default_factory=dict)  # Each task's games, under the first of them.

    @property
    def most_a_task(self) -> int:
        """One game's time says nothing of an outside program's."""
        has_program = any(player.program for pairing in self.pairings for player in pairing.players)
        return 1 if has_program else len(self.pairings)

    def unplayed(self) -> list[int]:
        return [game for game in range(len(self.pairings)) if game not in self.rows]


@dataclass
class GameRunner:
    pool: Pool
    journal: Journal | None = None
    record: bool = False  # Ask games for their records.
    on_games: Callable[[int], None] = lambda count: None
    on_warning: Callable[[str], None] = lambda message: None
    games_played: int = 0
    _seconds_a_game: float = math.inf
    _retries: int = 0

    def play(self, spec: GameSpec, pairings: Sequence[Pairing]) -> Results:
        """Raises RunError if a game keeps failing."""
        known = self.journal.found if self.journal else {}
        keys = game_keys(spec, pairings) if known else []  # Otherwise they can wait until the workers are busy.
        batch = _Batch(spec, pairings, {game: known[key] for game, key in enumerate(keys) if key in known})
        deaths = 0
        while unplayed := batch.unplayed():
            try:
                self._run(batch, self._shares(unplayed, batch.most_a_task))
            except WorkerDied:
                deaths += 1
                self.on_warning("a worker died. Its games are played again.")
                for suspects in list(batch.underway.values()) if deaths > 1 else ():
                    self._play_suspects(batch, suspects)
        return results_of([batch.rows[game] for game in range(len(pairings))])

    def _shares(self, games: list[int], most: int) -> Iterator[list[int]]:
        """Cut ever smaller shares, so that the workers finish together."""
        done = 0
        while done < len(games):
            fair = (len(games) - done) / (1.5 * self.pool.size) if self.pool.size > 1 else math.inf
            wanted = max(fair, _SHORTEST_TASK / self._seconds_a_game)
            size = max(1, int(min(wanted, _LONGEST_TASK / self._seconds_a_game, most)))
            yield games[done : done + size]
            done += size

    def _run(self, batch: _Batch, shares: Iterator[list[int]]) -> None:
        batch.underway = underway = {}

        def tasks() -> Iterator[tuple[int, Task]]:
            for share in shares:
                underway[share[0]] = share
                yield share[0], Task(batch.spec, [batch.pairings[game] for game in share], self.record)

        with closing(self.pool.run(tasks())) as reports:
            for report in reports:
                self._accept(batch, underway.pop(report.number), report)

    def _accept(self, batch: _Batch, share: list[int], report: Report) -> None:
        rows = dict(zip(share, report.rows, strict=False))
        batch.rows |= rows
        if self.journal and rows:
            keys = game_keys(batch.spec, [batch.pairings[game] for game in rows])
            self.journal.add(dict(zip(keys, rows.values(), strict=True)))
        if report.refusal:
            raise RunError(f"a worker is refused: {report.refusal}")
        if report.failure:
            raise GameFailed(batch.pairings[share[len(rows)]], report.failure)
        if report.retried_error:
            self._retries += 1
            if self._retries.bit_count() == 1:  # Ever more rarely.
                self.on_warning(f"a game failed and was played again ({self._retries} so far): {report.retried_error}")
        self._seconds_a_game = max(report.seconds / len(share), 1e-9)
        self.games_played += len(share)
        self.on_games(len(share))

    def _play_suspects(self, batch: _Batch, games: list[int]) -> None:
        """Play games with nothing else running, in ever smaller parts, until a death can be laid on one."""
        for _ in range(ATTEMPTS if len(games) == 1 else 1):
            try:
                return self._run(batch, iter([games]))
            except WorkerDied as death:
                cause = str(death)
        if len(games) == 1:
            raise GameFailed(batch.pairings[games[0]], cause)
        size = math.ceil(len(games) / _SEARCH_PARTS)
        for first in range(0, len(games), size):
            self._play_suspects(batch, games[first : first + size])
