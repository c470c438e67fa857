"""Go as a trainer sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.errors import SettingError, shown, suggest
from engine.game import Pairing, Player, Results, Setup
from engine.genes import Gene
from engine.go.board import MAX_SIZE, MIN_SIZE, empty_board
from engine.go.genes import GO_GENES
from engine.go.selfplay import CAPPED, REPEATED, Bout, Seat, play_bout
from engine.go.tally import table_of
from engine.jit import compiled

_DEFAULTS = {"size": 19, "rules": "standard", "komi": 7.5, "opening_moves": 4}
_RULES = ("standard", "contest")


class GoGame:
    name = "go"
    version = 1
    seats = 2
    genes: Sequence[Gene] = GO_GENES
    fixed_players: Sequence[str] = ("random",)

    def __init__(self, setup: Setup) -> None:
        self.options: Mapping[str, Any] = _resolve_options(setup.options)
        self._start = empty_board(self.options["size"], has_ko_rule=self.options["rules"] == "standard")

    def check_player(self, player: Player) -> None:
        for key, value in player.options.items():
            if key != "playouts":
                raise SettingError((key,), f"not an option of a Go player. {suggest(key, ['playouts'])}")
            if value != 0:
                raise SettingError((key,), "this release has only the static player. Use 0.")

    def play(self, pairings: Sequence[Pairing]) -> Results:
        bout = Bout(start=self._start, opening_moves=self.options["opening_moves"])
        leads, capped = [], []
        for (black, white), seed in pairings:
            compiled(play_bout)(bout, _seat(black), _seat(white), seed)
            leads.append(0 if bout.ending == REPEATED else bout.black_lead - self.options["komi"])
            capped.append(bout.ending == CAPPED)
        return Results.from_leads(leads, capped)


def _seat(player: Player) -> Seat:
    return Seat(is_random=True) if player.weights is None else Seat(table=table_of(player.weights))


def _resolve_options(given: Mapping[str, Any]) -> dict[str, Any]:
    for key in given:
        if key not in _DEFAULTS:
            raise SettingError((key,), f"not an option of Go. {suggest(key, _DEFAULTS)}")
    options: dict[str, Any] = {**_DEFAULTS, **given}
    rules = options["rules"] = str(options["rules"]).lower()
    if rules not in _RULES:
        raise SettingError(("rules",), f"{shown(rules)} is not a rule set. {suggest(rules, _RULES)}")
    if rules == "contest":
        options["komi"] = given.get("komi", 0)
        if options["komi"] != 0:
            raise SettingError(("komi",), "the contest has no komi. Remove it, or use standard rules.")
    size = options["size"] = int(_number(options, Gene("size", MIN_SIZE, MAX_SIZE, kind="integer")))
    options["opening_moves"] = int(_number(options, Gene("opening_moves", 0, size * size // 2, kind="integer")))
    _number(options, Gene("komi", -size * size, size * size))
    return options


def _number(options: Mapping[str, Any], allowed: Gene) -> float:
    if problem := allowed.problem(options[allowed.name]):
        raise SettingError((allowed.name,), problem)
    return float(options[allowed.name])
