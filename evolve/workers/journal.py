"""Finished games on disk, a line for each task, so that work that stops needn't play them again."""

import hashlib
import json
import zlib
from pathlib import Path

from engine.game import Pairing, Player
from evolve.games.identity import identity, program_data
from evolve.games.loading import GameSpec, game_data, game_files, load_game
from evolve.workers.playing import Row

FORMAT = 1


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.found: dict[str, Row] = {}  # What the file held when it was opened.
        for line in path.read_bytes().splitlines() if path.exists() else ():
            checksum, _, body = line.partition(b" ")
            if checksum == b"%08x" % zlib.crc32(body) and body:  # Otherwise it was cut short, and is played again.
                self.found |= json.loads(body)["games"]

    def add(self, rows: dict[str, Row]) -> None:
        body = json.dumps({"format": FORMAT, "games": rows}, separators=(",", ":"), check_circular=False).encode()
        with self._path.open("ab") as stream:
            stream.write(b"\n%08x %s" % (zlib.crc32(body), body))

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
