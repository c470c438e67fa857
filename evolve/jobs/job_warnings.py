"""What a job may do and yet seldom means. A new run and `evolve check` warn of it."""

from collections.abc import Iterator, Mapping
from itertools import islice

from engine.errors import InputError, shown
from engine.game import TurnGame
from engine.turns.checks import random_positions
from engine.turns.rules import RulesError
from evolve.jobs.genes.rules import matching
from evolve.jobs.job import Job
from evolve.stats.repeats import few_openings

_POSITIONS_WATCHED = 30
_MEANT_AS_FALSE = ("no", "n", "off", "false", "0")


def job_warnings(job: Job) -> Iterator[str]:
    """This starts the job's external program, if it has one. Raises InputError for what is surely a slip."""
    yield from dict.fromkeys(warning for number in range(len(job.stages)) for warning in _option_warnings(job, number))
    stage = job.stages[0]
    untuned = stage.game.untuned_values(stage.genes)
    rules = [(rule, set(matching(selector, untuned))) for selector, rule in stage.settings.genes.items() if untuned]
    for gene in (gene for gene in stage.genes if gene.name in untuned and not gene.shape):
        name, usual = gene.name, untuned[gene.name]
        given = {key for rule, names in rules if name in names for key in rule.model_dump(exclude_none=True)}
        if isinstance(usual, float) and gene.kind == "integer" and "kind" not in given:
            yield (
                f"{name} is tuned in whole numbers, but the engine takes decimals for it (its default is {usual:g}). "
                "Give the gene `kind: real`, or `kind: integer` if you mean it."
            )


def _option_warnings(job: Job, number: int) -> Iterator[str]:
    """A user's game takes its options unchecked, but their defaults show what it expects."""
    game, spellings = job.stages[number].game, job.document.spellings
    for key, default in type(game).options.items() if isinstance(type(game).options, Mapping) else ():
        value = game.options.get(key)
        typed = spellings.get(("stages", number, "options", key), spellings.get(("options", key)))
        if isinstance(default, bool) and isinstance(value, str):
            problem = f"{shown(value)} is text, and Python takes any text as true. Write true or false."
            if value.lower() in _MEANT_AS_FALSE:
                raise job.document.error(("options", key), problem)
            yield f"options.{key}: {problem}"
        elif isinstance(default, str) and isinstance(value, int | float) and typed not in (None, str(value)):
            yield f"options.{key}: {typed} reaches the game as {value}. If it is text, put it in quotes."


def rule_warnings(job: Job) -> Iterator[str]:
    """Glance at a TurnGame's rules. A move that changes its state would play nonsense and never fail: InputError."""
    if isinstance(game := job.stages[0].game, TurnGame):
        try:
            list(islice(random_positions(game, None), _POSITIONS_WATCHED))
        except RulesError as error:
            if str(error).startswith("after changed its state"):
                raise InputError(f"{job.stages[0].spec.reference}: {error}") from None
            yield f"the game has a mistake: {error}"


def opening_warnings(job: Job) -> set[str]:
    counts = ((stage.game.opening_count(), stage.settings.playoff.verdict_pairs) for stage in job.stages)
    return {warning for openings, pairs in counts if (warning := few_openings(openings, pairs))}
