"""A job's `genes`: it declares them for a game that has none, and otherwise narrows or freezes them."""

import fnmatch
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.errors import SettingError, suggest
from engine.game import Game
from engine.genes import MAX_GENES, Gene
from evolve.jobs.schema import GeneRule

_DECLARING_KEYS = ("kind", "choices", "meaning")


@dataclass(frozen=True)
class ConfiguredGene:
    gene: Gene  # With the job's range, default, step and group.
    frozen: bool = False
    value: float | None = None  # Where it is frozen; None for wherever it starts.


def declared_genes(game: Game, rules: Mapping[str, GeneRule]) -> Sequence[Gene]:
    """Return the game's genes, or else those that the rules declare. Raises SettingError."""
    genes = game.genes or [_declare(name, rule, game) for name, rule in rules.items() if not _is_pattern(name)]
    if not genes:
        raise SettingError(("genes",), "the game has no genes. Declare some, as in 'speed: {low: 0, high: 9}'.")
    if len(genes) > MAX_GENES:
        raise SettingError(("genes",), f"{len(genes):,} genes pass the limit of {MAX_GENES:,}. Use fewer.")
    if len({gene.name for gene in genes}) < len(genes):
        raise SettingError(("game",), "two of the game's genes share a name. Rename one.")
    return genes


def apply_rules(game: Game, rules: Mapping[str, GeneRule]) -> list[ConfiguredGene]:
    """Apply the rules in order, the patterns before the exact names. Raises SettingError."""
    configured = {gene.name: ConfiguredGene(gene, gene.frozen) for gene in declared_genes(game, rules)}
    for selector, rule in sorted(rules.items(), key=lambda item: item[0] in configured):
        names = (
            [selector]
            if selector in configured
            else [name for name in configured if fnmatch.fnmatchcase(name, selector)]
        )
        if not names:
            raise SettingError(("genes", selector), f"no such gene. {suggest(selector, configured)}")
        for key in _DECLARING_KEYS if game.genes else ():
            if getattr(rule, key) is not None:
                raise SettingError(("genes", selector, key), "the game has declared this already. Remove it.")
        for name in names:
            configured[name] = _apply(configured[name], rule, selector)
    if all(gene.frozen for gene in configured.values()):
        raise SettingError(("genes",), "every gene is frozen, so nothing can evolve. Free at least one.")
    return list(configured.values())


def _is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


def _declare(name: str, rule: GeneRule, game: Game) -> Gene:
    if not name.isprintable():
        raise SettingError(("genes", name), "a gene's name is one line of plain text. Rename it.")
    kind = rule.kind or ("choice" if rule.choices else game.gene_kind)
    if kind == "flag":
        return Gene(name, 0, 1, rule.default or 0, "choice", rule.meaning or "", choices=(False, True))
    choices = tuple(rule.choices or ())
    if (kind == "choice") != bool(choices):
        raise SettingError(("genes", name), "a choice gene, and no other, lists its `choices`.")
    low, high = (min(choices), max(choices)) if choices else (rule.low, rule.high)
    if low is None or high is None or not math.isfinite(high - low):
        raise SettingError(("genes", name), "a new gene needs a range. Give it `low` and `high`.")
    middle = (low + high) // 2 if kind == "integer" else (low + high) / 2
    default = rule.default if rule.default is not None else choices[0] if choices else middle
    return Gene(name, low, high, default, kind, rule.meaning or "", choices=choices)


def _apply(configured: ConfiguredGene, rule: GeneRule, selector: str) -> ConfiguredGene:
    gene = configured.gene
    changes: dict[str, Any] = rule.model_dump(include={"low", "high", "default", "step", "group"}, exclude_none=True)
    if changes.get("low", gene.low) > changes.get("high", gene.high):
        raise SettingError(("genes", selector), "`low` is above `high`. Swap them.")
    narrowed = replace(gene, **changes)
    for key, limits in (("low", gene), ("high", gene), ("default", narrowed), ("value", narrowed)):
        if getattr(rule, key) is not None and (problem := limits.problem(getattr(rule, key))):
            raise SettingError(("genes", selector, key), problem)
    if rule.value is not None:
        return ConfiguredGene(narrowed, True, rule.value)
    if rule.frozen is None:
        return ConfiguredGene(narrowed, configured.frozen or narrowed.low == narrowed.high, configured.value)
    return ConfiguredGene(narrowed, rule.frozen or narrowed.low == narrowed.high)
