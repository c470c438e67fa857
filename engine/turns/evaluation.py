"""The weighted sum of a position's features."""

import math
from collections.abc import Mapping
from operator import index, mul

from engine.errors import shown, suggest
from engine.genes import Layout, Weights
from engine.turns.rules import FeatureKey, RulesError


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

    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def __missing__(self, key: FeatureKey) -> float:
        weight = self[key] = self._weights.vector.item(cell_of(key, self._weights.layout))
        return weight

    def weighted_sum(self, features: Mapping[FeatureKey, float]) -> float:
        """`fsum` rounds once, so the sum is the same in any order of the features, and in any version of Python."""
        return math.fsum(map(mul, map(self.__getitem__, features), features.values()))
