"""TurnGame: the base class that turns an author's rules and features into a game that the trainer can play."""

import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from engine.errors import SettingError, shown
from engine.genes import Gene, Weights
from engine.interface import Game, Pairing, Player, Record, Results, Setup
from engine.learning import LearningPlan, ValueExamples
from engine.options import Options, one_of, whole, with_defaults
from engine.turns.evaluation import FeatureWeights
from engine.turns.learning import LEARNING_SETTINGS, transcript_of, value_examples
from engine.turns.playing import Chooser, PlayedGame, play_game, steps_of
from engine.turns.rules import REQUIRED_METHODS, Move, Rules, RulesError, State, legal_moves, seat_to_move
from engine.turns.search import Search

MAX_DEPTH = 200
MAX_MOVES = 100_000


class TurnGame(Rules[State, Move], Game):
    """A subclass gives its genes, the five methods of its rules, and either `features` or `evaluate`."""

    options: Options = {"depth": 2, "opening_moves": 4, "max_moves": 1000}  # A subclass's are laid over these.
    fixed_players: Sequence[str] = ("random",)  # A subclass's are added to these.
    protocols: Sequence[str] = ()

    def __init__(self, setup: Setup) -> None:
        missing = [name for name in REQUIRED_METHODS if not self._overrides(name)]
        missing += ["features (or evaluate)"] * (not self._overrides("features") and not self._overrides("evaluate"))
        if missing:
            raise RulesError(f"{type(self).__name__} must also define {', '.join(missing)}.")
        self.options = {**TurnGame.options, **self.options}
        super().__init__(setup)
        limits = {"depth": (1, MAX_DEPTH), "opening_moves": (0, MAX_MOVES), "max_moves": (1, MAX_MOVES)}
        self.options = {**self.options, **{key: whole(self.options, key, *limit) for key, limit in limits.items()}}
        if "random" not in self.fixed_players:
            self.fixed_players = ("random", *self.fixed_players)

    def evaluate(self, state: State, seat: int, player: Player) -> float:
        """Return the value of an unfinished game for `seat`. Unless a game overrides it, it is the weighted sum."""
        assert player.weights is not None
        return FeatureWeights(player.weights).weighted_sum(self.features(state, seat))

    def fixed_move(self, state: State, name: str, rng: Random) -> Move:
        """Return the move of one of the game's own fixed players, with all its chance drawn from `rng`."""
        raise RulesError(f"fixed_move must be defined, to play for the fixed player {name!r}.")

    def best_move(self, state: State, player: Player) -> Move:
        """Return the move that a player with weights makes in an unfinished game."""
        moves, search = legal_moves(self, state), search_for(self, seat_to_move(self, state), player)
        return moves[search.best_index(state, moves, depth_of(self, player))]

    def check_player(self, player: Player) -> None:
        defaults = {} if player.fixed else {"depth": self.options["depth"], "ties": "first"}
        options = with_defaults(player.options, defaults, player.fixed or f"a player of {self.name}")
        if options:
            whole(options, "depth", 1, MAX_DEPTH)
            one_of(options, "ties", ("first", "seeded"))

    def play(self, pairings: Sequence[Pairing]) -> Results:
        return _results([play_pairing(self, pairing) for pairing in pairings])

    def record(self, pairings: Sequence[Pairing]) -> Results:
        """A record has a move on each line, as the bot reads them."""
        games = [play_pairing(self, pairing) for pairing in pairings]
        texts = ["".join(f"{self.move_name(move)}\n" for _, move, _ in steps_of(self, game.choices)) for game in games]
        return replace(_results(games), records=[Record(text, ".txt") for text in texts])

    def learning_plan(self, genes: Sequence[Gene]) -> LearningPlan:
        if not has_features(self):
            raise SettingError((), f"{self.name} has its own evaluate, so it can't learn. Give it features instead.")
        return LearningPlan([gene.name for gene in genes if gene.kind != "choice"], settings=LEARNING_SETTINGS)

    def transcribe(self, pairings: Sequence[Pairing]) -> Results:
        games = [play_pairing(self, pairing) for pairing in pairings]
        return replace(_results(games), transcripts=[transcript_of(game) for game in games])

    def examples(self, transcripts: Sequence[bytes], weights: Weights) -> Iterable[ValueExamples]:
        return [value_examples(self, transcripts, weights.layout, self.options["depth"])]

    def _overrides(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(TurnGame, method)


def has_features(game: TurnGame[State, Move]) -> bool:
    """Is its evaluation the weighted sum of its features?"""
    return not game._overrides("evaluate")


def depth_of(game: TurnGame[State, Move], player: Player) -> int:
    return int(player.options.get("depth", game.options["depth"]))


def search_for(game: TurnGame[State, Move], seat: int, player: Player) -> Search[State, Move]:
    return Search(game, seat, _evaluator(game, seat, player))


def play_pairing(game: TurnGame[State, Move], pairing: Pairing) -> PlayedGame:
    rng = Random(pairing.seed)
    choosers = [_chooser(game, seat, player, rng) for seat, player in enumerate(pairing.players)]
    return play_game(game, choosers, game.options["opening_moves"], game.options["max_moves"], rng)


def _evaluator(game: TurnGame[State, Move], seat: int, player: Player) -> Callable[[State], float]:
    assert player.weights is not None
    weighted_sum, features, is_linear = FeatureWeights(player.weights).weighted_sum, game.features, has_features(game)

    def evaluate(state: State) -> float:
        value = weighted_sum(features(state, seat)) if is_linear else game.evaluate(state, seat, player)
        if math.isnan(value):
            raise RulesError(f"{'features' if is_linear else 'evaluate'} gave NaN. Give only finite numbers.")
        return value

    return evaluate


def _chooser(game: TurnGame[State, Move], seat: int, player: Player, rng: Random) -> Chooser[State, Move]:
    if player.fixed == "random":
        return lambda state, moves: rng.randrange(len(moves))
    if name := player.fixed:
        return lambda state, moves: _place_of_fixed_move(game, game.fixed_move(state, name, rng), moves)
    best_index = partial(search_for(game, seat, player).best_index, depth=depth_of(game, player))

    def with_seeded_ties(state: State, moves: Sequence[Move]) -> int:
        order = rng.sample(range(len(moves)), len(moves))
        return order[best_index(state, [moves[place] for place in order])]

    return with_seeded_ties if str(player.options.get("ties")).lower() == "seeded" else best_index


def _place_of_fixed_move(game: TurnGame[State, Move], move: Move, moves: Sequence[Move]) -> int:
    """Moves are compared by name, since they may have no `==`."""
    names, name = [game.move_name(each) for each in moves], game.move_name(move)
    if name not in names:
        raise RulesError(f"fixed_move returned {shown(name)}, which is not legal. Return one of the state's moves.")
    return names.index(name)


def _results(games: Sequence[PlayedGame]) -> Results:
    results = Results.from_leads([game.lead for game in games], [game.capped for game in games])
    return replace(results, digests=[zlib.crc32(repr(game.choices).encode()) for game in games])
