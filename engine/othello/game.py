"""Othello as a trainer sees it. Black has the first seat."""

import functools
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.exhibits import Gallery, Replay
from engine.game import Game, Pairing, Player, Record, Results, Setup
from engine.genes import Gene, Weights
from engine.gtp.client import start_engine
from engine.learning import LearningPlan, ValueExamples
from engine.othello.board import Board
from engine.othello.evaluation.genes import OTHELLO_GENES, VALUE_SCALE
from engine.othello.examples import value_examples
from engine.othello.exhibits import corner_galleries, replay_of
from engine.othello.options import ONE_PLY, check_othello_player, lookahead_of, resolve_options
from engine.othello.referee import Contestant, GtpOpponent, referee
from engine.othello.search.searcher import Searcher
from engine.othello.selfplay import play_one_ply
from engine.othello.transcripts import SUFFIXES, as_transcript, read_games

_MOST_MOVES_COUNTED = 5  # Longer openings are too many to matter.


class Othello(Game):
    name = "othello"
    version = 1
    genes: Sequence[Gene] = OTHELLO_GENES
    fixed_players = ("random",)
    protocols: Sequence[str] = ("gtp",)
    record_suffixes: Sequence[str] = SUFFIXES

    def __init__(self, setup: Setup) -> None:
        self.options = resolve_options(setup.options)

    def check_player(self, player: Player) -> None:
        check_othello_player(player)

    def opening_count(self) -> int | None:
        if self.options["opening_moves"] > _MOST_MOVES_COUNTED:
            return None
        boards = [Board()]
        for _ in range(self.options["opening_moves"]):
            boards = [board.after(square) for board in boards for square in board.legal_squares()]
        return len(boards)

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return replace(self.transcribe(pairings), transcripts=())

    def record(self, pairings: Sequence[Pairing]) -> Results:
        results = self.transcribe(pairings)
        records = [
            Record(as_transcript(squares, [player.name for player in pairing.players], int(lead)), ".txt")
            for pairing, squares, lead in zip(pairings, results.transcripts, results.margins[:, 0], strict=True)
        ]
        return replace(results, records=records, transcripts=())

    def transcribe(self, pairings: Sequence[Pairing]) -> Results:
        """The games of the same two players are played together."""
        matches: dict[tuple[int, int], list[int]] = {}
        for number, ((black, white), _) in enumerate(pairings):
            matches.setdefault((id(black), id(white)), []).append(number)
        games: dict[int, tuple[bytes, int]] = {}
        searcher = functools.cache(Searcher)
        for numbers in matches.values():
            seeds = [pairings[number].seed for number in numbers]
            games.update(zip(numbers, self._play_match(pairings[numbers[0]].players, seeds, searcher), strict=True))
        in_order = [games[number] for number in range(len(pairings))]
        transcripts = [squares for squares, _ in in_order]
        results = Results.from_leads([lead for _, lead in in_order], [False] * len(pairings))
        return replace(results, transcripts=transcripts, digests=[zlib.crc32(squares) for squares in transcripts])

    def _play_match(
        self, players: Sequence[Player], seeds: Sequence[int], searcher: Callable[[], Searcher]
    ) -> Sequence[tuple[bytes, int]]:
        opening_moves = self.options["opening_moves"]
        if all(
            player.fixed or (player.weights and lookahead_of(player, self.options) == ONE_PLY) for player in players
        ):
            return play_one_ply(players[0].weights, players[1].weights, seeds, opening_moves)
        games = []
        for seed in seeds:
            with ExitStack() as programs:
                black, white = (self._contestant(player, seed, searcher, programs) for player in players)
                games.append(referee(black, white, seed, opening_moves))
        return games

    def _contestant(
        self, player: Player, seed: int, searcher: Callable[[], Searcher], programs: ExitStack
    ) -> Contestant | None:
        if player.program:
            program = programs.enter_context(closing(start_engine(player.program, seed)))
            return GtpOpponent(program, self.options["move_seconds"])
        weights, lookahead = player.weights, lookahead_of(player, self.options)
        return None if weights is None else lambda board, squares: searcher().search(board, weights, lookahead).square

    def learning_plan(self, genes: Sequence[Gene]) -> LearningPlan:
        return LearningPlan([gene.name for gene in genes], value_scale=VALUE_SCALE)

    def examples(self, transcripts: Sequence[bytes], weights: Weights) -> Iterable[ValueExamples]:
        return [value_examples(transcripts)]

    def read_records(self, path: Path, start: Weights) -> Iterable[bytes | InputError]:
        return read_games(path)

    def galleries(self, player: Player) -> Sequence[Gallery]:
        assert player.weights is not None
        return corner_galleries(player.weights)

    def replay(self, player: Player, seed: int) -> Replay:
        assert player.weights is not None
        ((squares, _),) = play_one_ply(player.weights, player.weights, [seed], self.options["opening_moves"])
        return replay_of(squares, player.weights, self.options["opening_moves"])
