"""Go as a trainer sees it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.errors import SettingError, suggest
from engine.exhibits import Gallery, Replay
from engine.game import Game, Pairing, Player, Record, Results, Setup
from engine.go.board import MAX_SIZE, MIN_SIZE, empty_board
from engine.go.exhibits import pattern_galleries, replay_of
from engine.go.genes import GO_GENES
from engine.go.referee import referee
from engine.go.selfplay import CAPPED, Bout
from engine.go.sgf import as_sgf
from engine.options import Options, number, one_of, whole, with_defaults

_DEFAULTS_BY_RULES: dict[str, dict[str, float]] = {
    "standard": {"komi": 7.5},
    "contest": {"komi": 0, "move_seconds": 60},
}


class GoGame(Game):
    name = "go"
    version = 1
    genes = GO_GENES
    fixed_players = ("random",)
    protocols: Sequence[str] = ("contest",)

    def __init__(self, setup: Setup) -> None:
        self.options = _resolve_options(setup.options)
        self._start = empty_board(self.options["size"], has_ko_rule=self.options["rules"] == "standard")

    def check_player(self, player: Player) -> None:
        if player.program and self.options["rules"] != "contest":
            raise SettingError(("rules",), "a contest program can't be told of ko or komi. Set options.rules=contest.")
        for key, value in player.options.items():
            if key != "playouts":
                raise SettingError((key,), f"not an option of a Go player. {suggest(key, ['playouts'])}")
            if value != 0:
                raise SettingError((key,), "this release has only the static player. Use 0.")

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return self._play(pairings, record=False)

    def record(self, pairings: Sequence[Pairing]) -> Results:
        return self._play(pairings, record=True)

    def galleries(self, player: Player) -> Sequence[Gallery]:
        assert player.weights is not None
        return pattern_galleries(player.weights)

    def replay(self, player: Player, seed: int) -> Replay:
        assert player.weights is not None
        bout = Bout(start=self._start, opening_moves=self.options["opening_moves"])
        outcome = referee(bout, Pairing((player, player), seed), self.options["komi"], 0)
        return replay_of(bout, player.weights, outcome.lead)

    def _play(self, pairings: Sequence[Pairing], record: bool) -> Results:
        bout = Bout(start=self._start, opening_moves=self.options["opening_moves"])
        leads, capped, records = [], [], []
        for pairing in pairings:
            outcome = referee(bout, pairing, self.options["komi"], self.options.get("move_seconds", 0))
            leads.append(outcome.lead)
            capped.append(bout.ending == CAPPED)
            if record:
                records.append(Record(as_sgf(bout, pairing, self.options["komi"], outcome), ".sgf", outcome.forfeit))
        return replace(Results.from_leads(leads, capped), records=records)


def _resolve_options(given: Options) -> dict[str, Any]:
    rules = one_of({"rules": "standard", **given}, "rules", _DEFAULTS_BY_RULES)
    defaults = {"size": 19, "rules": rules, "opening_moves": 4, **_DEFAULTS_BY_RULES[rules]}
    options = with_defaults({**given, "rules": rules}, defaults, f"Go under {rules} rules")
    size = options["size"] = whole(options, "size", MIN_SIZE, MAX_SIZE)
    options["opening_moves"] = whole(options, "opening_moves", 0, size * size // 2)
    options["komi"] = number(options, "komi", -size * size, size * size)
    if rules == "contest":
        options["move_seconds"] = number(options, "move_seconds", 0.01, 86_400)
        if options["komi"] != 0:
            raise SettingError(("komi",), "the contest has no komi. Remove it, or use standard rules.")
    return options
