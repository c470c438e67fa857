"""What an exported bot has in the place of `engine.game`: enough for a game to load and be searched, without NumPy."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import SettingError
from engine.turns.evaluation import EvaluatedRules, FeatureWeights
from engine.turns.rules import Move, State

__all__ = ["Gene", "Player", "SettingError", "Setup", "Table", "TurnGame", "Weights"]


class Gene:
    """Only a declaration. The weights are trained by now."""

    def __init__(self, name: str, *given: Any, **named: Any) -> None:
        self.name = name


class Table(Gene):
    pass


Player = Weights = dict[str, Any]  # Of numbers and tables.


class Setup(NamedTuple):
    options: Mapping[str, Any]
    folder: Path


class Rows:
    """A table that is read as `table[2][5]` or `table[2, 5]`. It is no list, whose arithmetic is not an array's."""

    def __init__(self, rows: Sequence[Any]) -> None:
        self._rows = [Rows(row) if isinstance(row, list) else float(row) for row in rows]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return reduce(getitem, index, self) if isinstance(index, tuple) else self._rows[index.__index__()]


class TurnGame(EvaluatedRules[State, Move]):
    def __init__(self, setup: Setup) -> None:
        self.options = {**EvaluatedRules.options, **self.options, **setup.options}

    def _feature_weights(self, player: Any) -> FeatureWeights:
        return FeatureWeights(lambda key: float(reduce(getitem, key if isinstance(key, tuple) else (key,), player)))
