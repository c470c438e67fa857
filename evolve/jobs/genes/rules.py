"""A job's `genes`: it declares them for a game that has none, and otherwise narrows or freezes them."""

import fnmatch
import math
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import SettingError, suggest
from engine.game import Game
from engine.genes import MAX_GENES, MAX_WEIGHTS, Gene, Table, Vector, Weights
from evolve.jobs.genes.table_parts import cells_of_part, table_of_part, with_tied_cells
from evolve.jobs.schema import GeneRule

_DECLARING_KEYS = ("kind", "choices", "meaning", "shape", "symmetry")


class Tie(NamedTuple):
    """Some of a gene's cells, in flat order, follow those of the `leader`, which may be the same gene."""

    cells: NDArray[np.int64]
    leader: str
    leading: NDArray[np.int64]
    sign: int
    is_firm: bool  # The job asks for it. One that only the source shows holds only if the start has it too.
    binds_learning: bool = False


@dataclass(frozen=True)
class ConfiguredGene:
    gene: Gene  # With the job's range, default, step and group.
    frozen: bool = False  # Wholly.
    value: float | None = None  # Where a single gene is frozen; None for wherever it starts.
    frozen_cells: NDArray[np.bool_] | None = None  # Of a table, in flat order.
    cell_values: Vector | None = None  # Where those are frozen; NaN for wherever they start.
    ties: tuple[Tie, ...] = ()

    def free_cells(self) -> NDArray[np.bool_]:
        """Mark one cell of each weight of a table that evolves."""
        assert isinstance(self.gene, Table)
        is_free: NDArray[np.bool_] = (self.gene.representatives == np.arange(self.gene.size)) & (not self.frozen)
        return is_free if self.frozen_cells is None else is_free & ~self.frozen_cells

    @property
    def free_count(self) -> int:
        """The weights that evolve."""
        is_free = self.free_cells() if self.gene.shape else np.array([not self.frozen])
        for tie in self.ties:
            is_free[tie.cells[(tie.cells != tie.leading) | (tie.leader != self.gene.name)]] = False
        return int(is_free.sum())


def first_values(configured: Sequence[ConfiguredGene], start: Weights) -> Vector:
    """Return the start, within a stage's ranges, and with its `value` and `tied` rules applied."""
    layout = start.layout
    lows, highs = (layout.by_place([float(getattr(each.gene, end)) for each in configured]) for end in ("low", "high"))
    pinned = layout.by_place([np.nan if each.value is None else each.value for each in configured])
    for each in configured:
        if each.cell_values is not None:
            pinned[layout.span(each.gene.name)] = each.cell_values
    values: Vector = np.where(np.isnan(pinned), np.minimum(np.maximum(start.vector, lows), highs), pinned)
    firm = [(each.gene.name, tie) for each in configured for tie in each.ties if tie.is_firm]
    for _ in firm:  # A leader may itself follow one that comes later.
        before = values.copy()
        for name, tie in firm:
            values[layout.span(name)][tie.cells] = tie.sign * values[layout.span(tie.leader)][tie.leading] + 0.0
        if (values == before).all():
            break
    return values


def declared_genes(game: Game, rules: Mapping[str, GeneRule]) -> Sequence[Gene]:
    """Return the game's genes, or else those that the rules declare. Raises SettingError."""
    tables = {name for name, rule in rules.items() if rule.shape or isinstance(rule.default, list)}
    genes = game.genes or [
        _declare(name, rule, game)
        for name, rule in rules.items()
        if not is_pattern(name) and not table_of_part(name, tables)
    ]
    if not genes:
        raise SettingError(("genes",), "the game has no genes. Declare some, as in 'speed: {low: 0, high: 9}'.")
    if len(genes) > MAX_GENES:
        raise SettingError(("genes",), f"{len(genes):,} genes pass the limit of {MAX_GENES:,}. Put them in tables.")
    if (size := sum(gene.size for gene in genes)) > MAX_WEIGHTS:
        raise SettingError(("genes",), f"{size:,} weights pass the limit of {MAX_WEIGHTS:,}. Use fewer.")
    if len({gene.name for gene in genes}) < len(genes):
        raise SettingError(("game",), "two of the game's genes share a name. Rename one.")
    return genes


