"""Tree reuse: carrying over what a search found out about the position that the game went on to reach."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.go.search.tree import Node, Tree


def copy_subtree(tree: Tree, moves: Sequence[int]) -> NDArray[np.void]:
    """Return the nodes under a line of moves, as a tree of their own. There are none if the search never got there."""
    nodes = _nodes_of(tree)
    level = nodes[:1]
    for move in moves:
        level = _children(nodes, level)
        level = level[level["move"] == move]
    levels, size = [level], 1
    while len(level):
        children, counts = _children(nodes, level), level["child_count"]
        level["first_child"] = size + counts.cumsum() - counts
        levels.append(children)
        level, size = children, size + len(children)
    return np.concatenate(levels)


def plant(tree: Tree, subtree: NDArray[np.void]) -> None:
    tree.size = len(subtree)
    _nodes_of(tree)[:] = subtree


def _children(nodes: NDArray[np.void], parents: NDArray[np.void]) -> NDArray[np.void]:
    counts = parents["child_count"]
    places = np.repeat(parents["first_child"] - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
    children: NDArray[np.void] = nodes[places]
    return children


def _nodes_of(tree: Tree) -> NDArray[np.void]:
    nodes: NDArray[np.void] = np.frombuffer(tree.nodes, np.dtype(Node), tree.size)  # type: ignore[call-overload]
    return nodes
