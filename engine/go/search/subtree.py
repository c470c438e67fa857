"""Tree reuse: carrying over what a search found out about the position that the game went on to reach."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.go.search.tree import ROOT, Rows, Tree, rows_of


def copy_subtree(tree: Tree, moves: Sequence[int]) -> Rows:
    """Return the nodes under a line of moves, as a tree of their own. There are none if the search never got there."""
    rows, level = rows_of(tree), np.array([ROOT])
    for move in moves:
        level = _children(rows, level)
        level = level[rows["move"][level] == move]
    levels = [level]
    while len(levels[-1]):
        levels.append(_children(rows, levels[-1]))
    kept = np.concatenate(levels)
    counts = rows["child_count"][kept]
    return {name: row[kept] for name, row in rows.items()} | {"first_child": 1 + counts.cumsum() - counts}


def plant(tree: Tree, subtree: Rows) -> None:
    tree.size = len(subtree["move"])
    for name, row in rows_of(tree).items():
        row[:] = subtree[name]


def _children(rows: Rows, parents: NDArray[np.int64]) -> NDArray[np.int64]:
    counts = rows["child_count"][parents]
    starts: NDArray[np.int64] = rows["first_child"][parents] - (counts.cumsum() - counts)
    return np.repeat(starts, counts) + np.arange(counts.sum())
