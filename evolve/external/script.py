"""`game: script`: a program in any language, which answers one JSON line with another for each game."""

import json
import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.errors import SettingError
from engine.external.pipes import Subprocess
from engine.game import Game, Pairing, Results, Setup
from engine.genes import Gene
from engine.interface import MAX_SEATS
from engine.options import Options, flag, number, whole, with_defaults
from evolve.external.programs import Programs, command_of

_DEFAULTS: Options = {"command": None, "seats": 2, "game_seconds": 60, "restart": False}
_LONGEST_WAIT = 0.25


class ScriptGame(Game):
    name = "script"

    def __init__(self, setup: Setup) -> None:
        given = with_defaults(setup.options, _DEFAULTS, "a script")
        self.seats, self._seconds = whole(given, "seats", 1, MAX_SEATS), number(given, "game_seconds", 0.01, 10**6)
        restart = flag(given, "restart")
        self.options = {
            "command": command_of(given),
            "seats": self.seats,
            "game_seconds": self._seconds,
            "restart": restart,
        }
        self._programs = Programs(setup.folder, restart, setup.source)
        self.builds = self._programs.builds
        if self.builds and self.seats > 1:
            raise SettingError(
                ("seats",), "one build of a script holds one player's numbers. Give 1, or use `referee`."
            )
        self.fixed_players = ("defaults",) if self.builds else ()

    def files(self) -> Sequence[Path]:
        return self._programs.files(self.options["command"])

    def probe(self, genes: Sequence[Gene]) -> Sequence[SettingError]:
        return self._programs.probe(self.options["command"], genes)

    def play(self, pairings: Sequence[Pairing]) -> Results:
        scores, slowest = [], 0.0
        for pairing in pairings:
            with self._programs.one_game():
                program, _ = self._programs.running(0, self.options["command"], pairing.players[0].weights)
                began = time.monotonic()
                answer = self._ask(program, pairing)
                scores.append(answer["scores"])
                slowest = max(slowest, time.monotonic() - began)
                # After one stray line, each answer belongs to the game before. The last is then still to come.
                if len(scores) == len(pairings) and "seed" not in answer and not self.options["restart"]:
                    program.expect_silence(min(2 * slowest, _LONGEST_WAIT))
        return Results.from_scores(scores)

    def _ask(self, program: Subprocess, pairing: Pairing) -> dict[str, Any]:
        program.expect_silence()
        players = [player.weights.plain() if player.weights else {} for player in pairing.players]
        program.say(json.dumps({"seed": pairing.seed, "players": players}, ensure_ascii=False), self._seconds)
        while not (line := program.hear()):
            pass
        answer = self._read_answer(program, line, pairing.seed)
        program.expect_silence()
        return answer

    def _read_answer(self, program: Subprocess, line: str, seed: int) -> dict[str, Any]:
        try:
            answer: dict[str, Any] = json.loads(line, parse_int=float)
            scores: list[Any] = answer["scores"]
            is_sound = len(scores) == self.seats and all(isinstance(s, float) and math.isfinite(s) for s in scores)
        except (ValueError, LookupError, TypeError, RecursionError):
            is_sound = False
        if not is_sound:
            wanted = json.dumps({"scores": [1] + [0] * (self.seats - 1)})
            raise program.fault(f"gave no answer like {wanted}, with a finite number a seat (log to standard error)")
        if answer.get("seed", seed) != seed:
            raise program.fault("answered for another seed")
        return answer
