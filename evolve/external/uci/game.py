"""`game: uci`: the genes are a chess engine's options."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from engine.errors import InputError, SettingError, suggest
from engine.external.processes import ProgramFault
from engine.game import Game, Pairing, Player, Record, Results, Setup
from engine.genes import Gene
from engine.options import Options, flag, number, whole, with_defaults
from evolve.external.programs import Programs, command_of, one_line
from evolve.external.uci.protocol import Option, UciEngine

try:
    from evolve.external.uci.openings import Book, opening
    from evolve.external.uci.referee import CAPPED, Adjudication, as_pgn, play_game
except ImportError:
    raise ImportError("it needs python-chess. In the checkout, run: pip install '.[chess]'") from None

_LIMITS = ("depth", "nodes", "movetime")
_QUIET_SETTINGS = {"ownbook": "false", "ponder": "false"}  # Either would keep games from repeating.
_OPENINGS_PROBED = 2000


class UciGame(Game):
    name = "uci"
    gene_kind = "integer"
    fixed_players = ("defaults",)
    protocols: Sequence[str] = ()

    def __init__(self, setup: Setup) -> None:
        self.options = options = _resolve_options(setup.options)
        self._limit = " ".join(f"{key} {options[key]}" for key in _LIMITS if key in options)
        self._rules = Adjudication(*(options[key] for key in Adjudication._fields))
        self._folder, self._programs = setup.folder, Programs(setup.folder, options["restart"])
        self._engines: dict[int, UciEngine] = {}

    @cached_property
    def _book(self) -> Book | None:
        return Book(self._folder / self.options["book"]) if "book" in self.options else None

    def files(self) -> Sequence[Path]:
        return self._programs.files([*self.options["command"], self.options.get("book", "")])

    def opening_count(self) -> int | None:
        return None if self.options["opening_moves"] else len(self._book) if self._book else 1

    def probe(self, genes: Sequence[Gene]) -> Sequence[SettingError]:
        try:
            known = self._engine(0).options
        except (ProgramFault, OSError) as fault:
            return [SettingError(("options", "command"), f"{fault}. Give an engine that speaks UCI.")]
        finally:
            self._programs.close()
        return [*self._book_problems(), *_option_problems(known, genes, self.options["settings"])]

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return self._play(pairings, record=False)

    def record(self, pairings: Sequence[Pairing]) -> Results:
        return self._play(pairings, record=True)

    def _play(self, pairings: Sequence[Pairing], record: bool) -> Results:
        leads, capped, records = [], [], []
        for pairing in pairings:
            with self._programs.one_game():
                board = opening(self._book, self.options["opening_moves"], pairing.seed)
                engines = [self._seated(seat, player) for seat, player in enumerate(pairing.players)]
                ending = play_game(board, engines, self._limit, self._rules)
                leads.append(ending.white_lead * 100 / (100 + len(board.move_stack)))  # A quick win is a wide one.
                capped.append(ending.reason == CAPPED)
                if record:
                    records.append(Record(as_pgn(board, pairing, ending), ".pgn"))
        return replace(Results.from_leads(leads, capped), records=records)

    def _engine(self, seat: int) -> UciEngine:
        program, is_new = self._programs.running(seat, self.options["command"])
        if is_new:
            self._engines[seat] = UciEngine(program, self.options["move_seconds"])
        return self._engines[seat]

    def _seated(self, seat: int, player: Player) -> UciEngine:
        engine = self._engine(seat)
        values = {name: value for name, value in _QUIET_SETTINGS.items() if name in engine.options}
        for name, value in (*self.options["settings"].items(), *(player.weights or {}).items()):
            if name.lower() not in engine.options:
                raise engine.program.fault(f"has no option {name!r}")
            is_flag = engine.options[name.lower()].kind == "check" and not isinstance(value, str)
            values[name.lower()] = str(bool(value)).lower() if is_flag else str(value)
        engine.new_game(values)
        return engine

    def _book_problems(self) -> Iterator[SettingError]:
        try:
            if book := self._book:
                for place in sorted(Random(0).sample(range(len(book)), min(len(book), _OPENINGS_PROBED))):
                    book[place]
        except InputError as error:
            yield SettingError(("options", "book"), str(error))


def _option_problems(known: dict[str, Option], genes: Sequence[Gene], settings: Options) -> Iterator[SettingError]:
    def unknown(name: str) -> str:
        return f"the engine has no such option. {suggest(name, [option.name for option in known.values()])}"

    for gene in genes:
        option = known.get(gene.name.lower())
        if problem := _gene_problem(option, gene) if option else unknown(gene.name):
            yield SettingError(("genes", gene.name), problem)
    for name, value in settings.items():
        option = known.get(name.lower())
        if problem := _setting_problem(option, value) if option else unknown(name):
            yield SettingError(("options", "settings", name), problem)


def _gene_problem(option: Option, gene: Gene) -> str | None:
    if option.kind == "check":
        return None if gene.is_flag else "the engine's option is on or off. Declare the gene as {kind: flag}."
    if option.kind not in ("spin", "string"):
        return f"the engine's option is a {option.kind}, not a number. Fix it under options.settings."
    if option.kind == "spin" and gene.kind == "real":
        return "the engine's option is a whole number. Remove `kind: real`."
    return _setting_problem(option, f"{gene.low:.15g}") or _setting_problem(option, f"{gene.high:.15g}")


def _setting_problem(option: Option, value: str) -> str | None:
    if option.kind == "check" and value not in ("true", "false"):
        return f"the engine's option is on or off, not {value}. Give true or false."
    if option.kind == "combo" and value.lower() not in map(str.lower, option.choices):
        return f"the engine offers no {value!r}. {suggest(value, option.choices)}"
    try:
        fits = option.kind != "spin" or not option.low or float(option.low) <= int(value) <= float(option.high)
    except ValueError:
        fits = False
    return None if fits else f"{value} is out of the engine's range. Keep to {option.low} to {option.high}."


def _resolve_options(given: Options) -> dict[str, Any]:
    limits = [key for key in _LIMITS if key in given]
    defaults: dict[str, Any] = {
        "command": None,
        **dict.fromkeys(_LIMITS),
        "move_seconds": None,
        "settings": {},
        "book": None,
    }
    options = with_defaults(
        given, defaults | {"opening_moves": None, "restart": False, **Adjudication()._asdict()}, "a UCI game"
    )
    options |= {"command": command_of(options), "restart": flag(options, "restart")}
    if not limits:
        raise SettingError(("depth",), "a search needs a limit. Give depth, nodes, or movetime in milliseconds.")
    options |= {key: whole(options, key, 1, 10**12) for key in (*limits, "max_moves", "resign_score")}
    usual = {"move_seconds": 10 + 2 * (options["movetime"] or 0) / 1000, "opening_moves": 0 if options["book"] else 4}
    options = usual | {key: value for key, value in options.items() if value is not None}
    options |= {key: whole(options, key, 0, 10**5) for key in ("opening_moves", *Adjudication._fields)}
    options["move_seconds"] = number(options, "move_seconds", 0.01, 10**10)
    if not isinstance(options["settings"], dict):
        raise SettingError(("settings",), "give the engine's fixed options as a mapping, as in {Hash: 16}.")
    options["settings"] = {name: one_line(value, "settings", name) for name, value in options["settings"].items()}
    return options | {key: one_line(options[key], key) for key in ("book",) if key in options}
