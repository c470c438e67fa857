"""The options of a UCI game, and those that one player may have of its own."""

import math
from typing import Any, NamedTuple

from engine.errors import SettingError, shown
from engine.options import Options, flag, number, whole, with_defaults
from evolve.chess.clock import TimeControl
from evolve.chess.referee import Adjudication
from evolve.external.programs import command_of, one_line

LIMITS = ("depth", "nodes", "movetime")

_SEARCH_KEYS = (*LIMITS, "clock")
_UNSET = ("command", *_SEARCH_KEYS, "move_seconds", "time_margin", "book", "book_plies", "opening_moves")
_DEFAULTS: Options = {**dict.fromkeys(_UNSET), "settings": {}, "restart": False, **Adjudication()._asdict()}
_TIME_MARGIN = 50
_DEPTH = 3
_DEEPER, _LONGER = 2, 4  # Plies more, and times the nodes or the time.
_SHALLOW, _FEW_NODES = 6, 50_000
_BRANCHING = 6  # Each ply may take so many times as long.
_NO_LIMIT = "a search needs a limit. Give depth, nodes, movetime in milliseconds, or a clock such as 8+0.08"


class Search(NamedTuple):
    """How one player's engine is set up, and how long it thinks."""

    limits: dict[str, Any]
    settings: dict[str, str]

    @property
    def words(self) -> str:
        return " ".join(f"{key} {self.limits[key]}" for key in LIMITS if key in self.limits)

    @property
    def is_timed(self) -> bool:
        return "clock" in self.limits or "movetime" in self.limits

    @property
    def is_small(self) -> bool:
        """Would the least hash table do?"""
        return bool(self.limits.get("depth", math.inf) <= _SHALLOW or self.limits.get("nodes", math.inf) <= _FEW_NODES)

    @property
    def control(self) -> TimeControl | None:
        return TimeControl.read(self.limits["clock"]) if "clock" in self.limits else None

    def deeper_limits(self) -> dict[str, Any]:
        counts = {key: self.limits[key] for key in LIMITS if key in self.limits}
        deeper = {key: count + _DEEPER if key == "depth" else count * _LONGER for key, count in counts.items()}
        return deeper | ({"clock": self.control.longer(_LONGER)} if self.control else {})


def resolve_options(given: Options) -> dict[str, Any]:
    """Without a `command`, the game only referees `uci:` players. Raises SettingError."""
    options = {key: value for key, value in with_defaults(given, _DEFAULTS, "a UCI game").items() if value is not None}
    options |= _limits(options) | {"restart": flag(options, "restart"), "settings": _settings(options["settings"])}
    if "command" in options:
        options["command"] = command_of(options)
        options |= {} if _limits(options) else {"depth": _DEPTH}
    options.setdefault("move_seconds", usual_deadline(options))
    options.setdefault("opening_moves", 0 if "book" in options else 4)
    options["move_seconds"] = number(options, "move_seconds", 0.01, 10**10)
    for keys, least in ((("book_plies", "max_moves", "resign_score"), 1), (("opening_moves", "time_margin"), 0)):
        options |= {key: whole(options, key, least, 10**5) for key in keys if key in options}
    options |= {key: whole(options, key, 0, 10**5) for key in Adjudication._fields}
    return options | {key: one_line(options[key], key) for key in ("book",) if key in options}


def usual_deadline(limits: Options) -> float:
    return float(10 + 2 * limits.get("movetime", 0) / 1000)


def deadline_of(game: Options, player: Options) -> float:
    """Return the seconds that a move may take. A player who searches further than the game does gets more."""
    plies = min(player.get("depth", 0) - game.get("depth", math.inf), _DEEPER)
    growth = max(_BRANCHING**plies, player.get("nodes", 0) / game.get("nodes", math.inf), 1)
    return float(max(game["move_seconds"] * growth, usual_deadline(player) * ("movetime" in player)))


def time_margin(options: Options) -> float:
    """Return the seconds by which an engine may overstep its clock."""
    return float(options.get("time_margin", _TIME_MARGIN)) / 1000


def search_of(game: Options, player: Options, is_guest: bool = False) -> Search:
    """A player's limits replace all of the game's. Its other options are its engine's. Raises SettingError.

    A guest is a `uci:` player. The game's settings are for the game's own engine, if it has one.
    """
    limits = _limits(player) or _limits(game)
    if not limits:
        raise SettingError(("depth",), f"{_NO_LIMIT}, as in --set options.depth=8.")
    shared = {} if is_guest and "command" in game else game["settings"]
    settings = {name.removeprefix("option."): value for name, value in player.items() if name not in _SEARCH_KEYS}
    return Search(limits, shared | _settings(settings))


def _limits(options: Options) -> dict[str, Any]:
    limits: dict[str, Any] = {key: whole(options, key, 1, 10**12) for key in LIMITS if key in options}
    if "clock" in options:
        limits["clock"] = str(options["clock"])
        if not TimeControl.read(limits["clock"]):
            cure = "Give seconds and an increment, as in 8+0.08, or moves and seconds, as in 40/60."
            raise SettingError(("clock",), f"{shown(options['clock'])} is not a time control. {cure}")
    return limits


def _settings(given: object) -> dict[str, str]:
    if not isinstance(given, dict):
        raise SettingError(("settings",), "give the engine's fixed options as a mapping, as in {Hash: 16}.")
    return {name: "" if value is None else one_line(value, "settings", name) for name, value in given.items()}
