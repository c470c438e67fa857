"""`game: script`: a program in any language, which answers one JSON line with another for each game."""

import json
import math
from collections.abc import Sequence
from typing import Any

from engine.conversation import Conversation
from engine.errors import SettingError
from engine.game import Game, Pairing, Results, Setup
from engine.genes import Gene
from engine.options import Options, flag, number, whole, with_defaults
from evolve.outside.programs import Programs, command_of

_DEFAULTS: Options = {"command": None, "seats": 2, "game_seconds": 60, "restart": False}
_SETTLING_SECONDS = 0.05  # After its first answer, a program has so long to show that it writes more than one.


class ScriptGame(Game):
    name = "script"

    def __init__(self, setup: Setup) -> None:
        given = with_defaults(setup.options, _DEFAULTS, "a script")
        self.seats, self._seconds = whole(given, "seats", 1, 2), number(given, "game_seconds", 0.01, 10**6)
        restart = flag(given, "restart")
        self.options = {
            "command": command_of(given),
            "seats": self.seats,
            "game_seconds": self._seconds,
            "restart": restart,
        }
        self._programs = Programs(setup.folder, restart)

    def probe(self, genes: Sequence[Gene]) -> Sequence[SettingError]:
        self._programs.find(self.options["command"][0])
        return ()

    def play(self, pairings: Sequence[Pairing]) -> Results:
        scores = []
        for pairing in pairings:
            with self._programs.one_game():
                scores.append(self._scores(pairing))
        return Results.from_scores(scores)

    def _scores(self, pairing: Pairing) -> list[float]:
        program, is_new = self._programs.running(0, self.options["command"])
        program.expect_silence()
        players = [dict(player.weights or {}) for player in pairing.players]
        program.say(json.dumps({"seed": pairing.seed, "players": players}, ensure_ascii=False), self._seconds)
        while not (line := program.hear()):
            pass
        scores = self._read_answer(program, line, pairing.seed)
        program.expect_silence(_SETTLING_SECONDS if is_new and not self.options["restart"] else 0)
        return scores

    def _read_answer(self, program: Conversation, line: str, seed: int) -> list[float]:
        try:
            answer = json.loads(line, parse_int=float)
            scores: list[Any] = answer["scores"]
            is_sound = len(scores) == self.seats and all(isinstance(s, float) and math.isfinite(s) for s in scores)
        except (ValueError, LookupError, TypeError, RecursionError):
            is_sound = False
        if not is_sound:
            wanted = json.dumps({"scores": [1, 0][: self.seats]})
            raise program.fault(f"gave no answer like {wanted}, with a finite number a seat (log to standard error)")
        if answer.get("seed", seed) != seed:
            raise program.fault("answered for another seed")
        return scores
