"""Go as a trainer sees it."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from random import Random

import numpy as np

from engine.exhibits import Gallery, Replay
from engine.external.pipes import Subprocess
from engine.game import Game, Pairing, Player, Record, Results, Setup
from engine.genes import Gene, Weights
from engine.go.board import empty_board
from engine.go.contestants import (
    Contestant,
    ContestProgram,
    GtpEngine,
    RandomContestant,
    WeightsContestant,
    engine_seed,
)
from engine.go.exhibits import pattern_galleries, replay_of
from engine.go.genes import STATIC_TABLE
from engine.go.options import check_go_player, playouts_of, resolve_options
from engine.go.referee import Outcome, referee
from engine.go.search.genes import GO_GENES, LOCAL_TABLE, POLICY_TABLE, SEARCH_TABLE
from engine.go.search.settings import policy_of
from engine.go.search.sparring import Sparring, spar
from engine.go.selfplay import CAPPED, REPEATED, Bout, Seat, play_bout
from engine.go.sgf import as_sgf
from engine.go.tally import table_of
from engine.kernels.jit import compiled
from engine.options import Options


class GoGame(Game):
    name = "go"
    version = 1
    genes: Sequence[Gene] = GO_GENES
    fixed_players = ("random",)
    protocols: Sequence[str] = ("contest", "gtp")

    def __init__(self, setup: Setup) -> None:
        self.options = resolve_options(setup.options)
        self.genes = _genes_in_play(self.options)
        self.games_a_pairing = self.options["policy_games"] or 1
        self._start = empty_board(self.options["size"], has_ko_rule=self.options["rules"] == "standard")

    def check_player(self, player: Player) -> None:
        check_go_player(player, self.options)

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return self._spar(pairings) if self.options["policy_games"] else self._play(pairings, record=False)

    def record(self, pairings: Sequence[Pairing]) -> Results:
        return self._spar(pairings) if self.options["policy_games"] else self._play(pairings, record=True)

    def galleries(self, player: Player) -> Sequence[Gallery]:
        assert player.weights is not None
        return pattern_galleries(player.weights)

    def replay(self, player: Player, seed: int) -> Replay:
        assert player.weights is not None
        bout, static = self._new_bout(), replace(player, options={"playouts": 0})
        return replay_of(bout, player.weights, self._play_one(bout, Pairing((static, static), seed)).lead)

    def _new_bout(self) -> Bout:
        return Bout(start=self._start, opening_moves=self.options["opening_moves"])

    def _play(self, pairings: Sequence[Pairing], record: bool) -> Results:
        bout, leads, capped, records = self._new_bout(), [], [], []
        for pairing in pairings:
            outcome = self._play_one(bout, pairing)
            leads.append(outcome.lead)
            capped.append(bout.ending == CAPPED)
            if record:
                records.append(Record(as_sgf(bout, pairing, self.options["komi"], outcome), ".sgf", outcome.forfeit))
        return replace(Results.from_leads(leads, capped), records=records)

    def _play_one(self, bout: Bout, pairing: Pairing) -> Outcome:
        if any(player.program or playouts_of(player, self.options) for player in pairing.players):
            with ExitStack() as programs:
                contestants = [self._contestant(player, pairing.seed, programs) for player in pairing.players]
                return referee(bout, contestants, pairing.seed, self.options["komi"], self.options["adjudicate"])
        black, white = (
            Seat(is_random=True) if player.weights is None else Seat(table=table_of(player.weights))
            for player in pairing.players
        )
        compiled(play_bout)(bout, black, white, pairing.seed)
        return Outcome(0 if bout.ending == REPEATED else bout.black_lead - self.options["komi"])

    def _contestant(self, player: Player, seed: int, programs: ExitStack) -> Contestant:
        size, komi, seconds = (self.options[key] for key in ("size", "komi", "move_seconds"))
        if player.weights is not None:
            playouts = playouts_of(player, self.options)
            return WeightsContestant(player.weights, playouts, size, komi, thorough=not self.options["adjudicate"])
        if player.program is None:
            return RandomContestant()
        if player.program.protocol == "contest":
            return ContestProgram(player.program, seconds)
        command = [word.replace("{seed}", str(engine_seed(seed))) for word in player.program.command]
        return GtpEngine(
            programs.enter_context(closing(Subprocess(command, player.program.folder))), seconds, size, komi
        )

    def _spar(self, pairings: Sequence[Pairing]) -> Results:
        """Each result is the mean of many games between two playout policies. The random player's is all zeros."""
        games, bout = self.games_a_pairing, self._new_bout()
        sparring = Sparring(komi=self.options["komi"], games=games)
        zeros, odds, leads = Weights((), np.zeros(len(GO_GENES))), [], []
        for pairing in pairings:
            bout.pause_after = Random(pairing.seed).randint(1, self._start.empty_count * 3 // 4)
            self._play_one(bout, pairing)
            black, white = (policy_of(player.weights or zeros) for player in pairing.players)
            compiled(spar)(sparring, bout, black, white, pairing.seed)
            record = [sparring.black_wins, games - sparring.black_wins - sparring.white_wins, sparring.white_wins]
            odds.append([record, record[::-1]])
            leads.append(sparring.total_lead / games)
        return replace(Results.from_leads(leads, [False] * len(leads)), odds=np.array(odds) / games)


def _genes_in_play(options: Options) -> list[Gene]:
    """A table that has no say in these games is frozen, or it would drift."""
    is_sparring, is_searching = bool(options["policy_games"]), bool(options["playouts"])
    tables = {STATIC_TABLE: not is_sparring, POLICY_TABLE: is_sparring or is_searching}
    tables |= {SEARCH_TABLE: is_searching, LOCAL_TABLE: is_searching}
    return [
        gene if has_say else replace(gene, frozen=True) for table, has_say in tables.items() for gene in table.genes
    ]
