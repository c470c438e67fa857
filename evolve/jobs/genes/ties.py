"""Weights that are one: those that a job ties, and those that an engine's source keeps equal or mirrored."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.errors import SettingError, suggest
from engine.genes import Gene, Vector
from evolve.jobs.genes.rules import ConfiguredGene, Tie, matching
from evolve.jobs.genes.table_parts import numbered_part, table_of_part
from evolve.jobs.schema import GeneRule

Cells = NDArray[np.int64]

SMALLEST_FLAT_BOARD = 36  # A shorter axis is more likely one row than a whole board.

_PIECES = 5  # A half that is this long lists one side's pieces. Two equal rows may as well be two phases.


def with_ties(configured: Sequence[ConfiguredGene], rules: Mapping[str, GeneRule]) -> list[ConfiguredGene]:
    """Apply each rule's `tied`. Raises SettingError."""
    genes, ties = {each.gene.name: each.gene for each in configured}, dict[str, list[Tie]]()
    for selector, rule in rules.items():
        if isinstance(rule.tied, str):
            key, text = ("genes", selector, "tied"), rule.tied.strip()
            sign = -1 if text.startswith("-") and text not in genes else 1
            leaders = _parts(text[sign < 0 :].strip(), genes)
            if len(leaders) != 1:
                raise SettingError(key, f"name one of the job's genes, or a part of one. {suggest(text, genes)}")
            for gene, cells in _parts(selector, genes):
                ties.setdefault(gene.name, []).append(_tie(gene, cells, *leaders[0], sign, key))
    return [replace(each, ties=tuple(ties.get(each.gene.name, ()))) for each in configured]


def opposed_genes(configured: Sequence[ConfiguredGene]) -> set[str]:
    """Return those that are tied to an opposite, which learning from positions can't keep."""
    return {name for each in configured for tie in each.ties if tie.sign < 0 for name in (each.gene.name, tie.leader)}


def source_ties(genes: Sequence[Gene], rules: Mapping[str, GeneRule]) -> dict[str, list[Tie]]:
    """Find, by gene, the cells whose numbers in the source mirror others, or are Black's copy of White's."""
    names = [gene.name for gene in genes]
    freed = {name for selector, rule in rules.items() if rule.tied is False for name in matching(selector, names)}
    tables = {gene.name: np.asarray(gene.default) for gene in genes if gene.name not in freed and not gene.choices}
    by_lower, ties = {name.lower(): name for name in tables}, {}
    for name, values in tables.items():
        cells = np.arange(values.size).reshape(values.shape)
        found = [Tie(one, name, other, 1, False) for one, other in _mirrors(cells, values.ravel())]
        for whites, blacks, may_be_equal in _halves(cells):
            if np.ptp(values.ravel()[whites]):
                found += _copy(blacks, values, name, whites, values, may_be_equal)
        white = by_lower.get(name.lower().replace("black", "white"), name) if "black" in name.lower() else name
        if white != name and tables[white].shape == values.shape:
            found += _copy(cells, values, white, cells, tables[white], True)
        ties[name] = found
    return ties


def with_source_ties(
    configured: Sequence[ConfiguredGene], ties: Mapping[str, Sequence[Tie]], learnt: Container[str]
) -> list[ConfiguredGene]:
    """A game that learns keeps mirrors and opposites by itself, but may miss the colours of a rare term."""
    kept = {
        name: [tie for tie in found if tie.binds_learning or (name not in learnt and tie.leader not in learnt)]
        for name, found in ties.items()
    }
    return [
        replace(each, ties=(*(tie for tie in each.ties if tie.is_firm), *kept.get(each.gene.name, ())))
        for each in configured
    ]


def _parts(selector: str, genes: Mapping[str, Gene]) -> list[tuple[Gene, Cells]]:
    if selector not in genes and (table := table_of_part(selector, [n for n, gene in genes.items() if gene.shape])):
        return [(genes[table], numbered_part(selector, genes[table]))]
    return [(genes[name], np.arange(genes[name].size).reshape(genes[name].shape)) for name in matching(selector, genes)]


def _tie(gene: Gene, cells: Cells, leader: Gene, leading: Cells, sign: int, key: tuple[str, ...]) -> Tie:
    if gene.kind != leader.kind or gene.kind == "choice":
        raise SettingError(key, "only two integers or two reals can be tied. Give both the same `kind`.")
    try:
        leading = leading.reshape(cells.shape) if leading.size == cells.size else np.broadcast_to(leading, cells.shape)
    except ValueError:
        problem = f"the shape {list(leading.shape)} doesn't fit {list(cells.shape)}. Name as many cells, or one."
        raise SettingError(key, problem) from None
    start = sign * np.broadcast_to(leader.default, leader.shape).ravel()[leading]
    if start.min() < gene.low or start.max() > gene.high:
        raise SettingError(key, f"{gene.name} would start outside its range, {gene.low:g} to {gene.high:g}. Widen it.")
    return Tie(cells.ravel(), leader.name, leading.ravel(), sign, True)


def _as_boards(cells: Cells) -> Cells:
    """Return them by board, rank and file. A last axis of 2 is a middlegame and an endgame value on each square."""
    cells = np.moveaxis(cells, -1, 0) if cells.ndim > 1 and cells.shape[-1] == 2 else np.atleast_1d(cells)
    length, side = cells.shape[-1], math.isqrt(cells.shape[-1])
    if side**2 == length >= SMALLEST_FLAT_BOARD:
        return cells.reshape(-1, side, side)
    if length == 120 or (length > 8 and length % 8 == 0):
        return cells.reshape(-1, *((12, 10) if length == 120 else (8 if length % 64 == 0 else length // 8, 8)))
    return cells.reshape(-1, length if cells.shape[-2:] == (length, length) else 1, length)


def _mirrors(cells: Cells, values: Vector) -> Iterator[tuple[Cells, Cells]]:
    """A board that is all the same, as a blank one is, shows no wish."""
    for board in _as_boards(cells):
        half = board.shape[1] // 2
        left, right = board[:, :half].ravel(), board[:, ::-1][:, :half].ravel()
        if half > 1 and np.ptp(values[board]) and (values[left] == values[right]).all():
            yield right, left


def _halves(cells: Cells) -> Iterator[tuple[Cells, Cells, bool]]:
    """Yield each way to part a table between two sides, and whether plain equality would show that."""
    for axis, length in enumerate(cells.shape):
        half, places = length // 2, np.arange(length % 2, length)  # An odd list begins with the empty square.
        is_list = _PIECES <= half <= 8 and length != 16
        if is_list or (length == 2 and axis < cells.ndim - 1 and cells.size > 4):
            yield cells.take(places[:half], axis), cells.take(places[half:], axis), is_list
        if is_list:
            yield cells.take(places[::2], axis), cells.take(places[1::2], axis), True


def _copy(cells: Cells, values: Vector, leader: str, leading: Cells, theirs: Vector, may_be_equal: bool) -> list[Tie]:
    """Return the tie by which these cells repeat the leading ones: as they are or upside down, and with any sign."""
    boards, others = _as_boards(cells), _as_boards(leading)
    upside_down = others[:, ::-1] if others.shape[1] > 1 else others[:, :, ::-1]
    for order, sign in ((order, sign) for order in (others, upside_down) for sign in (1, -1)):
        if (values.ravel()[boards] == sign * theirs.ravel()[order]).all():
            is_shown = np.any(values) and (may_be_equal or sign < 0 or order is upside_down)
            return [Tie(boards.ravel(), leader, order.ravel(), sign, False, sign > 0)] * bool(is_shown)
    return []
