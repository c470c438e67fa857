"""Declaring genes by families, such as `capture_1` to `capture_6+`, and learnt tables."""

import itertools
from dataclasses import replace
from typing import NamedTuple

from engine.genes import Gene, Table


class Family(NamedTuple):
    """Genes that differ only in what fills the braces of their name and meaning."""

    name: str
    meaning: str
    axes: tuple[tuple[str, ...], ...]

    @property
    def gene_names(self) -> list[str]:
        return [self.name.format(*labels) for labels in itertools.product(*self.axes)]


class GeneSet:
    """Whole numbers within ±`limit`, each 0 by default."""

    def __init__(self, limit: int, added: bool = False) -> None:
        self.limit, self._added = limit, added
        self.genes: list[Gene] = []
        self.families: list[Family] = []

    def declare(self, name: str, meaning: str, *axes: tuple[str, ...], step: int = 100, added: bool = False) -> int:
        """Return the place of the family's first gene. The rest follow, the last axis turning fastest."""
        first = len(self.genes)
        self.families.append(Family(name, meaning, axes))
        alike = Gene(name, -self.limit, self.limit, 0, "integer", step=step, added=added or self._added)
        self.genes.extend(
            replace(alike, name=name.format(*labels), meaning=meaning.format(*labels))
            for labels in itertools.product(*axes)
        )
        return first


def declare_table(tables: list[Table], limit: int, name: str, shape: tuple[int, ...], meaning: str) -> int:
    """Add a table that is frozen until it learns. Return the place of its first cell among those of `tables`."""
    first = sum(table.size for table in tables)
    tables.append(Table(name, shape, -limit, limit, 0, "integer", meaning, step=20, frozen=True, added=True))
    return first