def apply_rules(game: Game, rules: Mapping[str, GeneRule], freed: Container[str] = ()) -> list[ConfiguredGene]:
    """Apply the rules in order: the patterns, the exact names, and then the parts of tables. Raises SettingError."""
    genes = {
        gene.name: ConfiguredGene(gene) if gene.name in freed else _as_declared(gene)
        for gene in declared_genes(game, rules)
    }
    tables = {name for name, configured in genes.items() if configured.gene.shape}
    parts = {name: table for name in rules if name not in genes and (table := table_of_part(name, tables))}
    for selector, rule in sorted(rules.items(), key=lambda item: (item[0] in parts, item[0] in genes)):
        if table := parts.get(selector):
            genes[table] = _apply_to_part(genes[table], rule, selector)
            continue
        names = matching(selector, genes)
        if not names:
            raise SettingError(("genes", selector), f"no such gene. {suggest(selector, genes)}")
        for key in _DECLARING_KEYS if game.genes else ():
            if getattr(rule, key) is not None:
                raise SettingError(("genes", selector, key), "the game has declared this already. Remove it.")
        # A stored job's "*" keeps its meaning when the game gains a table: only a pattern of its own reaches that.
        for name in [name for name in names if not (name in tables and genes[name].gene.added)] or names:
            genes[name] = _apply(genes[name], rule, selector)
    if all(gene.frozen for gene in genes.values()):
        raise SettingError(("genes",), "every gene is frozen, so nothing can evolve. Free at least one.")
    return list(genes.values())


def with_tables_frozen(
    rules: Mapping[str, GeneRule], genes: Sequence[Gene], freed: Container[str]
) -> dict[str, GeneRule]:
    """Freeze by name each `added` table that learning frees, if a pattern freezes it and yet would pass it over.

    A new job is stored with these rules, and an older one keeps its meaning without them.
    """
    names, added = [gene.name for gene in genes], {gene.name for gene in genes if gene.shape and gene.added}
    by_name: dict[str, dict[str, Any]] = {}
    for selector, rule in rules.items():
        freezing = rule.model_dump(include={"frozen", "value"}, exclude_none=True)
        reached = matching(selector, names) if freezing else []
        is_missed = not added.issuperset(reached) and (rule.frozen is True or rule.value is not None)
        by_name |= {name: freezing if is_missed else {} for name in reached if name in added and name in freed}
    own = {name: rule for name, rule in rules.items() if name in by_name}
    decided = {name for name, rule in own.items() if rule.frozen is not None or rule.value is not None}
    missed = {name: keys for name, keys in by_name.items() if keys and name not in decided}
    return {**rules, **{name: own.get(name, GeneRule()).model_copy(update=keys) for name, keys in missed.items()}}


def with_untuned_defaults(rules: Mapping[str, GeneRule], game: Game, genes: Sequence[Gene]) -> dict[str, GeneRule]:
    """Start each gene that has no `default` at its program's own value, or as near to that as its range allows."""
    started = {name for s, rule in rules.items() if rule.default is not None for name in matching(s, rules)}
    unstarted = [gene for gene in genes if gene.name in rules and gene.name not in started and not game.genes]
    untuned, defaults = game.untuned_values(unstarted) if unstarted else {}, {}
    for gene in (gene for gene in unstarted if gene.name in untuned):
        value = min(max(untuned[gene.name], gene.low), gene.high)
        if not gene.problem(value := float(round(value) if gene.kind == "integer" else value)):
            defaults[gene.name] = rules[gene.name].model_copy(update={"default": value})
    return {**rules, **defaults}


def matching(selector: str, names: Collection[str]) -> list[str]:
    """Return the names that a name or a pattern means. Brackets are a set of characters or, failing that, plain."""
    if selector in names:
        return [selector]
    patterns = (selector, selector.replace("[", "[[]"))
    matches = ([name for name in names if fnmatch.fnmatchcase(name, pattern)] for pattern in patterns)
    return next(filter(None, matches), [])


def is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


