"""What a stage's games say of each gene, as its outcome records it, put into words and a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from evolve.optimizers.findings import MOST_GENES
from evolve.report.outcome import Outcome
from evolve.stats.numbers import format_number
from evolve.text.tables import Table

UNCLEAR = "can't tell"

Words = Mapping[str, Sequence[str]]  # By gene, for a choice among words.


def words_in(recipe: Mapping[str, Any]) -> Words:
    """Weights hold such a choice as its place in the job's list."""
    rules = recipe.get("stages", [recipe])[0].get("genes", {})
    choices = {name: rule.get("choices") for name, rule in rules.items()}
    return {name: listed for name, listed in choices.items() if listed and isinstance(listed[0], str)}


def format_gene(name: str, value: float, words: Words) -> str:
    return words[name][int(value)] if name in words else format_number(value)


def findings_sentence(outcome: Outcome) -> str:
    genes = outcome["genes"]
    moved = sum(gene["moved"] > 0 for gene in genes)
    listed = f"the {MOST_GENES} main" if len(genes) == MOST_GENES else str(len(genes))
    return f"The games can tell {moved} of {listed} gene{'s' * (len(genes) > 1)} from the start."


def findings_table(outcome: Outcome, words: Words) -> Table:
    """Those that matter most come first. Only the default optimiser finds any, and without them there are no rows."""
    rows = [
        [gene["gene"], *_values(gene, words), f"{gene['matters']:.1%}", _difference(gene)]
        for gene in outcome.get("genes", ())
    ]
    return [["gene", "start", "estimate", "95% interval", "matters", "differs from its start"], *rows] if rows else []


def _values(gene: dict[str, Any], words: Words) -> list[str]:
    if "weights" in gene:
        return ["", "a table", ""]
    start, estimate = (format_gene(gene["gene"], gene[key], words) for key in ("start", "estimate"))
    return [start, estimate, f"{format_number(gene['low'])} to {format_number(gene['high'])}" if "low" in gene else ""]


def _difference(gene: dict[str, Any]) -> str:
    if not gene["moved"]:
        return "no" if "low" in gene and gene["low"] == gene["high"] else UNCLEAR
    return f"in {gene['moved']:,} of {gene['weights']:,} weights" if "weights" in gene else "yes"
