"""Where a match or a round robin is played, and the folder that keeps its games."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.files import write_atomically
from engine.game import Pairing, Results
from evolve.games.seats import rotations
from evolve.matches.incidents import Pair
from evolve.matches.lineup import Lineup
from evolve.matches.recorder import MatchRecorder
from evolve.report.progress import Progress
from evolve.stats.seeds import Seeds, Stream
from evolve.store.folder import check_is_empty, locked
from evolve.workers.journal import Journal
from evolve.workers.pools import open_pool
from evolve.workers.runner import GameRunner

FORMAT = 1

_RESULTS_JOURNAL, _RESULT_FILE, _RECORDS_FOLDER = "results.journal", "result.json", "games"


@dataclass(frozen=True)
class MatchContext:
    lineup: Lineup
    runner: GameRunner
    progress: Progress
    folder: Path | None
    recorder: MatchRecorder

    def seeds(self, count: int) -> list[int]:
        return Seeds(self.lineup.seed, book_size=self.lineup.stage.game.book_size()).take(Stream.MATCH, count)

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return self.runner.play(self.lineup.stage.spec, pairings)

    def play_pairs(self, pairings: Sequence[Pairing]) -> list[Pair]:
        """Play `paired` games. A game that an external player keeps failing costs its pair. Raises RunError."""
        results, failures = self.runner.play_for(self.recorder, self.lineup.stage.spec, pairings)
        pairs, place = [], 0
        for first in range(0, len(pairings), 2):
            failed = [failures[game] for game in (first, first + 1) if game in failures]
            pairs.append(Pair(pairings[first : first + 2], results, place, next(iter(failed), None)))
            place += 2 - len(failed)
        return pairs

    def conclude(self, result: dict[str, Any]) -> dict[str, Any]:
        """Add the setting to a result, and keep it in the folder."""
        game = self.lineup.stage.game
        setting = {"format": FORMAT, "game": game.name, "options": dict(game.options), "seed": self.lineup.seed}
        result = {**setting, **result, "new_games": self.runner.games_played * rotations(game.seats)}
        if self.folder:
            write_atomically(self.folder / _RESULT_FILE, json.dumps(result, indent=1) + "\n")
        return result


@contextmanager
def open_match(lineup: Lineup, folder: Path | None, jobs: int | None, scheduler: str | None) -> Iterator[MatchContext]:
    with ExitStack() as stack:
        pool, journal = stack.enter_context(open_pool(jobs, scheduler or lineup.scheduler)), None
        if folder:
            check_is_empty(folder, unless=_RESULTS_JOURNAL)
            stack.enter_context(locked(folder))
            (folder / _RESULTS_JOURNAL).touch()
            journal = Journal(folder / _RESULTS_JOURNAL)
        progress = stack.enter_context(Progress().live())
        # A record says why a Go program forfeited. A chess game has no forfeits, and its PGN is slow to write.
        record = folder is not None or any(p.program and p.program.protocol != "uci" for p in lineup.players)
        turns = rotations(lineup.stage.game.seats)
        runner = GameRunner(pool, journal, record, on_games=lambda count: progress.games_finished(count * turns))
        recorder = MatchRecorder(lineup.stage.spec, folder and folder / _RECORDS_FOLDER)
        yield MatchContext(lineup, runner, progress, folder, recorder)


def format_setting(result: dict[str, Any]) -> str:
    return ", ".join([result["game"], *(f"{key} {value}" for key, value in result["options"].items())])
