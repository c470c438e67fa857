"""The engines of a UCI game: the game's own, in each seat, and those of `uci:` players."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from engine.external.pipes import Subprocess
from engine.game import Player, Program, Setup
from engine.genes import Weights
from engine.options import Options
from evolve.chess.clock import Clock
from evolve.chess.declared import Declared, as_value
from evolve.chess.options import Search, deadline_of, search_of, time_margin
from evolve.chess.protocol import UciEngine, option_key
from evolve.chess.referee import Seat
from evolve.external.programs import Programs

CHESS960 = "uci_chess960"

Guest = tuple[Program, str]  # With its options, which one process then keeps for life.

_QUIET_SETTINGS = {"ownbook": "false", "ponder": "false"}  # Either would keep games from repeating.
_GAMES_A_LIFE = 200  # Of a built engine's process, in case it leaks.
_THREADS, _CLEARING = ("threads", "cores", "cpu", "cpus"), ("clear hash", "clearhash", "clear_hash")


class Engines:
    """Its methods raise ProgramFault."""

    def __init__(self, setup: Setup, options: Options) -> None:
        self._setup, self._options, self.restart = setup, options, options["restart"]
        self._games = 0  # Since they were last closed.
        self.programs = Programs(setup.folder, options["restart"], setup.source)
        self._guests: dict[Guest, Programs] = {}
        self._engines: dict[Subprocess, UciEngine] = {}

    @property
    def are_used(self) -> bool:
        """Has any that is running played a game?"""
        return self._games > 0

    def apart(self) -> "Engines":
        """Return engines that share these builds, and no process."""
        others = Engines(replace(self._setup, source=None), self._options)
        others.programs.builds = self.programs.builds
        return others

    def search_of(self, player: Player) -> Search:
        return search_of(self._options, player.options, is_guest=player.program is not None)

    def wants_chess960(self, player: Player) -> bool:
        settings = self.search_of(player).settings
        return any(option_key(name) == CHESS960 and value.lower() == "true" for name, value in settings.items())

    def running(self, player: Player, place: int = 0) -> UciEngine:
        """Return the player's engine. Two that share a program need different places."""
        if guest := _guest(player):
            programs = self._guests.setdefault(guest, Programs(guest[0].folder, self._options["restart"]))
            program, _ = programs.running(place, guest[0].command)
        else:
            program, _ = self.programs.running(place, self._options["command"], player.weights)
        if program not in self._engines:
            self._engines = {known: engine for known, engine in self._engines.items() if known.is_open}
            self._engines[program] = UciEngine(program, self._options["move_seconds"])
        return self._engines[program]

    @contextmanager
    def seated(self, players: Sequence[Player], chess960: bool) -> Iterator[list[Seat]]:
        """Make the players' engines ready for one game. After any failure, the next game gets fresh ones."""
        guests = set(map(_guest, players))
        for guest in [guest for guest in self._guests if guest not in guests]:
            self._guests.pop(guest).close()
        shared = len(guests) == 1
        try:
            yield [self.seat(player, place * shared, chess960) for place, player in enumerate(players)]
        except BaseException:
            self.close()
            raise
        self._games += 1
        if self.restart or (self.programs.builds and self._games >= _GAMES_A_LIFE):
            self.close()

    def close(self) -> None:
        self._games = 0
        with ExitStack() as stack:
            for programs in (self.programs, *self._guests.values()):
                stack.callback(programs.close)

    def scorer(self, weights: Weights, depth: int) -> Seat:
        """Seat the engine for searches to a depth. Some stop at once without a time, so it keeps the game's."""
        time = {"movetime": self._options["movetime"]} if {"depth", "movetime"} <= self._options.keys() else {}
        return self.seat(Player(weights, options={"depth": depth, **time}))

    def seat(self, player: Player, place: int = 0, chess960: bool = False) -> Seat:
        """Make a player's engine ready for a new game."""
        engine, search = self.running(player, place), self.search_of(player)
        values = {key: value for key, value in _QUIET_SETTINGS.items() if key in engine.options}
        lean = _lean_settings(engine.options, search) if self.programs.builds and not player.program else {}
        values |= lean
        # The genes of a source are built in.
        genes: Mapping[str, Any] = player.weights.plain() if player.weights and not self.programs.builds else {}
        given = [*search.settings.items(), *genes.items(), *[("UCI_Chess960", "true")] * chess960]
        for name, value in given:
            if not (option := engine.options.get(option_key(name))):
                raise engine.program.fault(f"has no option {name!r}")
            values[option_key(name)] = as_value(option, value)
        engine.new_game(values, ["hash"] * ("hash" in lean and values["hash"] == lean["hash"]))
        deadline, control = deadline_of(self._options, search.limits if player.options else {}), search.control
        return Seat(engine, search.words, deadline, control and Clock(control, time_margin(self._options)))


def _lean_settings(declared: Declared, search: Search) -> dict[str, str]:
    """Keep a built engine quick and its games apart.

    Some clear their hash table for each move, and others only when its size is set.
    """
    spins = {key: option for key, option in declared.items() if option.kind == "spin"}
    values = {key: "1" for key in _THREADS if key in spins and spins[key].default != "1"}
    values |= {key: "" for key in _CLEARING if key in declared and declared[key].kind == "button"}
    if search.is_small and (table := spins.get("hash")) and table.low.isdigit():
        values["hash"] = str(max(int(table.low), 1))
    return values


def _guest(player: Player) -> Guest | None:
    return (player.program, repr(player.options)) if player.program else None
