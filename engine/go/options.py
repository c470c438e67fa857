"""The options of a game of Go, and of a player."""

from typing import Any

from engine.errors import SettingError, suggest
from engine.game import Player
from engine.go.rules.board import MAX_SIZE, MIN_SIZE
from engine.go.search.searcher import MAX_PLAYOUTS
from engine.options import Options, flag, number, one_of, whole, with_defaults

_KOMI_BY_RULES = {"standard": 7.5, "contest": 0}
_QUICK_GAMES = ("policy_games", "prior_games")


def resolve_options(given: Options) -> dict[str, Any]:
    rules = one_of({"rules": "standard", **given}, "rules", _KOMI_BY_RULES)
    defaults = {"size": 19, "rules": rules, "opening_moves": 4, "komi": _KOMI_BY_RULES[rules], "move_seconds": 60}
    defaults |= {"playouts": 0, "teacher_playouts": 0, "adjudicate": False, "policy_games": 0, "prior_games": False}
    options = with_defaults({**given, "rules": rules}, defaults, "Go")
    size = options["size"] = whole(options, "size", MIN_SIZE, MAX_SIZE)
    options["opening_moves"] = whole(options, "opening_moves", 0, size * size // 2)
    options["komi"] = number(options, "komi", -size * size, size * size)
    options["move_seconds"] = number(options, "move_seconds", 0.01, 86_400)
    for key in ("playouts", "teacher_playouts"):
        options[key] = whole(options, key, 0, MAX_PLAYOUTS)
    for key in ("adjudicate", "prior_games"):
        options[key] = flag(options, key)
    options["policy_games"] = whole(options, "policy_games", 0, 1_000_000)
    if rules == "contest" and options["komi"] != 0:
        raise SettingError(("komi",), "the contest has no komi. Remove it, or use standard rules.")
    for key in filter(options.get, _QUICK_GAMES):
        if options["playouts"] or rules == "contest":
            raise SettingError((key,), "these are games without a search, under standard rules. Remove it.")
    if options["prior_games"] and (options["policy_games"] or options["teacher_playouts"]):
        raise SettingError(("prior_games",), "these games have no playouts. Remove it, or the option that has some.")
    return options


def check_go_player(player: Player, options: Options) -> None:
    for key in filter(options.get, _QUICK_GAMES):
        if player.program or player.options:
            raise SettingError((key,), "only plain weights and random play these games. Remove it.")
    if player.program and player.program.protocol == "contest" and options["rules"] != "contest":
        raise SettingError(("rules",), "a contest program plays by contest rules. Set options.rules=contest.")
    for key in player.options:
        if key != "playouts":
            raise SettingError((key,), f"not an option of a Go player. {suggest(key, ['playouts'])}")
        if whole(player.options, key, 0, MAX_PLAYOUTS) and player.weights is None:
            raise SettingError((key,), "only a player with weights can search. Remove it.")


def playouts_of(player: Player, options: Options) -> int:
    return 0 if player.weights is None else int(player.options.get("playouts", options["playouts"]))
