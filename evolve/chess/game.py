"""`game: uci`: the genes are a chess engine's options, or numbers in its source."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError, SettingError
from engine.external.processes import ProgramFault
from engine.game import UNTUNED, Game, Pairing, Player, Record, Results, Setup
from engine.genes import Gene, Layout, Weights
from engine.learning import FINDINGS, LearningPlan, ValueExamples
from engine.options import Options
from evolve.chess.declared import Declared, as_gene_value, gene_problems, setting_problems
from evolve.chess.notation.files import PACKED_SUFFIXES
from evolve.chess.protocol import option_key, without_preemption

try:
    from evolve.chess.engines import CHESS960, Engines
    from evolve.chess.openings import Book, opening
    from evolve.chess.options import resolve_options
    from evolve.chess.referee import (
        BY_FAULT,
        CAPPED,
        ON_TIME,
        Adjudication,
        Forfeit,
        PlayedGame,
        as_chess960,
        as_pgn,
        play_game,
    )
except ImportError:
    raise ImportError("it needs python-chess. In the checkout, run: pip install '.[chess]'") from None

if TYPE_CHECKING:
    from evolve.chess.learning.teaching import Teaching

_BUILT_VERSION = 3  # An engine that is built from its source gets other settings.
_OPENINGS_PROBED = 500
_GAMES_REPLAYED = 3
_FREE_FORFEITS, _FORFEIT_SHARE = 2, 0.05  # More than these are no rare bug, and stop the games.


class UciGame(Game):
    name = "uci"
    version = 2
    gene_kind = "integer"
    fixed_players = ("defaults",)
    protocols: Sequence[str] = ("uci",)
    record_suffixes: Sequence[str] = (".pgn", ".epd", ".fen", ".book", ".csv", *PACKED_SUFFIXES)

    def __init__(self, setup: Setup) -> None:
        self.options = options = resolve_options({k: v for k, v in setup.options.items() if k != FINDINGS})
        self._findings = setup.options.get(FINDINGS, "")
        self._rules = Adjudication(*(options[key] for key in Adjudication._fields))
        self._folder, self._engines = setup.folder, Engines(setup, options)
        self.builds = self._engines.programs.builds
        self.version = _BUILT_VERSION if self.builds else self.version
        self._trials_left, self._forfeits_left = _GAMES_REPLAYED, float(_FREE_FORFEITS)
        self._last_players: Sequence[Player] = ()

    @cached_property
    def _book(self) -> Book | None:
        if "book" not in self.options:
            return None
        return Book(self._folder / Path(self.options["book"]).expanduser(), self.options.get("book_plies"))

    @cached_property
    def _teaching(self) -> "Teaching":
        from evolve.chess.learning.teaching import Teaching  # Slow to import, and a match has no use for it.

        return Teaching(base64.b64decode(self._findings), self._engines)

    def files(self) -> Sequence[Path]:
        return self._engines.programs.files(self.options.get("command", [""]), [self.options.get("book", "")])

    def book_size(self) -> int:
        return len(self._book or ())

    def opening_count(self) -> int | None:
        if self.options["opening_moves"] or (not self._book and {"clock", "movetime"} & set(self.options)):
            return None
        return self.book_size() or 1

    def check_player(self, player: Player) -> None:
        if not player.program and "command" not in self.options:
            raise SettingError(("command",), "only uci:COMMAND players can play without one. Add --job.")
        self._engines.search_of(player)

    def probe(self, genes: Sequence[Gene]) -> Sequence[SettingError]:
        problems = list(self._book_problems())
        if "command" not in self.options:
            cure = "give the program and its arguments, as in [./engine, --fast]."
            return [SettingError(("options", "command"), cure)] if genes else problems
        if self.builds and (faults := self._engines.programs.probe(self.options["command"], genes)):
            return faults
        try:
            declared = self._declared(UNTUNED)
        except (ProgramFault, OSError) as fault:
            return [SettingError(("options", "command"), f"{fault}. Give an engine that speaks UCI.")]
        if not problems and (problem := self._chess960_problem(declared)):
            problems.append(SettingError(("options", "book"), problem))
        settings = setting_problems(declared, self.options["settings"])
        return [
            *problems,
            *gene_problems(declared, () if self.builds else genes),
            *(SettingError(("options", "settings", *error.key), error.problem) for error in settings),
        ]

    def probe_player(self, player: Player) -> None:
        if not player.program and not player.options:
            return
        try:
            declared = self._declared(player)
        except (ProgramFault, OSError) as fault:
            raise InputError(f"{fault}. Give an engine that speaks UCI.") from None
        if problem := self._chess960_problem(declared):
            raise InputError(problem)
        for error in setting_problems(declared, self._engines.search_of(player).settings):
            raise error

    def untuned_values(self, genes: Sequence[Gene]) -> Mapping[str, float]:
        if self.builds:
            return {}  # `defaults` has weights then, like any other player.
        try:
            declared = self._declared(UNTUNED)
        except (ProgramFault, OSError):
            return {}  # The first game reports it.
        settings = {option_key(name): value for name, value in self.options["settings"].items()}
        values = {
            gene.name: as_gene_value(declared[key], settings.get(key, declared[key].default), gene)
            for gene in genes
            if (key := option_key(gene.name)) in declared
        }
        return {name: value for name, value in values.items() if value is not None}

    def deeper_search(self) -> Options:
        return self._engines.search_of(UNTUNED).deeper_limits()

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return self._results([self._play_one(pairing) for pairing in pairings])

    def record(self, pairings: Sequence[Pairing]) -> Results:
        games = [self._play_one(pairing) for pairing in pairings]
        records = [Record(as_pgn(game, pairing), ".pgn") for game, pairing in zip(games, pairings, strict=True)]
        return replace(self._results(games), records=records)

    def survey(self, genes: Sequence[Gene], own: Weights, copies: NDArray[np.int64]) -> tuple[bytes, Sequence[str]]:
        return self._teaching.survey(genes, own, copies, self._play_one)

    def learning_plan(self, genes: Sequence[Gene]) -> LearningPlan:
        return self._teaching.plan(genes)

    def transcribe(self, pairings: Sequence[Pairing]) -> Results:
        games = [self._play_one(pairing) for pairing in pairings]
        return replace(self._results(games), transcripts=list(map(self._teaching.transcribe, games)))

    def annotate(self, transcripts: Sequence[bytes], layout: Layout) -> Sequence[bytes]:
        return self._teaching.annotate(transcripts, layout)

    def examples(self, transcripts: Sequence[bytes], weights: Weights) -> Iterable[ValueExamples]:
        return [self._teaching.examples(transcripts)]

    def read_records(self, path: Path, start: Weights) -> Iterable[bytes | InputError]:
        return self._teaching.read_records(path, start)

    def _play_one(self, pairing: Pairing) -> PlayedGame:
        """Some engines keep scores from earlier games, even under other options. So fresh engines play the first few
        games again, and if one of those goes differently, every game gets fresh engines.
        """
        is_trial = self._trials_left > 0 and self._engines.are_used and pairing.players != self._last_players
        game, self._last_players = self._referee(pairing), pairing.players
        if is_trial and game.ending.reason not in (ON_TIME, BY_FAULT):
            self._engines.close()
            used, game = game, self._referee(pairing)
            self._trials_left -= 1
            if (used.digest, used.scores) != (game.digest, game.scores):
                self._engines.restart = True
                self._engines.close()
        return game

    def _referee(self, pairing: Pairing) -> PlayedGame:
        """An engine under development has its bugs. If a fresh one fails in the same game again, it loses that."""
        self._forfeits_left += _FORFEIT_SHARE
        try:
            return self._attempt(pairing)
        except Forfeit:
            if not self.builds or self._forfeits_left < 1:
                raise
        try:
            return self._attempt(pairing)
        except Forfeit as forfeit:
            self._forfeits_left -= 1
            return forfeit.game

    def _attempt(self, pairing: Pairing) -> PlayedGame:
        board = opening(self._book, self.options["opening_moves"], pairing.seed)
        if not board.chess960 and any(map(self._engines.wants_chess960, pairing.players)):
            board = as_chess960(board)
        with self._engines.seated(pairing.players, board.chess960) as seats:
            is_timed = any(self._engines.search_of(player).is_timed for player in pairing.players)
            with nullcontext() if is_timed else without_preemption():
                game = play_game(board, seats, self._rules)
        if game.ending.reason == ON_TIME:
            self._engines.close()
        return game

    def _results(self, games: Sequence[PlayedGame]) -> Results:
        leads = [game.ending.white_lead * 100 / (100 + len(game.board.move_stack)) for game in games]  # Quick is wide.
        results = Results.from_leads(leads, [game.ending.reason == CAPPED for game in games])
        late = [1 - game.board.turn if game.ending.reason == ON_TIME else None for game in games]
        faults = [[game.ending == (lead, BY_FAULT) for lead in (-1, 1)] for game in games]
        forfeits = faults if np.any(faults) else ()
        return replace(results, digests=[game.digest for game in games], out_of_time=late, forfeits=forfeits)

    def _declared(self, player: Player) -> Declared:
        with closing(self._engines):
            return self._engines.running(player).options

    @cached_property
    def _book_has_chess960(self) -> bool:
        """Read a sample of the book. Raises InputError."""
        book = self._book or ()
        places = sorted(Random(0).sample(range(len(book)), min(len(book), _OPENINGS_PROBED)))
        return sum(book[place].chess960 for place in places) > 0

    def _book_problems(self) -> Iterator[SettingError]:
        try:
            _ = self._book_has_chess960
        except InputError as error:
            yield SettingError(("options", "book"), str(error))

    def _chess960_problem(self, declared: Declared) -> str | None:
        if CHESS960 in declared or not self._book_has_chess960:
            return None
        return "the book has Chess960 positions, and the engine has no option UCI_Chess960. Give a book of plain chess."
