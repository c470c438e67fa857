"""TurnGame: the base class that turns an author's rules and features into a game that the trainer can play."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from engine.errors import SettingError, shown
from engine.genes import Gene, Weights
from engine.interface import Game, Pairing, Player, Record, Results, Setup
from engine.learning import LearningPlan, ValueExamples
from engine.options import one_of, whole, with_defaults
from engine.turns.evaluation import EvaluatedRules, FeatureWeights, cell_of, has_features, search_for
from engine.turns.learning import LEARNING_SETTINGS, transcript_of, value_examples
from engine.turns.playing import Chooser, PlayedGame, play_game, steps_of
from engine.turns.rules import MAX_MOVES, REQUIRED_METHODS, Move, RulesError, State, legal_moves, seat_to_move
from engine.turns.search import MAX_DEPTH, MAX_NODES, Limits

_SEARCH_RANGES = {"depth": (1, MAX_DEPTH), "nodes": (1, MAX_NODES)}


class TurnGame(EvaluatedRules[State, Move], Game):
    """A subclass gives its genes, the five methods of its rules, and either `features` or `evaluate`."""

    fixed_players: Sequence[str] = ("random",)  # A subclass's are added to these.
    protocols: Sequence[str] = ()

    def __init__(self, setup: Setup) -> None:
        missing = [name for name in REQUIRED_METHODS if not self._overrides(name)]
        missing += ["features (or evaluate)"] * (not self._overrides("features") and not self._overrides("evaluate"))
        if missing:
            raise RulesError(f"{type(self).__name__} must also define {', '.join(missing)}.")
        self._has_own_nodes = "nodes" in self.options  # As a game on a graph may. They then limit no search.
        self.options = {"nodes": None, **TurnGame.options, **self.options}
        super().__init__(setup)
        options = dict(self.options)
        ranges = _SEARCH_RANGES | {"opening_moves": (0, MAX_MOVES), "max_moves": (1, MAX_MOVES)}
        if self._has_own_nodes:
            del ranges["nodes"]
        elif options["nodes"] is None:
            del options["nodes"]
        elif "depth" not in setup.options:
            del options["depth"]
        self.options = options | {key: whole(options, key, *ends) for key, ends in ranges.items() if key in options}
        if "random" not in self.fixed_players:
            self.fixed_players = ("random", *self.fixed_players)

    def fixed_move(self, state: State, name: str, rng: Random) -> Move:
        """Return the move of one of the game's own fixed players, with all its chance drawn from `rng`."""
        raise RulesError(f"fixed_move must be defined, to play for the fixed player {name!r}.")

    def best_move(self, state: State, player: Player) -> Move:
        """Return the move that a player with weights makes in an unfinished game."""
        moves, search = legal_moves(self, state), search_for(self, seat_to_move(self, state), player)
        return moves[search.choose(state, moves, limits_of(self, player))[0]]

    def check_player(self, player: Player) -> None:
        defaults = {} if player.fixed else {"depth": 1, "nodes": 1, "ties": "first"}
        if options := with_defaults(player.options, defaults, player.fixed or f"a player of {self.name}"):
            for key, ends in _SEARCH_RANGES.items():
                whole(options, key, *ends)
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
        depth, nodes, _ = limits_of(self, Player())
        lags = (1, 2) if nodes or not depth else (2 - depth % 2,)
        return [value_examples(self, transcripts, weights.layout, lags)]

    def _feature_weights(self, player: Player) -> FeatureWeights:
        weights = player.weights
        assert weights is not None
        return FeatureWeights(lambda key: weights.vector.item(cell_of(key, weights.layout)))

    def _overrides(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(TurnGame, method)


def limits_of(game: TurnGame[State, Move], player: Player) -> Limits:
    """A player that has a limit of its own has none of the game's."""
    if player.options.keys() & _SEARCH_RANGES.keys():
        return Limits(player.options.get("depth"), player.options.get("nodes"))
    return Limits(game.options.get("depth"), None if game._has_own_nodes else game.options.get("nodes"))


def play_pairing(game: TurnGame[State, Move], pairing: Pairing) -> PlayedGame:
    rng = Random(pairing.seed)
    choosers = [_chooser(game, seat, player, rng) for seat, player in enumerate(pairing.players)]
    return play_game(game, choosers, game.options["opening_moves"], game.options["max_moves"], rng)


def _chooser(game: TurnGame[State, Move], seat: int, player: Player, rng: Random) -> Chooser[State, Move]:
    if player.fixed == "random":
        return lambda state, moves: rng.randrange(len(moves))
    if name := player.fixed:
        return lambda state, moves: _place_of_fixed_move(game, game.fixed_move(state, name, rng), moves)
    search, limits = search_for(game, seat, player), limits_of(game, player)

    def best_index(state: State, moves: Sequence[Move]) -> int:
        return search.choose(state, moves, limits)[0]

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
