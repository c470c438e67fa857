"""Does a TurnGame behave alike in every process? Python orders sets, and hashes strings, differently in each."""

import json
import os
import pickle
import subprocess
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

from engine.game import Weights
from engine.turns.checks import Position, random_positions
from engine.turns.game import TurnGame
from engine.turns.rules import RulesError
from evolve.errors import RunError
from evolve.games.loading import GameSpec, load_game

_HASH_SEEDS = range(1, 7)  # A set of only two strings has one order in all these processes and ours one time in 64.
_POSITIONS = 150


def compare_processes(spec: GameSpec) -> None:
    """Play the same random games here and in fresh processes. Raises RulesError for the first difference."""
    with ThreadPoolExecutor() as threads:
        traces = list(threads.map(partial(_trace_elsewhere, spec), _HASH_SEEDS))
    for position, *others in zip(_positions(spec), *traces, strict=False):
        for names, features in others:
            if names != position.move_names:
                is_order = sorted(names) == sorted(position.move_names)
                fault = "gives its moves in an order that varies" if is_order else "or move_name gives moves that vary"
                raise RulesError(
                    f"moves {fault} between processes, so no run can be repeated. "
                    f"Sort whatever comes from a set. {position.place}"
                )
            if features != _features_digest(position):
                raise RulesError(
                    "features gives amounts that vary between processes, so no run can be repeated. "
                    f"Use neither hash() nor the order of a set. {position.place}"
                )


def _positions(spec: GameSpec) -> Iterator[Position]:
    """If the job declares the genes, the game alone can't place its features, and they are left out."""
    game = load_game(spec)
    assert isinstance(game, TurnGame)
    return islice(random_positions(game, Weights.of(game.genes, {}) if game.genes else None), _POSITIONS)


def _features_digest(position: Position) -> int:
    return zlib.crc32(repr([sorted(amounts.items()) for amounts in position.features]).encode())


def _trace_elsewhere(spec: GameSpec, hash_seed: int) -> Any:
    environment = os.environ | {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, env=environment, input=pickle.dumps(spec), capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()[-1000:]
        raise RunError(f"the game works in this process, but failed in a fresh one: {cause}")
    return json.loads(done.stdout.splitlines()[-1])


if __name__ == "__main__":
    positions = _positions(pickle.load(sys.stdin.buffer))
    trace = [(position.move_names, _features_digest(position)) for position in positions]
    print("\n" + json.dumps(trace))  # The game may have printed too.
