"""Finished games on disk, a line for each task, so that work that stops needn't play them again."""

import hashlib
import json
from pathlib import Path

from engine.game import Pairing, Player
from evolve.games.identity import identity, program_data
from evolve.games.loading import GameSpec, game_data, game_files, load_game
from evolve.text.checked_lines import checked_line, sound_records
from evolve.workers.playing import Row

FORMAT = 1


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.found: dict[str, Row] = {}  # What the file held when it was opened.
        for record in sound_records(path.read_bytes().splitlines() if path.exists() else ()):
            self.found |= record["games"]

    def add(self, rows: dict[str, Row]) -> None:
        with self._path.open("ab") as stream:  # The line before may have been cut short, and is then played again.
            stream.write(b"\n" + checked_line({"format": FORMAT, "games": rows})[:-1])

    def clear(self) -> None:
        """What was found stays in memory: a resumed run may save before it has caught up with its games."""
        self._path.unlink(missing_ok=True)


class GameKeys:
    """Names each game by all that decides its result."""

    def __init__(self, spec: GameSpec) -> None:
        game = load_game(spec)
        facts = [game.name, game.version, dict(game.options), game_files(spec).digest, *game_data(spec).facts()]
        self._prefix = _digest(facts)
        self._names: dict[int, tuple[str, Player]] = {}  # Holding a player keeps its id from being used again.

    def __call__(self, pairing: Pairing) -> str:
        return f"{self._prefix} {' '.join(map(self._name, pairing.players))} {pairing.seed}"

    def _name(self, player: Player) -> str:
        if (key := id(player)) not in self._names:
            facts = program_data(player).facts()
            self._names[key] = identity(player) + (_digest(facts) if facts else ""), player
        return self._names[key][0]


def _digest(facts: list[object]) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()[:12]
