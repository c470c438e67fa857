"""`game: gtp`: the genes reach a Go engine through templates for its arguments or its start-up commands."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.errors import SettingError, suggest
from engine.external.processes import ProgramFault
from engine.game import Game, Pairing, Player, Record, Results, Setup
from engine.genes import Gene, Weights
from engine.go.formats.sgf_writer import as_sgf
from engine.go.formats.transcript import moves_digest
from engine.go.referee.contestants import GtpEngine
from engine.go.referee.referee import referee
from engine.go.rules.board import MAX_SIZE, MIN_SIZE, empty_board
from engine.go.rules.state import CAPPED, GameState
from engine.gtp.client import engine_seed
from engine.options import Options, flag, number, whole, with_defaults
from evolve.external.programs import Programs, command_of, one_line
from evolve.external.templates import filled, names_in

_DEFAULTS: Options = {
    "command": None,
    "startup": [],
    "size": 9,
    "komi": 7.5,
    "opening_moves": 4,
    "move_seconds": 60,
    "restart": False,
}
_SEED = "seed"


class GtpGame(Game):
    name = "gtp"
    version = 2
    protocols: Sequence[str] = ()

    def __init__(self, setup: Setup) -> None:
        given = with_defaults(setup.options, _DEFAULTS, "a GTP game")
        size = whole(given, "size", MIN_SIZE, MAX_SIZE)
        startup = given["startup"] if isinstance(given["startup"], list) else [given["startup"]]
        self.options = {
            "command": command_of(given),
            "startup": [one_line(line, "startup", place) for place, line in enumerate(startup)],
            "size": size,
            "komi": number(given, "komi", -size * size, size * size),
            "opening_moves": whole(given, "opening_moves", 0, size * size // 2),
            "move_seconds": number(given, "move_seconds", 0.01, 86_400),
            "restart": flag(given, "restart"),
        }
        self._programs = Programs(setup.folder, self.options["restart"], setup.source)
        self.builds = self._programs.builds
        self.fixed_players = ("defaults",) if self.builds else ()

    def files(self) -> Sequence[Path]:
        return self._programs.files(self.options["command"])

    def probe(self, genes: Sequence[Gene]) -> Sequence[SettingError]:
        """Match the templates with the genes, then try the engine on the defaults and on both ends of the ranges."""
        names = [gene.name for gene in genes]
        used = {name: key for key in ("command", "startup") for text in self.options[key] for name in names_in(text)}
        problems = [
            SettingError(("options", key), f"{{{name}}} is not a gene. {suggest(name, names)}")
            for name, key in used.items()
            if name not in (*names, _SEED)
        ] + [
            SettingError(("genes", name), f"never reaches the engine. Write {{{name}}} in its command or its startup.")
            for name in names
            if name not in used and not self.builds
        ]
        if self.builds and not problems:
            problems = self._programs.probe(self.options["command"], genes)
        for end in () if problems else ("default",) if self.builds else ("default", "low", "high"):
            try:
                self._seated(0, Player(Weights.of(genes, {gene.name: getattr(gene, end) for gene in genes})), 1)
            except (ProgramFault, OSError) as fault:
                return [SettingError(("options", "command"), f"with every gene at its {end}, {fault}. Check the job.")]
            finally:
                self._programs.close()
        return problems

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return replace(self.record(pairings), records=())

    def record(self, pairings: Sequence[Pairing]) -> Results:
        state = GameState(start=empty_board(self.options["size"]), opening_moves=self.options["opening_moves"])
        leads, capped, digests, records = [], [], [], []
        for pairing in pairings:
            with self._programs.one_game():
                engines = [self._seated(seat, player, pairing.seed) for seat, player in enumerate(pairing.players)]
                outcome = referee(state, engines, pairing.seed, self.options["komi"])
                leads.append(outcome.lead)
                capped.append(state.ending == CAPPED)
                digests.append(moves_digest(state))
                records.append(Record(as_sgf(state, pairing, self.options["komi"], outcome), ".sgf"))
        return replace(Results.from_leads(leads, capped), digests=digests, records=records)

    def _seated(self, seat: int, player: Player, seed: int) -> GtpEngine:
        values = {_SEED: engine_seed(seed), **(player.weights.plain() if player.weights else {})}
        command = [filled(word, values) for word in self.options["command"]]
        program, _ = self._programs.running(seat, command, player.weights)
        engine = GtpEngine(program, self.options["move_seconds"], self.options["size"], self.options["komi"])
        for line in self.options["startup"]:
            engine.ask(filled(line, values))
        return engine
