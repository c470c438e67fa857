"""`game: referee`: a contest's own referee plays builds of the user's bot, and other bots, against each other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from engine.errors import SettingError
from engine.game import Game, Pairing, Player, Program, Record, Results, Setup
from engine.genes import Gene, Weights
from engine.interface import MAX_SEATS
from engine.options import Options, flag, number, whole, with_defaults
from evolve.external import brutaltester
from evolve.external.arena import Arena, Launch
from evolve.external.programs import Programs, command_of, one_line
from evolve.external.templates import filled
from evolve.source.cache import Entry

_DEFAULTS: Options = {
    "command": None,
    "bot": None,
    "seats": 2,
    "seed": None,
    "old_mode": False,
    "game_seconds": 600,
    "move_seconds": 10,
}
_SEED, _OLD_SEED = "-d seed={seed}", "###Seed {seed}"
_SEEDS = 1 << 31  # Some referees read a Java int. The low bits, which keep the streams of seeds apart, remain.


class RefereeGame(Game):
    name = "referee"
    protocols: Sequence[str] = ("bot",)

    def __init__(self, setup: Setup) -> None:
        given = with_defaults(setup.options, _DEFAULTS, "a referee's game")
        self.seats, is_old = whole(given, "seats", 2, MAX_SEATS), flag(given, "old_mode")
        self.options = {
            "command": command_of(given),
            "seats": self.seats,
            "seed": _seed_template(given, _OLD_SEED if is_old else _SEED),
            "game_seconds": number(given, "game_seconds", 0.01, 10**6),
        }
        if is_old:
            self.options |= {"old_mode": True, "move_seconds": number(given, "move_seconds", 0.001, 10**6)}
        elif "move_seconds" in setup.options:
            raise SettingError(("move_seconds",), "the referee times the moves, unless `old_mode` is on. Remove it.")
        if setup.source or given["bot"] is not None:
            try:
                self.options |= {"bot": command_of({"command": given["bot"]})}
            except SettingError as error:
                raise SettingError(("bot", *error.key[1:]), error.problem) from None
        self._folder = setup.folder.absolute()
        self._referees, self._bots = Programs(self._folder, True), Programs(self._folder, True, setup.source)
        self._rivals: dict[Path, Programs] = {}  # By their folder.
        self.builds = self._bots.builds
        self.fixed_players = ("defaults",) if self.builds else ()

    def files(self) -> Sequence[Path]:
        own = self._bots.files(self.options["bot"]) if self.builds else []
        return [*own, *self._referees.files(self.options["command"])]

    def probe(self, genes: Sequence[Gene]) -> Sequence[SettingError]:
        self._referees.find(self.options["command"][0])
        if not self.builds:
            problem = (
                "they reach a bot through its source. Add `source`, as in source: {files: [bot.cpp], build: [make]}."
            )
            return [SettingError(("genes",), problem)] * bool(genes)
        try:
            problems = self._bots.probe(self.options["bot"], genes)
        except SettingError as error:
            problems = [error]
        return [SettingError(("options", "bot"), p.problem) if p.key[0] == "options" else p for p in problems]

    def check_player(self, player: Player) -> None:
        super().check_player(player)
        if not (player.program or self.builds):
            raise SettingError(("source",), "the job has none, so only a player such as bot:./my-bot can play.")

    def check_genes(self, genes: Sequence[Gene], start: Weights) -> Sequence[str]:
        (outcome,) = self._play([Pairing((Player(start),) * self.seats, 1)], hears_bots=True)
        problems, said = [], " ".join(outcome.output.split())[-400:]
        if any(outcome.forfeits):
            problems.append(f"the bot crashes, times out or moves illegally against itself: {said!r}")
        if self.options["seed"] and re.search(r"^seed=(?!1\b)", outcome.output, re.MULTILINE):
            problems.append(
                f"the referee was given the seed 1 and played another, so a pair doesn't share its luck: {said!r}. "
                'Tell it in its own way, as in options.seed: "-seed {seed}".'
            )
        return problems

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return replace(self.record(pairings), records=())

    def record(self, pairings: Sequence[Pairing]) -> Results:
        """A record is what the referee printed, after the seed and the players that play the game again."""
        outcomes = self._play(pairings)
        texts = [_heading(pairing) + outcome.output for pairing, outcome in zip(pairings, outcomes, strict=True)]
        results = Results.from_scores([outcome.scores for outcome in outcomes])
        records, forfeits = [Record(text, ".txt") for text in texts], [outcome.forfeits for outcome in outcomes]
        return replace(results, records=records, forfeits=forfeits)

    @cached_property
    def _arena(self) -> Arena:
        return Arena()

    def _play(self, pairings: Sequence[Pairing], hears_bots: bool = False) -> list[brutaltester.Outcome]:
        rivals = {player.program for pairing in pairings for player in pairing.players if player.program}
        referee = self._checked_referee(rivals)
        seated = zip(self._seated(pairings), pairings, strict=True)
        outcomes = [self._play_one(referee, bots, pairing.seed, hears_bots) for bots, pairing in seated]
        self._checked_referee(rivals)  # They may have been edited meanwhile.
        return outcomes

    def _checked_referee(self, rivals: set[Program]) -> Launch:
        """Raises ProgramFault if its code or a rival's has changed since it first played."""
        for rival in rivals:
            self._rivals.setdefault(rival.folder, Programs(rival.folder, True)).checked(rival.command)
        return Launch(self._referees.checked(self.options["command"]), self._folder)

    def _seated(self, pairings: Sequence[Pairing]) -> Iterator[list[Launch]]:
        """Yield each game's bots. Holding a build keeps its folder, and as seats rotate it serves the next game too."""
        held: dict[bytes, tuple[Launch, Entry]] = {}
        for pairing in pairings:
            bots, before, held = [], held, {}
            for player in pairing.players:
                if player.program:
                    bots.append(Launch(player.program.command, player.program.folder))
                    continue
                key = b"" if player.weights is None else player.weights.vector.tobytes()
                held[key] = held.get(key) or before.get(key) or self._built(player.weights)
                bots.append(held[key][0])
            yield bots

    def _built(self, weights: Weights | None) -> tuple[Launch, Entry]:
        assert self.builds
        build = self.builds.of(weights)
        return Launch(self._bots.checked(self.options["bot"], build), build.folder), build

    def _play_one(self, referee: Launch, bots: Sequence[Launch], seed: int, hears_bots: bool) -> brutaltester.Outcome:
        words = filled(self.options["seed"], {"seed": seed % _SEEDS}).split()
        with self._arena.game(hears_bots) as bout:
            game = (bout, referee, bots, words, self.options["game_seconds"])
            if "old_mode" in self.options:
                return brutaltester.play_old(*game, self.options["move_seconds"])
            return brutaltester.play(*game)


def _heading(pairing: Pairing) -> str:
    seats = "".join(f"player {seat} is {player.name}\n" for seat, player in enumerate(pairing.players, 1))
    return f"seed {pairing.seed % _SEEDS}\n{seats}"


def _seed_template(given: Options, usual: str) -> str:
    text = usual if given["seed"] is None else one_line(given["seed"], "seed")
    if text and "{seed}" not in text:
        raise SettingError(
            ("seed",), f'say how the referee is told the seed, as in "{usual}", or give "" if it is not.'
        )
    return text
