"""Go as a trainer sees it."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np

from engine.errors import InputError, SettingError
from engine.exhibits import Gallery, Replay
from engine.game import Game, Pairing, Player, Record, Results, Setup
from engine.genes import Gene, Weights
from engine.go.exhibits import pattern_galleries, replay_of
from engine.go.formats.sgf_reader import read_collection
from engine.go.formats.sgf_writer import as_sgf
from engine.go.formats.transcript import (
    Transcript,
    Visits,
    drawn_transcript,
    moves_digest,
    search_transcript,
    transcript_of,
)
from engine.go.genes import GO_GENES, GO_TABLES
from engine.go.genes.fights import FIGHT_GENES
from engine.go.genes.playouts import PLAYOUT_GENES
from engine.go.genes.search import HEED_GENES, LOCAL_GENES, SEARCH_GENES
from engine.go.genes.static import STATIC_GENES
from engine.go.learning.advantages import Replayer
from engine.go.learning.choices import choice_examples
from engine.go.learning.plans import ADVANTAGES, CHOICES
from engine.go.options import check_go_player, playouts_of, resolve_options
from engine.go.playouts.odds import policy_of
from engine.go.playouts.policy_games import PolicyGames, play_policy_games
from engine.go.referee.contestants import Contestant, ContestProgram, GtpEngine, RandomContestant, WeightsContestant
from engine.go.referee.referee import referee
from engine.go.rules.board import empty_board
from engine.go.rules.state import CAPPED, REPEATED, GameState, Outcome
from engine.go.search.prior_games import PriorGames, shows_last_moves
from engine.go.static.evaluator import Evaluator
from engine.go.static.games import Seat, play_static_game
from engine.go.static.score import static_weights_of
from engine.gtp.client import start_engine
from engine.kernels.jit import compiled
from engine.learning import Examples, LearningPlan
from engine.options import Options


class GoGame(Game):
    name = "go"
    version = 4
    genes: Sequence[Gene] = GO_GENES
    fixed_players = ("random",)
    protocols: Sequence[str] = ("contest", "gtp")
    record_suffixes: Sequence[str] = (".sgf", ".mgt")

    def __init__(self, setup: Setup) -> None:
        self.options = resolve_options(setup.options)
        self.genes = [*_genes_in_play(self.options), *GO_TABLES]
        self.games_a_pairing = self.options["policy_games"] or 1
        self._start = empty_board(self.options["size"], has_ko_rule=self.options["rules"] == "standard")

    def check_player(self, player: Player) -> None:
        check_go_player(player, self.options)

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return self._play(pairings)

    def record(self, pairings: Sequence[Pairing]) -> Results:
        return self._play(pairings, record=True)

    def transcribe(self, pairings: Sequence[Pairing]) -> Results:
        playouts = self.options["teacher_playouts"] or self.options["playouts"]
        return GoGame(Setup({**self.options, "playouts": playouts}))._play(pairings, transcribe=True)

    def learning_plan(self, genes: Sequence[Gene]) -> LearningPlan:
        if not (self.options["playouts"] or self.options["prior_games"]):
            cure = "Give some, such as 200, or `prior_games: true`."
            raise SettingError(("options", "playouts"), f"Go learns the priors of a search. {cure}")
        return ADVANTAGES if self.options["prior_games"] else CHOICES

    def examples(self, transcripts: Sequence[bytes], weights: Weights) -> Iterable[Examples]:
        games = list(map(Transcript.unpack, transcripts))
        yield from choice_examples([game for game in games if not game.is_drawn], weights)
        for game in games:
            if game.is_drawn:
                yield from self._replayer.examples(game, weights)

    @cached_property
    def _replayer(self) -> Replayer:
        return Replayer(self.options["size"])

    def read_records(self, path: Path, start: Weights) -> Iterable[bytes | InputError]:
        return (game if isinstance(game, InputError) else transcript_of(game).pack() for game in read_collection(path))

    def galleries(self, player: Player) -> Sequence[Gallery]:
        assert player.weights is not None
        return pattern_galleries(player.weights)

    def replay(self, player: Player, seed: int) -> Replay:
        assert player.weights is not None
        state, static = self._new_state(), replace(player, options={"playouts": 0})
        return replay_of(
            state, player.weights, self._play_one(state, Evaluator(), Pairing((static, static), seed), {}).lead
        )

    def _new_state(self) -> GameState:
        return GameState(start=self._start, opening_moves=self.options["opening_moves"])

    def _play(self, pairings: Sequence[Pairing], record: bool = False, transcribe: bool = False) -> Results:
        if self.options["policy_games"]:
            return self._play_policy_games(pairings)
        state, evaluator = self._new_state(), Evaluator()
        prior_games = PriorGames(self.options["size"]) if self.options["prior_games"] else None
        leads, capped, digests, records, transcripts = [], [], [], [], []
        for pairing in pairings:
            visits: Visits = {}
            if prior_games:
                prior_games.play(state, pairing.players[0].weights, pairing.players[1].weights, pairing.seed)
                outcome = Outcome(state.black_lead - self.options["komi"])
            else:
                outcome = self._play_one(state, evaluator, pairing, visits)
            leads.append(outcome.lead)
            capped.append(state.ending == CAPPED)
            digests.append(moves_digest(state))
            if record:
                records.append(Record(as_sgf(state, pairing, self.options["komi"], outcome), ".sgf", outcome.forfeit))
            if transcribe and prior_games:
                transcripts.append(drawn_transcript(state, shows_last_moves(pairing.seed)).pack())
            elif transcribe:
                transcripts.append(search_transcript(state, visits).pack())
        return replace(Results.from_leads(leads, capped), digests=digests, records=records, transcripts=transcripts)

    def _play_one(self, state: GameState, evaluator: Evaluator, pairing: Pairing, visits: Visits) -> Outcome:
        """The game's moves stay in `state`, and its searches' visit counts go into `visits`."""
        if any(player.program or playouts_of(player, self.options) for player in pairing.players):
            with ExitStack() as programs:
                contestants = [self._contestant(player, pairing.seed, programs, visits) for player in pairing.players]
                return referee(state, contestants, pairing.seed, self.options["komi"], self.options["adjudicate"])
        black, white = (
            Seat(is_random=True) if player.weights is None else Seat(weights=static_weights_of(player.weights))
            for player in pairing.players
        )
        compiled(play_static_game)(state, evaluator, black, white, pairing.seed)
        return Outcome(0 if state.ending == REPEATED else state.black_lead - self.options["komi"])

    def _contestant(self, player: Player, seed: int, programs: ExitStack, visits: Visits) -> Contestant:
        size, komi, seconds = (self.options[key] for key in ("size", "komi", "move_seconds"))
        if player.weights is not None:
            playouts = playouts_of(player, self.options)
            return WeightsContestant(player.weights, playouts, size, komi, visits)
        if player.program is None:
            return RandomContestant()
        if player.program.protocol == "contest":
            return ContestProgram(player.program, seconds)
        return GtpEngine(programs.enter_context(closing(start_engine(player.program, seed))), seconds, size, komi)

    def _play_policy_games(self, pairings: Sequence[Pairing]) -> Results:
        """Each result is the mean of many games between two playout policies. The random player's is all zeros."""
        games, state, evaluator = self.games_a_pairing, self._new_state(), Evaluator()
        policy_games = PolicyGames(komi=self.options["komi"], games=games)
        zeros, odds, leads = Weights.of(GO_GENES, {}), [], []
        for pairing in pairings:
            state.pause_after = Random(pairing.seed).randint(1, self._start.empty_count * 3 // 4)
            self._play_one(state, evaluator, pairing, {})
            black, white = (policy_of(player.weights or zeros) for player in pairing.players)
            compiled(play_policy_games)(policy_games, state, black, white, pairing.seed)
            record = [
                policy_games.black_wins,
                games - policy_games.black_wins - policy_games.white_wins,
                policy_games.white_wins,
            ]
            odds.append([record, record[::-1]])
            leads.append(policy_games.total_lead / games)
        return replace(Results.from_leads(leads, [False] * len(leads)), odds=np.array(odds) / games)


def _genes_in_play(options: Options) -> list[Gene]:
    """A set of genes that has no bearing on who wins these games is frozen, or it would drift.

    So are the static player's in games of the prior, whose tables learn the same features far sooner.
    """
    are_policy_games, is_searching = bool(options["policy_games"]), bool(options["playouts"])
    sets = {
        STATIC_GENES: not (are_policy_games or options["prior_games"]),
        PLAYOUT_GENES: are_policy_games or is_searching,
    }
    sets |= dict.fromkeys((SEARCH_GENES, LOCAL_GENES, FIGHT_GENES, HEED_GENES), is_searching)
    return [
        gene if has_effect else replace(gene, frozen=True)
        for gene_set, has_effect in sets.items()
        for gene in gene_set.genes
    ]