def _declare(name: str, rule: GeneRule, game: Game) -> Gene:
    if not name.isprintable():
        raise SettingError(("genes", name), "a gene's name is one line of plain text. Rename it.")
    kind = rule.kind or ("choice" if rule.choices else game.gene_kind)
    is_table = rule.shape is not None or isinstance(rule.default, list)
    if is_table and (kind not in ("real", "integer") or rule.choices):
        raise SettingError(("genes", name, "kind"), "a table's cells are real or integer. Use one of those.")
    if rule.symmetry and not is_table:
        raise SettingError(("genes", name, "symmetry"), "only a table has one. Give the gene a `shape`.")
    if kind == "flag":
        return Gene(name, 0, 1, rule.default or 0, "choice", rule.meaning or "", choices=(False, True))
    choices = tuple(range(len(rule.words)) or rule.choices or ())
    if (kind == "choice") != bool(choices):
        raise SettingError(("genes", name), "a choice gene, and no other, lists its `choices`.")
    low, high = (min(choices), max(choices)) if choices else (rule.low, rule.high)
    if low is None or high is None or not math.isfinite(high - low):
        raise SettingError(("genes", name), "a new gene needs a range. Give it `low` and `high`.")
    if kind == "integer" and not rule.kind and any(isinstance(x, float) and x % 1 for x in (low, high, rule.default)):
        cure = "For decimals, give it `kind: real`. Otherwise round them."
        raise SettingError(
            ("genes", name), f"its numbers aren't whole, and a gene of {game.name} is an integer. {cure}"
        )
    middle = (low + high) // 2 if kind == "integer" else (low + high) / 2
    default = rule.default if rule.default is not None else choices[0] if choices else middle
    if not is_table or kind == "choice":
        return Gene(name, low, high, default, kind, rule.meaning or "", choices=choices, words=rule.words)
    shape = np.array(default, dtype=object).shape if rule.shape is None else rule.shape
    table = Table(name, shape, low, high, default, kind, rule.meaning or "", symmetry=rule.symmetry)
    if fault := table.declaration_problem():
        raise SettingError(("genes", name, fault[0]), fault[1])
    return table


def _as_declared(gene: Gene) -> ConfiguredGene:
    if isinstance(gene, Table):
        return _with_frozen_cells(gene, with_tied_cells(gene.cells(gene.frozen) != 0, gene), None)
    return ConfiguredGene(gene, gene.frozen)


def _apply(configured: ConfiguredGene, rule: GeneRule, selector: str) -> ConfiguredGene:
    gene = configured.gene
    changes: dict[str, Any] = rule.model_dump(include={"low", "high", "default", "step", "group"}, exclude_none=True)
    if changes.get("low", gene.low) > changes.get("high", gene.high):
        raise SettingError(("genes", selector), "`low` is above `high`. Swap them.")
    narrowed = replace(gene, **changes) if changes else gene
    for key, limits in (("low", gene), ("high", gene), ("default", narrowed), ("value", narrowed)):
        if getattr(rule, key) is not None and (problem := limits.problem(getattr(rule, key))):
            raise SettingError(("genes", selector, key), problem)
    if isinstance(narrowed, Table):
        return _apply_to_table(configured, narrowed, rule, selector)
    if isinstance(rule.frozen, list):
        raise SettingError(("genes", selector, "frozen"), "only a table takes a mask. Give true or false.")
    if rule.value is not None:
        return ConfiguredGene(narrowed, True, rule.value)
    if rule.frozen is None:
        return ConfiguredGene(narrowed, configured.frozen or narrowed.low == narrowed.high, configured.value)
    return ConfiguredGene(narrowed, rule.frozen or narrowed.low == narrowed.high)


def _apply_to_table(configured: ConfiguredGene, table: Table, rule: GeneRule, selector: str) -> ConfiguredGene:
    if rule.value is not None:
        return _with_frozen_cells(table, np.ones(table.size, dtype=np.bool_), table.cells(rule.value))
    if rule.frozen is None:
        return _with_frozen_cells(table, configured.frozen_cells, configured.cell_values)
    if fault := replace(table, frozen=rule.frozen).declaration_problem():
        raise SettingError(("genes", selector, "frozen"), fault[1])
    return _with_frozen_cells(table, with_tied_cells(table.cells(rule.frozen) != 0, table), None)


def _apply_to_part(configured: ConfiguredGene, rule: GeneRule, selector: str) -> ConfiguredGene:
    table, given = configured.gene, rule.model_dump(exclude_none=True, exclude={"tied"} if rule.tied else None)
    assert isinstance(table, Table)
    if rule.tied and not given:
        return configured
    if not given or given.keys() - {"frozen", "value"} or any(isinstance(value, list) for value in given.values()):
        raise SettingError(
            ("genes", selector), "a part of a table takes `frozen: true`, `frozen: false`, one `value` or `tied`."
        )
    if rule.value is not None and (problem := table.problem(rule.value)):
        raise SettingError(("genes", selector, "value"), problem)
    part = cells_of_part(selector, table)
    was_frozen = False if configured.frozen_cells is None else configured.frozen_cells
    old_values = np.nan if configured.cell_values is None else configured.cell_values
    values = np.where(part, np.nan if rule.value is None else rule.value, old_values)
    return _with_frozen_cells(table, np.where(part, rule.frozen or rule.value is not None, was_frozen), values)


def _with_frozen_cells(table: Table, frozen: NDArray[np.bool_] | None, values: Vector | None) -> ConfiguredGene:
    is_whole = table.low == table.high or (frozen is not None and bool(frozen.all()))
    return ConfiguredGene(table, is_whole, None, frozen if frozen is not None and frozen.any() else None, values)
