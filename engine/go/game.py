"""Go as a trainer sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.errors import SettingError, shown, suggest
from engine.game import Pairing, Player, Record, Results, Setup
from engine.genes import Gene
from engine.go.board import MAX_SIZE, MIN_SIZE, empty_board
from engine.go.genes import GO_GENES
from engine.go.referee import referee
from engine.go.selfplay import CAPPED, Bout
from engine.go.sgf import as_sgf

_DEFAULTS_BY_RULES: dict[str, dict[str, float]] = {
    "standard": {"komi": 7.5},
    "contest": {"komi": 0, "move_seconds": 60},
}


class GoGame:
    name = "go"
    version = 1
    seats = 2
    genes: Sequence[Gene] = GO_GENES
    fixed_players: Sequence[str] = ("random",)
    protocols: Sequence[str] = ("contest",)

    def __init__(self, setup: Setup) -> None:
        self.options: Mapping[str, Any] = _resolve_options(setup.options)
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


def _resolve_options(given: Mapping[str, Any]) -> dict[str, Any]:
    rules = str(given.get("rules", "standard")).lower()
    if rules not in _DEFAULTS_BY_RULES:
        raise SettingError(("rules",), f"{shown(rules)} is not a rule set. {suggest(rules, _DEFAULTS_BY_RULES)}")
    defaults = {"size": 19, "rules": rules, "opening_moves": 4, **_DEFAULTS_BY_RULES[rules]}
    for key in given:
        if key not in defaults:
            raise SettingError((key,), f"not an option of Go under {rules} rules. {suggest(key, defaults)}")
    options: dict[str, Any] = {**defaults, **given, "rules": rules}
    size = options["size"] = int(_number(options, Gene("size", MIN_SIZE, MAX_SIZE, kind="integer")))
    options["opening_moves"] = int(_number(options, Gene("opening_moves", 0, size * size // 2, kind="integer")))
    options["komi"] = _number(options, Gene("komi", -size * size, size * size))
    if rules == "contest":
        options["move_seconds"] = _number(options, Gene("move_seconds", 0.01, 86_400))
        if options["komi"] != 0:
            raise SettingError(("komi",), "the contest has no komi. Remove it, or use standard rules.")
    return options


def _number(options: Mapping[str, Any], allowed: Gene) -> float:
    if problem := allowed.problem(options[allowed.name]):
        raise SettingError((allowed.name,), problem)
    return float(options[allowed.name])
