"""The value of a position: the weighted sum of its features, unless the game has an evaluation of its own."""

import math
from collections.abc import Callable, Mapping
from operator import index, mul
from typing import Any

from engine.errors import shown, suggest
from engine.genes import Layout
from engine.turns.rules import FeatureKey, Move, Rules, RulesError, State
from engine.turns.search import Search


def cell_of(key: FeatureKey, layout: Layout) -> int:
    """Return the place of a feature's weight in a player's vector. Raises RulesError."""
    name, *indices = key if isinstance(key, tuple) and key else (key,)
    shapes = layout.shapes
    if name not in shapes:
        raise RulesError(f"features gave {shown(key)}, which is no gene. {suggest(str(name), shapes)}")
    shape, place = shapes[name], 0
    if len(indices) != len(shape) or not all(hasattr(each, "__index__") for each in indices):
        example = (name, *[0] * len(shape)) if shape else name
        kind = f"a table of shape {shape}" if shape else "a single gene"
        raise RulesError(f"features gave {shown(key)}, but {name!r} is {kind}. Write it as {example!r}.")
    for each, length in zip(map(index, indices), shape, strict=True):
        if not 0 <= each < length:
            raise RulesError(
                f"features gave {shown(key)}, which lies outside its table of shape {shape}. "
                "Count each index from 0, or make the table larger."
            )
        place = place * length + each
    return layout.starts[name] + place


class FeatureWeights(dict[FeatureKey, float]):
    """A player's weight for each feature, which is looked up when it is first met."""

    def __init__(self, look_up: Callable[[FeatureKey], float]) -> None:
        self._look_up = look_up

    def __missing__(self, key: FeatureKey) -> float:
        weight = self[key] = self._look_up(key)
        return weight

    def weighted_sum(self, features: Mapping[FeatureKey, float]) -> float:
        """`fsum` rounds once, so the sum is the same in any order of the features, and in any version of Python."""
        return math.fsum(map(mul, map(self.__getitem__, features), features.values()))


class EvaluatedRules(Rules[State, Move]):
    """All of a game that a search needs. The player is the trainer's, or an exported bot's plainer one."""

    options: Mapping[str, Any] = {"depth": 2, "opening_moves": 4, "max_moves": 1000}  # A subclass's go over these.

    def evaluate(self, state: State, seat: int, player: Any) -> float:
        """Return the value of an unfinished game for `seat`. Unless a game overrides it, it is the weighted sum."""
        return self._feature_weights(player).weighted_sum(self.features(state, seat))

    def _feature_weights(self, player: Any) -> FeatureWeights:
        raise NotImplementedError


def has_features(game: EvaluatedRules[State, Move]) -> bool:
    """Is its evaluation the weighted sum of its features?"""
    return type(game).evaluate is EvaluatedRules.evaluate


def search_for(game: EvaluatedRules[State, Move], seat: int, player: Any) -> Search[State, Move]:
    weighted_sum, features, is_linear = game._feature_weights(player).weighted_sum, game.features, has_features(game)

    def evaluate(state: State) -> float:
        value = weighted_sum(features(state, seat)) if is_linear else game.evaluate(state, seat, player)
        if math.isnan(value):
            raise RulesError(f"{'features' if is_linear else 'evaluate'} gave NaN. Give only finite numbers.")
        return value

    return Search(game, seat, evaluate)
