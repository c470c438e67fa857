"""Where a match or a round robin is played, and the folder that keeps its games."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.files import write_atomically
from engine.game import LOSS, Pairing, Results
from evolve.matches.lineup import Lineup
from evolve.report.progress import Progress
from evolve.stats.seeds import Seeds, Use
from evolve.store.folder import check_is_empty, locked
from evolve.text.outputs import file_name
from evolve.workers.journal import Journal, game_keys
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

    def seeds(self, count: int) -> list[int]:
        return Seeds(self.lineup.seed, book_size=self.lineup.stage.game.book_size()).take(Use.MATCH, count)

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return self.runner.play(self.lineup.stage.spec, pairings)

    def file_records(self, pairings: Sequence[Pairing], results: Results) -> list[dict[str, Any]]:
        """Write the records of these games, the first of `results`, and return their forfeits."""
        forfeits = []
        keys = game_keys(self.lineup.stage.spec, pairings) if results.records else []
        for pairing, key, odds, record in zip(pairings, keys, results.odds, results.records, strict=False):
            names = [player.name for player in pairing.players]
            if record.forfeit:
                loser = int(odds[:, LOSS].argmax())
                forfeits.append({"player": names[loser], "opponent": names[1 - loser], "reason": record.forfeit})
            if self.folder:
                stem = "-".join(
                    [file_name(names[0]), "vs", file_name(names[1]), hashlib.sha256(key.encode()).hexdigest()[:12]]
                )
                path = self.folder / _RECORDS_FOLDER / (stem + record.suffix)
                if not path.exists():
                    path.parent.mkdir(exist_ok=True)
                    write_atomically(path, record.text)
        return forfeits

    def conclude(self, result: dict[str, Any]) -> dict[str, Any]:
        """Add the setting to a result, and keep it in the folder."""
        game = self.lineup.stage.game
        setting = {"format": FORMAT, "game": game.name, "options": dict(game.options), "seed": self.lineup.seed}
        result = {**setting, **result, "new_games": self.runner.games_played}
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
        record = folder is not None or any(player.program for player in lineup.players)
        runner = GameRunner(pool, journal, record, on_games=progress.games_finished, on_warning=progress.warn)
        yield MatchContext(lineup, runner, progress, folder)


def format_setting(result: dict[str, Any]) -> str:
    return ", ".join([result["game"], *(f"{key} {value}" for key, value in result["options"].items())])


def format_forfeits(result: dict[str, Any]) -> list[str]:
    return ["{player} forfeited to {opponent} at {reason}".format(**forfeit) for forfeit in result["forfeits"]]
